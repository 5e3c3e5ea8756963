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

    def test_list_pages(self) -> None:
        result = views.list_invoices(Request(self.db, 1, {"size": "1"}))
        self.assertEqual([item["id"] for item in result["items"]], [1])
        self.assertTrue(result["more"])

    def test_list_filters_by_status(self) -> None:
        result = views.list_invoices(Request(self.db, 1, {"status": "open"}))
        self.assertTrue(item["status"] == "open" for item in result["items"])

    def test_lines(self) -> None:
        self.db.execute("INSERT INTO invoice_lines VALUES (1, 2, 'Seats', 400)")
        result = views.list_lines(Request(self.db, 1), 2)
        self.assertEqual(result["items"], [{"description": "Seats", "amount_cents": 400}])
