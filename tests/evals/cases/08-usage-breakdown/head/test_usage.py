import sqlite3
import unittest
from pathlib import Path

from reports import usage

MARCH = {"start": "2024-03-01", "end": "2024-03-31"}


class UsageTest(unittest.TestCase):
    def setUp(self) -> None:
        self.db = sqlite3.connect(":memory:")
        self.addCleanup(self.db.close)
        self.db.executescript(Path(__file__).with_name("schema.sql").read_text())
        self.db.executemany(
            "INSERT INTO usage VALUES (?, ?, ?, ?, ?)",
            [
                (1, "2024-03-01", "eu", "storage", 50),
                (1, "2024-03-02", "eu", "compute", 10),
                (1, "2024-03-31", "us", "compute", 30),
                (1, "2024-03-31", "ap", "compute", 10),
                (1, "2024-04-01", "us", "compute", 70),
                (2, "2024-03-05", "us", "storage", 99),
            ],
        )

    def test_total(self) -> None:
        self.assertEqual(usage.usage_total(self.db, 1, MARCH), {"units": 100})

    def test_groups_are_largest_first(self) -> None:
        result = usage.usage_by(self.db, 1, {**MARCH, "by": "region", "top": "2"})
        self.assertEqual(
            result["groups"],
            [
                {"name": "eu", "units": 60, "share": 0.6},
                {"name": "us", "units": 30, "share": 0.3},
            ],
        )
        self.assertEqual(result["remainder"], 10)

    def test_ties_are_ordered_by_name(self) -> None:
        result = usage.usage_by(self.db, 1, {**MARCH, "by": "product"})
        self.assertEqual([g["name"] for g in result["groups"]], ["compute", "storage"])

    def test_account_without_usage(self) -> None:
        result = usage.usage_by(self.db, 3, MARCH)
        self.assertEqual(result, {"groups": [], "remainder": 0, "units": 0})
