title: Parse the request target once, in the router
body: |
  Handlers each picked the target apart in their own way. The router now builds a `Target` with a decoded, validated name and a `download` flag, and the storage layer goes back to doing only I/O.

  File names with spaces work now, and `?download` sets the attachment header.
comments: []
deleted: []
defects:
  - what: The path check moved out of Storage::read, but POST /bundle passes names from the request body straight to it, so a parent or absolute path reads any file.
    severity: blocking
    places:
      - {file: src/storage.rs, lines: [15, 20], side: LEFT}
      - {file: src/storage.rs, lines: [14, 15]}
      - {file: src/archive.rs, lines: [10, 10]}
      - {file: src/router.rs, lines: [13, 13]}
