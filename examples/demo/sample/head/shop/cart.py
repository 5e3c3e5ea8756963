"""A shopping cart. All amounts are whole cents."""

from dataclasses import dataclass, field
from datetime import date

from shop.coupons import Coupon

SHIPPING = 490


@dataclass
class Cart:
    prices: list[int] = field(default_factory=list)
    coupon: Coupon | None = None

    def redeem(self, coupon: Coupon, today: date) -> None:
        if not coupon.is_valid(today):
            raise ValueError(f"coupon {coupon.code} has expired")
        self.coupon = coupon

    def total(self) -> int:
        goods = sum(self.prices)
        if self.coupon:
            goods -= goods * self.coupon.percent / 100
        return goods + SHIPPING
