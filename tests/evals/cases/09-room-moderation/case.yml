title: Let moderators remove a member and close idle rooms
body: |
  Adds `Room.Kick` and `Hub.CloseIdle`. The permission check and the timer are in the gateway, which will call these next.
comments: []
deleted: []
defects:
  - what: Kick takes the hub lock through release while holding the room lock, the reverse of Join and CloseIdle, so a kick during a join deadlocks the whole hub.
    severity: blocking
    places:
      - {file: moderation.go, lines: [21, 28]}
      - {file: moderation.go, lines: [57, 57]}
