import re

from psycopg import Connection

from app import customers

ADDRESS = re.compile(r"[\w.+'-]+@[\w-]+(\.[\w-]+)+")


def show(db: Connection, customer_id: int) -> dict:
    customer = customers.load(db, customer_id)
    return {
        "name": customer.name,
        "email": customer.contact_email,
        "billing_email": customer.billing_email,
    }


def update(db: Connection, customer_id: int, form: dict[str, str]) -> dict:
    if "billing_email" in form:
        address = form["billing_email"].strip()
        if address and (len(address) > 254 or not ADDRESS.fullmatch(address)):
            return {"error": "Enter one valid email address."}
        with db.transaction():
            customers.set_billing_email(db, customer_id, address or None)
    return show(db, customer_id)


HANDLERS = {"GET": show, "POST": update}
