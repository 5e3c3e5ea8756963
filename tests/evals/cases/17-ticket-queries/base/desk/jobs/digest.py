from collections import Counter

from desk import queues


def render(load, now):
    counts = Counter(t.priority for t in load.tickets)
    lines = [f"P{priority}: {n} open" for priority, n in sorted(counts.items())]
    lines += [f"Overdue: #{t.id} {t.subject}" for t in load.tickets if t.overdue(now)]
    return "\n".join(lines)


def run(store, teams, mailer, now):
    for team in teams:
        mailer.send(team.lead, "Daily digest", render(queues.workload(store, team), now))
