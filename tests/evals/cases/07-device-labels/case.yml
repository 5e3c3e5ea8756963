title: Read label records from sensor packets
body: |
  Firmware 2.4 appends a label record (type 3) so that the dashboard can show a name for each sensor. This parses it and appends labelled readings to the daily CSV file through a new `log_reading`. The collector loop will call it in a follow-up.
comments: []
deleted: []
defects:
  - what: A label of exactly 32 bytes passes the length check, and its terminator is written one byte past the array.
    severity: blocking
    places:
      - {file: packet.c, lines: [22, 26]}
  - what: log_reading returns without closing the file for every unlabelled reading, so older sensors exhaust the file descriptors.
    severity: blocking
    places:
      - {file: log.c, lines: [17, 21]}
