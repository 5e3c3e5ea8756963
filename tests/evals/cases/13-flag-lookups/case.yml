title: Report missing flags with a typed error
body: |
  `Get` returned a nil flag and a nil error for an unknown name, which has caused two nil dereferences. It now returns `ErrNotFound`.

  Also adds `Delete` and its admin route, so that finished experiments can be cleaned up.
comments: []
deleted: []
defects:
  - what: Evaluate still expects a nil flag for an unknown name, so one missing or deleted flag now fails the whole evaluation instead of being off.
    severity: blocking
    places:
      - {file: store.go, lines: [22, 27]}
      - {file: rollout.go, lines: [12, 17]}
  - what: fail compares the error by identity although the store wraps ErrNotFound, so a missing flag gives 500 instead of 404.
    severity: blocking
    places:
      - {file: admin.go, lines: [33, 35]}
