"""Builds the request for the payment provider."""

from shop.cart import Cart


def charge_request(cart: Cart) -> str:
    return f"amount={cart.total():d}&currency=eur"
