import sqlite3
from dataclasses import dataclass, field


@dataclass
class Request:
    """A signed-in request. The tenant comes from the session, the query from the URL."""

    db: sqlite3.Connection
    tenant_id: int
    query: dict[str, str] = field(default_factory=dict)


class HttpError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def int_param(request: Request, name: str, default: int, low: int, high: int) -> int:
    try:
        value = int(request.query.get(name, default))
    except ValueError:
        raise HttpError(400, f"{name} must be a number") from None
    return max(low, min(high, value))
