from sqlite3 import Connection, Row


def get_invoice(db: Connection, tenant_id: int, invoice_id: int) -> Row | None:
    return db.execute(
        "SELECT id, status, total_cents FROM invoices WHERE tenant_id = ? AND id = ?",
        (tenant_id, invoice_id),
    ).fetchone()
