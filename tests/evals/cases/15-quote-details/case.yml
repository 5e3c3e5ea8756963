title: Add the rate and an expiry time to quotes
body: |
  Customers asked which rate a quote used and how long it holds. Both are now in the response. Rates are also cached for a minute, since the provider bills for each call, and the response is built in a method of its own.
comments:
  - The provider dashboard shows far fewer calls from staging with this.
deleted: []
defects:
  - what: The response field amount_minor became amount, which breaks released version 1 clients.
    severity: blocking
    places:
      - {file: src/fx/QuoteHandler.java, lines: [40, 40]}
      - {file: src/fx/QuoteHandler.java, lines: [27, 27], side: LEFT}
  - what: A provider failure is swallowed and a rate of 1 is returned and cached, so customers get wrong quotes instead of a 503.
    severity: blocking
    places:
      - {file: src/fx/CachedRates.java, lines: [35, 41]}
  - what: One plain HashMap is iterated and changed by 32 worker threads, so concurrent quotes can throw ConcurrentModificationException or corrupt it.
    severity: blocking
    places:
      - {file: src/fx/CachedRates.java, lines: [17, 17]}
      - {file: src/fx/CachedRates.java, lines: [29, 30]}
