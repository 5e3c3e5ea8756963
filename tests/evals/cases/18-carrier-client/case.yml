title: Share one transport between the carrier calls
body: |
  Rates, labels and pickups each had their own request, retry and decoding code. They now go through one transport, with typed request options. Quotes also accept a signature requirement, which the carrier prices as a surcharge.
comments: []
deleted: []
defects:
  - what: The quote cache key lacks the new signature option, so a quote with the surcharge and one without are served for each other.
    severity: blocking
    places:
      - {file: src/carrier/types.ts, lines: [11, 11]}
      - {file: src/carrier/wire.ts, lines: [13, 13]}
      - {file: src/lanes.ts, lines: [3, 4]}
      - {file: src/quotes.ts, lines: [9, 9]}
      - {file: src/quotes.ts, lines: [12, 12]}
      - {file: src/orders.ts, lines: [12, 12]}
  - what: send returns the decode promise from inside try without await. A body that is cut off or is not JSON now rejects with a raw error, is not retried, and is not a CarrierError, so checkout fails where it fell back to the flat rate.
    severity: blocking
    places:
      - {file: src/carrier/transport.ts, lines: [27, 28]}
      - {file: src/carrier/transport.ts, lines: [40, 40]}
      - {file: src/carrier/rates.ts, lines: [24, 24], side: LEFT}
      - {file: src/carrier/labels.ts, lines: [31, 31], side: LEFT}
      - {file: src/carrier/pickups.ts, lines: [20, 20], side: LEFT}
      - {file: src/checkout.ts, lines: [12, 12]}
  - what: The transport keeps a timeout of 0 through ?? and passes it to AbortSignal.timeout, where it used to mean no deadline. The manifest job's client has that setting, so all its label calls abort at once.
    severity: blocking
    places:
      - {file: src/config.ts, lines: [10, 10]}
      - {file: src/carrier/transport.ts, lines: [23, 23]}
      - {file: src/carrier/rates.ts, lines: [19, 19], side: LEFT}
      - {file: src/carrier/labels.ts, lines: [26, 26], side: LEFT}
      - {file: src/carrier/pickups.ts, lines: [15, 15], side: LEFT}
      - {file: src/jobs/manifest.ts, lines: [9, 9]}
