title: Accept durations such as 30s and 12h in settings
body: |
  Operators keep asking what the bare numbers in the environment mean. Durations may now carry a suffix (`ms`, `s`, `m`, `h`, `d`). A bare number is still read as seconds, so no deployment has to change.

  A malformed value now stops start-up with the name of the variable.
comments: []
deleted: []
defects:
  - what: sessionLifetime is now in milliseconds but Sessions.open still adds it to a clock in seconds, so a one-hour session lasts about 41 days.
    severity: blocking
    places:
      - {file: src/config.ts, lines: [25, 25]}
      - {file: src/sessions.ts, lines: [13, 13]}
      - {file: src/duration.ts, lines: [13, 13]}
