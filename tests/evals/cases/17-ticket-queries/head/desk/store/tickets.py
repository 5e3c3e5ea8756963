from desk.errors import NotFound
from desk.models import Ticket
from desk.store.query import Query

BATCH = 500
TICKETS = Query("tickets")
ORDERS = {
    "created": "created_at DESC",
    "updated": "updated_at DESC",
    "priority": "priority",
}


class TicketStore:
    def __init__(self, db):
        self.db = db

    def _all(self, query):
        return [Ticket(**row) for row in self.db.execute(*query.build())]

    def _first(self, query):
        return next(iter(self._all(query.limit(1))), None)

    def _batched(self, query):
        query = query.order_by("id").limit(BATCH)
        last = 0
        while batch := self._all(query.where("id > ?", last)):
            yield from batch
            last = batch[-1].id

    def get(self, ticket_id):
        ticket = self._first(TICKETS.where("id = ?", ticket_id))
        if ticket is None:
            raise NotFound(f"ticket {ticket_id}")
        return ticket

    def search(self, team_id, params):
        query = TICKETS.equals(team_id=team_id, status=params.status)
        if params.since is not None:
            query = query.where("updated_at >= ?", params.since)
        if params.tag:
            query = query.where(
                "id IN (SELECT ticket_id FROM ticket_tags WHERE tag = ?)", params.tag
            )
        return self._all(query.order_by(ORDERS[params.sort], "id").limit(params.limit))

    def open_for_team(self, team_id):
        return self._batched(TICKETS.equals(team_id=team_id, status="open"))

    def most_urgent(self, team_id, agent_id):
        query = TICKETS.equals(team_id=team_id, status="open", assignee_id=agent_id)
        return self._first(query.order_by("priority", "created_at"))

    def claim(self, ticket_id, agent_id):
        with self.db:
            cursor = self.db.execute(
                "UPDATE tickets SET assignee_id = ? WHERE id = ? AND assignee_id IS NULL",
                (agent_id, ticket_id),
            )
        return cursor.rowcount == 1
