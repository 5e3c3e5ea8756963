title: Remind accounts before their trial ends
body: |
  A daily job queues one reminder for each account whose trial ends within three days. The outbox key keeps an account from getting it twice.
comments: []
deleted: []
defects:
  - what: daysLeft calls Date.now() although AGENTS.md requires the context's clock, so staging reminds on the wrong days.
    severity: convention
    places:
      - {file: src/jobs/remind-trials.ts, lines: [6, 7]}
  - what: Spreading the mail into the log fields logs the recipient's email address, which AGENTS.md forbids.
    severity: convention
    places:
      - {file: src/jobs/remind-trials.ts, lines: [32, 32]}
