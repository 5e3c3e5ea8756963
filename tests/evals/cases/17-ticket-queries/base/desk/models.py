from dataclasses import dataclass

STATUSES = ("open", "pending", "closed")


@dataclass(frozen=True)
class Ticket:
    id: int
    team_id: int
    assignee_id: int | None
    subject: str
    status: str
    priority: int
    created_at: int
    updated_at: int
    due_at: int | None

    def overdue(self, now):
        return self.due_at is not None and self.due_at < now
