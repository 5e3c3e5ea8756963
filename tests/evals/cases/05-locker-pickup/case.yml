title: Support delivery to parcel lockers
body: |
  The carrier now reports when a parcel is placed in a locker and when it is collected. This tracks the new step, records the locker, and shows it on the tracking page.
comments: []
deleted: []
defects:
  - what: SelfService.cancel does not list the new IN_LOCKER status, so a customer can cancel for a full refund while the parcel waits, and still collect it.
    severity: blocking
    places:
      - {file: src/shop/Status.java, lines: [7, 7]}
      - {file: src/shop/Order.java, lines: [23, 24]}
      - {file: src/shop/CarrierEvents.java, lines: [10, 10]}
      - {file: src/shop/SelfService.java, lines: [16, 21]}
