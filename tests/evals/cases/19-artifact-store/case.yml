title: Split the artifact index from the service
body: |
  The service mixed SQL with policy. The queries move to a new index package with shared scanning, and their errors now name the operation. Artifacts can also be pinned, which exempts them from expiry and deletion until they are unpinned.
comments: []
deleted: []
defects:
  - what: Index errors now wrap ErrNotFound, but the mirror compares the error from Service.Stat with a switch on its value. A missing artifact now aborts the sync, so nothing new is mirrored.
    severity: blocking
    places:
      - {file: index/index.go, lines: [21, 21]}
      - {file: index/index.go, lines: [25, 25]}
      - {file: index/index.go, lines: [56, 59]}
      - {file: service/service.go, lines: [21, 21], side: LEFT}
      - {file: service/service.go, lines: [17, 17]}
      - {file: mirror/mirror.go, lines: [16, 16]}
      - {file: mirror/mirror.go, lines: [21, 21]}
  - what: The shared list query orders newest first, where Service.List was oldest first. The quota job evicts from the front of Service.List, so it now deletes the newest artifacts.
    severity: blocking
    places:
      - {file: index/index.go, lines: [29, 29]}
      - {file: index/index.go, lines: [64, 65]}
      - {file: service/service.go, lines: [28, 28], side: LEFT}
      - {file: service/service.go, lines: [21, 21]}
      - {file: jobs/quota.go, lines: [12, 12]}
      - {file: jobs/quota.go, lines: [20, 20]}
      - {file: jobs/quota.go, lines: [24, 24]}
  - what: The moved write uses INSERT OR REPLACE, which deletes the old row and so resets the new pinned column. Uploading a pinned name again silently unpins it, and it can then expire.
    severity: blocking
    places:
      - {file: migrations/002_pins.sql, lines: [1, 1]}
      - {file: index/index.go, lines: [74, 77]}
      - {file: service/service.go, lines: [31, 31]}
