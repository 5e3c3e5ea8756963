from dataclasses import dataclass
from datetime import date
from enum import Enum


class BadRequest(Exception):
    pass


class Dimension(Enum):
    DAY = "day"
    REGION = "region"
    PRODUCT = "product"


@dataclass(frozen=True)
class Params:
    start: str
    end: str
    by: Dimension
    top: int


def parse(query: dict[str, str]) -> Params:
    """Reads the parameters that all reports share. The period includes both ends."""
    try:
        return Params(
            start=date.fromisoformat(query["start"]).isoformat(),
            end=date.fromisoformat(query["end"]).isoformat(),
            by=Dimension(query.get("by", "day")),
            top=max(1, min(50, int(query.get("top", "10")))),
        )
    except (KeyError, ValueError) as error:
        raise BadRequest(str(error)) from error
