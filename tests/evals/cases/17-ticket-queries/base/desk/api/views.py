from dataclasses import asdict
from datetime import datetime, timezone

from desk import queues
from desk.errors import BadRequest
from desk.models import STATUSES
from desk.store.tickets import ORDERS


def list_tickets(request, store):
    status = request.args.get("status")
    if status is not None and status not in STATUSES:
        raise BadRequest("unknown status")
    since = None
    if "since" in request.args:
        try:
            moment = datetime.fromisoformat(request.args["since"])
        except ValueError:
            raise BadRequest("since is not a time") from None
        since = int(moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp())
    sort = request.args.get("sort", "updated")
    if sort not in ORDERS:
        raise BadRequest("unknown sort")
    try:
        limit = max(1, min(int(request.args.get("limit", 50)), 200))
    except ValueError:
        raise BadRequest("limit is not a number") from None
    tickets = store.search(request.agent.team_id, status, since, sort, limit)
    return [asdict(ticket) for ticket in tickets]


def show_ticket(request, store):
    return asdict(store.get(request.path["id"]))


def take_next(request, store):
    ticket = queues.next_unclaimed(store, request.agent)
    return ticket and asdict(ticket)
