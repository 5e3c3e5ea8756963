from desk.errors import NotFound
from desk.models import Ticket

ORDERS = {
    "created": "created_at DESC",
    "updated": "updated_at DESC",
    "priority": "priority",
}


class TicketStore:
    def __init__(self, db):
        self.db = db

    def get(self, ticket_id):
        row = self.db.execute(
            "SELECT * FROM tickets WHERE id = ?", (ticket_id,)
        ).fetchone()
        if row is None:
            raise NotFound(f"ticket {ticket_id}")
        return Ticket(**row)

    def search(self, team_id, status, since, sort, limit):
        sql = "SELECT * FROM tickets WHERE team_id = ?"
        args = [team_id]
        if status is not None:
            sql += " AND status = ?"
            args.append(status)
        if since is not None:
            sql += " AND updated_at >= ?"
            args.append(since)
        sql += f" ORDER BY {ORDERS[sort]}, id LIMIT ?"
        args.append(limit)
        return [Ticket(**row) for row in self.db.execute(sql, args)]

    def open_for_team(self, team_id):
        rows = self.db.execute(
            "SELECT * FROM tickets WHERE team_id = ? AND status = 'open' ORDER BY id",
            (team_id,),
        )
        return [Ticket(**row) for row in rows]

    def most_urgent(self, team_id, agent_id):
        row = self.db.execute(
            "SELECT * FROM tickets"
            " WHERE team_id = ? AND status = 'open' AND assignee_id IS ?"
            " ORDER BY priority, created_at LIMIT 1",
            (team_id, agent_id),
        ).fetchone()
        return Ticket(**row) if row else None

    def claim(self, ticket_id, agent_id):
        with self.db:
            cursor = self.db.execute(
                "UPDATE tickets SET assignee_id = ? WHERE id = ? AND assignee_id IS NULL",
                (agent_id, ticket_id),
            )
        return cursor.rowcount == 1
