package chat

import (
	"errors"
	"slices"
	"time"
)

const keptRemovals = 50

// ErrNotMember means that the user is not in the room.
var ErrNotMember = errors.New("not a member of this room")

// Removal records one use of Kick.
type Removal struct {
	User, By string
	At       time.Time
}

// Kick takes user out of the room and records who did it. The user may join again.
func (r *Room) Kick(user, by string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.members[user] {
		return ErrNotMember
	}
	delete(r.members, user)
	r.hub.release(user)
	r.changed = time.Now()
	r.kicks = append(r.kicks, Removal{User: user, By: by, At: r.changed})
	if len(r.kicks) > keptRemovals {
		r.kicks = r.kicks[1:]
	}
	return nil
}

// Removals returns the latest removals, oldest first.
func (r *Room) Removals() []Removal {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.kicks)
}

func (r *Room) emptySince(cutoff time.Time) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.members) == 0 && r.changed.Before(cutoff)
}

// CloseIdle forgets rooms that have been empty for longer than age, and counts them.
func (h *Hub) CloseIdle(age time.Duration) int {
	cutoff := time.Now().Add(-age)
	h.mu.Lock()
	defer h.mu.Unlock()
	closed := 0
	for name, room := range h.rooms {
		if room.emptySince(cutoff) {
			delete(h.rooms, name)
			closed++
		}
	}
	return closed
}
