# Save as .github/review.yml, and put your own paths in.
# A nested AGENTS.md or CLAUDE.md needs no entry: it applies to the files below it.

instructions: |
  Each folder under services/ is deployed on its own, so old and new versions run side by side.
  Code under packages/ is shared. When its behaviour changes, read its callers.

ignore:
  - third_party/
  - "**/__snapshots__/"
  - packages/api-client/generated/

rules:
  - id: two-step-migrations
    text: A migration must work with the code that is deployed now. Drop or rename a column only after its last use has shipped.
    paths: ["services/*/migrations/"]
    severity: blocking
  - id: service-boundaries
    text: A service imports from packages/, and never from another service.
    paths: [services/]
    severity: convention

# Each one runs only when its paths are touched.
reviewers:
  - name: payments
    paths: [services/billing/, packages/money/]
    instructions: Check rounding, mixed currencies, and whether a retried request can charge twice.
  - name: accessibility
    paths: ["apps/web/**/*.tsx"]
    instructions: Check that new controls have a name and work with a keyboard.

min_confidence: medium
max_inline: 20

# Limits on spend. Shards need a workflow with a matrix, such as the reusable one.
deep_lines: 1000
max_reviews: 15
max_shards: 8
