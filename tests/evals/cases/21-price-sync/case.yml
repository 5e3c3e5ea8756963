title: Plan a price sync before applying it
body: |
  The sync compared and wrote in one loop, and scanned the whole feed for every listing. It now indexes the feed, builds a plan and applies that, which also gives operators a preview. Fetching and parsing are separated, and the feed's deadline becomes a setting.
comments: []
deleted: []
defects:
  - what: associateBy keeps the last offer for a SKU, where firstOrNull took the first. Offers.load puts contract offers first, so list prices now win over contract prices.
    severity: blocking
    places:
      - {file: src/main/kotlin/shop/Offers.kt, lines: [8, 8]}
      - {file: src/main/kotlin/shop/Plan.kt, lines: [22, 22]}
      - {file: src/main/kotlin/shop/PriceSync.kt, lines: [8, 8], side: LEFT}
  - what: The planner compares Money with ==, and BigDecimal equality includes the scale. Stored prices have four decimals and computed ones two, so every listing counts as changed and is rewritten on every run.
    severity: blocking
    places:
      - {file: src/main/kotlin/shop/Money.kt, lines: [6, 6]}
      - {file: src/main/kotlin/shop/Listings.kt, lines: [14, 14]}
      - {file: src/main/kotlin/shop/Plan.kt, lines: [4, 4]}
      - {file: src/main/kotlin/shop/Plan.kt, lines: [25, 25]}
      - {file: src/main/kotlin/shop/PriceSync.kt, lines: [12, 12], side: LEFT}
  - what: withTimeout throws a CancellationException where the old code threw FeedException. The scheduler rethrows that, so one slow feed silently ends the supplier's sync loop.
    severity: blocking
    places:
      - {file: src/main/kotlin/shop/Offers.kt, lines: [10, 10], side: LEFT}
      - {file: src/main/kotlin/shop/Offers.kt, lines: [11, 11]}
      - {file: src/main/kotlin/shop/Scheduler.kt, lines: [13, 14]}
  - what: Listing.copy leaves out the watchers property, which is declared in the class body. The repriced listing has no watchers, so saving it erases them and nobody is notified.
    severity: blocking
    places:
      - {file: src/main/kotlin/shop/Listing.kt, lines: [4, 4]}
      - {file: src/main/kotlin/shop/Listings.kt, lines: [19, 19]}
      - {file: src/main/kotlin/shop/Plan.kt, lines: [28, 30]}
      - {file: src/main/kotlin/shop/PriceSync.kt, lines: [13, 13], side: LEFT}
      - {file: src/main/kotlin/shop/PriceSync.kt, lines: [10, 11]}
