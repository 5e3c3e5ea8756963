from sqlite3 import Connection


def skus(db: Connection) -> set[str]:
    return {sku for (sku,) in db.execute("SELECT sku FROM stock")}
