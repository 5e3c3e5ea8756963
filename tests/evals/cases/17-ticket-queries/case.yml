title: Build ticket queries in one place
body: |
  The ticket store had four copies of its SQL assembly. They now share a small query builder, and large queues are read in batches. The list endpoint gains a tag filter, and its parameter parsing moves out of the view.
comments: []
deleted: []
defects:
  - what: open_for_team now returns a generator, which queues.workload hands to the digest. The digest walks it twice, so its overdue section is always empty.
    severity: blocking
    places:
      - {file: desk/store/tickets.py, lines: [24, 24]}
      - {file: desk/store/tickets.py, lines: [27, 28]}
      - {file: desk/store/tickets.py, lines: [47, 48]}
      - {file: desk/store/tickets.py, lines: [41, 41], side: LEFT}
      - {file: desk/queues.py, lines: [8, 8]}
      - {file: desk/jobs/digest.py, lines: [7, 9]}
  - what: Query.equals skips None, where the old SQL matched it with IS. queues.next_unclaimed passes None for unassigned, so it now gets any agent's ticket, fails to claim it and reports an empty queue.
    severity: blocking
    places:
      - {file: desk/store/query.py, lines: [17, 21]}
      - {file: desk/store/tickets.py, lines: [46, 46], side: LEFT}
      - {file: desk/store/tickets.py, lines: [51, 51]}
      - {file: desk/queues.py, lines: [17, 17]}
  - what: The moved since parser calls astimezone on a naive value, which reads it as the server's local time. The old code read it as UTC, as the API documents, so the filter shifts by the Chicago offset.
    severity: blocking
    places:
      - {file: desk/api/params.py, lines: [48, 48]}
      - {file: desk/api/params.py, lines: [51, 51]}
      - {file: desk/api/views.py, lines: [20, 20], side: LEFT}
