import csv
import re
from datetime import date
from pathlib import Path
from sqlite3 import Connection

from inventory import InventoryError, catalog

QUANTITY = re.compile(r"[0-9]{1,9}")


def read_counts(path: Path) -> dict[str, int]:
    counts: dict[str, int] = {}
    with path.open(newline="", encoding="utf-8-sig") as file:
        reader = csv.DictReader(file, restval="")
        if not {"sku", "quantity"} <= set(reader.fieldnames or ()):
            raise InventoryError("the file needs the columns sku and quantity")
        for row in reader:
            sku, quantity = row["sku"].strip(), row["quantity"].strip()
            where = f"line {reader.line_num}"
            if None in row:
                raise InventoryError(f"{where}: more values than columns")
            if not sku or not QUANTITY.fullmatch(quantity):
                raise InventoryError(f"{where}: expected a SKU and a whole number")
            if sku in counts:
                raise InventoryError(f"{where}: {sku} appears twice")
            counts[sku] = int(quantity)
    return counts


def import_counts(db: Connection, path: Path, counted_on: date) -> list[str]:
    """Applies a count file and returns the SKUs in it that we do not stock."""
    try:
        counts = read_counts(path)
    except (OSError, UnicodeDecodeError, csv.Error) as error:
        raise InventoryError(f"cannot read {path}: {error}") from error

    unknown = []
    with db:
        for sku, quantity in counts.items():
            if sku not in catalog.skus(db):
                unknown.append(sku)
                continue

            db.execute(
                "UPDATE stock SET quantity = ?, counted_on = ? WHERE sku = ?",
                (quantity, counted_on.isoformat(), sku),
            )
    return unknown
