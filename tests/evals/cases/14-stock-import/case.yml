title: Import stock counts from a supplier file
body: |
  The warehouse gets a CSV file of about 50,000 counts each night and has been applying it with a one-off script. This adds `import_counts`, which checks every row and then applies the file as a whole or not at all. Unknown SKUs are skipped and returned.
comments: []
deleted: []
defects:
  - what: The import sets stock.quantity directly although AGENTS.md requires ledger.adjust, so no movement is recorded for the difference.
    severity: convention
    places:
      - {file: inventory/counts.py, lines: [45, 47]}
  - what: catalog.skus reads the whole stock table once for each of about 50,000 rows, so the import is quadratic while it holds the write lock.
    severity: blocking
    places:
      - {file: inventory/counts.py, lines: [40, 41]}
