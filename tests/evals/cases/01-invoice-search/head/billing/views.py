from billing import store
from billing.web import HttpError, Request, int_param


def show_invoice(request: Request, invoice_id: int) -> dict:
    row = store.get_invoice(request.db, request.tenant_id, invoice_id)
    if row is None:
        raise HttpError(404, "no such invoice")
    return dict(row)


def list_invoices(request: Request) -> dict:
    size = int_param(request, "size", 25, 1, 100)
    page = int_param(request, "page", 1, 1, 10_000)
    column = request.query.get("sort", "id")
    direction = "DESC" if request.query.get("dir") == "desc" else "ASC"
    rows = store.search_invoices(
        request.db,
        request.tenant_id,
        request.query.get("status"),
        f"{column} {direction}",
        size + 1,
        (page - 1) * size,
    )
    return {"items": [dict(row) for row in rows[:size]], "more": len(rows) > size}


def list_lines(request: Request, invoice_id: int) -> dict:
    rows = store.get_lines(request.db, invoice_id)
    return {"items": [dict(row) for row in rows]}


ROUTES = {
    "/invoices": list_invoices,
    "/invoices/<int>": show_invoice,
    "/invoices/<int>/lines": list_lines,
}
