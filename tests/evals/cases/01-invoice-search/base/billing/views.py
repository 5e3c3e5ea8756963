from billing import store
from billing.web import HttpError, Request


def show_invoice(request: Request, invoice_id: int) -> dict:
    row = store.get_invoice(request.db, request.tenant_id, invoice_id)
    if row is None:
        raise HttpError(404, "no such invoice")
    return dict(row)


ROUTES = {
    "/invoices/<int>": show_invoice,
}
