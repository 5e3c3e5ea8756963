import csv


def run(store, team, out):
    writer = csv.writer(out)
    writer.writerow(["id", "subject", "priority"])
    tickets = store.open_for_team(team.id)
    for ticket in tickets:
        writer.writerow([ticket.id, ticket.subject, ticket.priority])
    return len(tickets)
