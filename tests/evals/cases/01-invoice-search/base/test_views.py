import sqlite3
import unittest
from pathlib import Path

from billing import views
from billing.web import HttpError, Request


class ViewsTest(unittest.TestCase):
    def setUp(self) -> None:
        self.db = sqlite3.connect(":memory:")
        self.addCleanup(self.db.close)
        self.db.row_factory = sqlite3.Row
        self.db.executescript(Path(__file__).with_name("schema.sql").read_text())
        self.db.executemany(
            "INSERT INTO invoices VALUES (?, ?, ?, ?)",
            [(1, 1, "paid", 900), (2, 1, "open", 400), (3, 2, "open", 700)],
        )

    def test_show_missing(self) -> None:
        with self.assertRaises(HttpError):
            views.show_invoice(Request(self.db, 1), 99)
