title: Give customers a billing address for email
body: |
  Larger customers want invoices to go to their finance team. This adds an optional `billing_email`, renames `email` to `contact_email` so that the two are not confused, and lets the settings page change it. Invoices fall back to the contact address.
comments: []
deleted: []
defects:
  - what: The column is renamed before the rolling deploy replaces the servers, so those on the old code fail every customer query for up to 20 minutes.
    severity: blocking
    places:
      - {file: migrations/002_billing_email.sql, lines: [5, 5]}
