"""A shopping cart. All amounts are whole cents."""

from dataclasses import dataclass, field

SHIPPING = 490


@dataclass
class Cart:
    prices: list[int] = field(default_factory=list)

    def total(self) -> int:
        return sum(self.prices) + SHIPPING
