from psycopg import Connection

from app import customers


def show(db: Connection, customer_id: int) -> dict:
    customer = customers.load(db, customer_id)
    return {"name": customer.name, "email": customer.email}


HANDLERS = {"GET": show}
