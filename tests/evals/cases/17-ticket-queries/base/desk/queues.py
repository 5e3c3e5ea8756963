from collections import namedtuple

Workload = namedtuple("Workload", "team tickets")
POOL = None


def workload(store, team):
    return Workload(team, store.open_for_team(team.id))


def resume(store, agent):
    return store.most_urgent(agent.team_id, agent.id)


def next_unclaimed(store, agent):
    for _ in range(3):
        ticket = store.most_urgent(agent.team_id, POOL)
        if ticket and store.claim(ticket.id, agent.id):
            return store.get(ticket.id)
    return None
