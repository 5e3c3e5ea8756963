from dataclasses import dataclass

from psycopg import Connection


@dataclass(frozen=True)
class Customer:
    id: int
    name: str
    email: str


def create(db: Connection, name: str, email: str) -> int:
    row = db.execute(
        "INSERT INTO customers (name, email) VALUES (%s, %s) RETURNING id",
        (name, email),
    ).fetchone()
    return row[0]


def load(db: Connection, customer_id: int) -> Customer:
    row = db.execute(
        "SELECT id, name, email FROM customers WHERE id = %s",
        (customer_id,),
    ).fetchone()
    if row is None:
        raise LookupError(customer_id)
    return Customer(*row)
