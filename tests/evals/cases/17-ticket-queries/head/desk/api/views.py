from dataclasses import asdict

from desk import queues
from desk.api.params import ListParams


def list_tickets(request, store):
    tickets = store.search(request.agent.team_id, ListParams.parse(request.args))
    return [asdict(ticket) for ticket in tickets]


def show_ticket(request, store):
    return asdict(store.get(request.path["id"]))


def take_next(request, store):
    ticket = queues.next_unclaimed(store, request.agent)
    return ticket and asdict(ticket)
