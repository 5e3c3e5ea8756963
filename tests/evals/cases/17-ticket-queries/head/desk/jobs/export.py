import csv


def run(store, team, out):
    writer = csv.writer(out)
    writer.writerow(["id", "subject", "priority"])
    written = 0
    for ticket in store.open_for_team(team.id):
        writer.writerow([ticket.id, ticket.subject, ticket.priority])
        written += 1
    return written
