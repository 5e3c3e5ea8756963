"""Discount coupons."""

from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Coupon:
    code: str
    percent: int
    last_day: date

    def is_valid(self, today: date) -> bool:
        return today < self.last_day
