from dataclasses import dataclass

from psycopg import Connection


@dataclass(frozen=True)
class Customer:
    id: int
    name: str
    contact_email: str
    billing_email: str | None

    @property
    def invoice_recipient(self) -> str:
        return self.billing_email or self.contact_email


def create(db: Connection, name: str, email: str) -> int:
    row = db.execute(
        "INSERT INTO customers (name, contact_email) VALUES (%s, %s) RETURNING id",
        (name, email),
    ).fetchone()
    return row[0]


def load(db: Connection, customer_id: int) -> Customer:
    row = db.execute(
        "SELECT id, name, contact_email, billing_email FROM customers WHERE id = %s",
        (customer_id,),
    ).fetchone()
    if row is None:
        raise LookupError(customer_id)
    return Customer(*row)


def set_billing_email(db: Connection, customer_id: int, address: str | None) -> None:
    db.execute(
        "UPDATE customers SET billing_email = %s WHERE id = %s",
        (address, customer_id),
    )
