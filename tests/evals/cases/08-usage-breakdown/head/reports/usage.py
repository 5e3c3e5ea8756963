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


def usage_by(db: Connection, account_id: int, query: dict[str, str]) -> dict:
    p = params.parse(query)
    rows = db.execute(
        f"SELECT {p.by.value}, sum(units) FROM usage"
        " WHERE account_id = ? AND day BETWEEN ? AND ?"
        " GROUP BY 1 ORDER BY 2 DESC, 1",
        (account_id, p.start, p.end),
    ).fetchall()
    total = sum(units for _, units in rows)
    groups = [
        {"name": name, "units": units, "share": units / total}
        for name, units in rows[: p.top]
    ]
    return {
        "groups": groups,
        "remainder": sum(units for _, units in rows[p.top :]),
        "units": total,
    }


REPORTS = {"total": usage_total, "by": usage_by}
