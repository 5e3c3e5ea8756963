from dataclasses import dataclass
from datetime import datetime, timezone

from desk.errors import BadRequest
from desk.models import STATUSES
from desk.store.tickets import ORDERS

MAX_LIMIT = 200


@dataclass(frozen=True)
class ListParams:
    status: str | None
    since: int | None
    tag: str | None
    sort: str
    limit: int

    @classmethod
    def parse(cls, args):
        return cls(
            status=_choice(args, "status", STATUSES),
            since=_instant(args, "since"),
            tag=args.get("tag"),
            sort=_choice(args, "sort", ORDERS, "updated"),
            limit=max(1, min(_integer(args, "limit", 50), MAX_LIMIT)),
        )


def _choice(args, name, allowed, default=None):
    value = args.get(name, default)
    if value is not None and value not in allowed:
        raise BadRequest(f"unknown {name}")
    return value


def _integer(args, name, default):
    try:
        return int(args.get(name, default))
    except ValueError:
        raise BadRequest(f"{name} is not a number") from None


def _instant(args, name):
    if name not in args:
        return None
    try:
        moment = datetime.fromisoformat(args[name]).astimezone(timezone.utc)
    except (ValueError, OverflowError):
        raise BadRequest(f"{name} is not a time") from None
    return int(moment.timestamp())
