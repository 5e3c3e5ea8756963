title: Add invoice search and a line-item endpoint
body: |
  The billing page needs to filter by status, sort by column and expand a row to show its lines.

  Paging is capped at 100 rows. The existing endpoint is unchanged.
comments: []
deleted: []
defects:
  - what: The sort query parameter reaches ORDER BY unchecked, so any signed-in user can inject SQL.
    severity: blocking
    places:
      - {file: billing/views.py, lines: [15, 15]}
      - {file: billing/views.py, lines: [21, 21]}
      - {file: billing/store.py, lines: [27, 27]}
  - what: The lines endpoint never checks the invoice's tenant, so a user can read another tenant's lines by id.
    severity: blocking
    places:
      - {file: billing/views.py, lines: [28, 29]}
      - {file: billing/views.py, lines: [36, 36]}
      - {file: billing/store.py, lines: [32, 35]}
  - what: The status test passes a generator to assertTrue, which is always truthy, so it passes whatever the filter returns.
    severity: convention
    places:
      - {file: test_views.py, lines: [31, 31]}
