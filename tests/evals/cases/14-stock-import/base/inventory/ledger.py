from sqlite3 import Connection


def adjust(db: Connection, sku: str, delta: int, reason: str) -> None:
    db.execute("UPDATE stock SET quantity = quantity + ? WHERE sku = ?", (delta, sku))
    db.execute(
        "INSERT INTO movements (sku, delta, reason) VALUES (?, ?, ?)",
        (sku, delta, reason),
    )
