from sqlite3 import Connection, Row


def get_invoice(db: Connection, tenant_id: int, invoice_id: int) -> Row | None:
    return db.execute(
        "SELECT id, status, total_cents FROM invoices WHERE tenant_id = ? AND id = ?",
        (tenant_id, invoice_id),
    ).fetchone()


def search_invoices(
    db: Connection,
    tenant_id: int,
    status: str | None,
    order: str,
    limit: int,
    offset: int,
) -> list[Row]:
    clauses = ["tenant_id = ?"]
    args: list[int | str] = [tenant_id]
    if status:
        clauses.append("status = ?")
        args.append(status)
    return db.execute(
        "SELECT id, status, total_cents FROM invoices"
        f" WHERE {' AND '.join(clauses)}"
        f" ORDER BY {order}, id LIMIT ? OFFSET ?",
        (*args, limit, offset),
    ).fetchall()


def get_lines(db: Connection, invoice_id: int) -> list[Row]:
    return db.execute(
        "SELECT description, amount_cents FROM invoice_lines WHERE invoice_id = ? ORDER BY id",
        (invoice_id,),
    ).fetchall()
