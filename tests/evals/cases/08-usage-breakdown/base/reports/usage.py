from sqlite3 import Connection

from reports import params


def usage_total(db: Connection, account_id: int, query: dict[str, str]) -> dict:
    p = params.parse(query)
    (units,) = db.execute(
        "SELECT coalesce(sum(units), 0) FROM usage"
        " WHERE account_id = ? AND day BETWEEN ? AND ?",
        (account_id, p.start, p.end),
    ).fetchone()
    return {"units": units}


REPORTS = {"total": usage_total}
