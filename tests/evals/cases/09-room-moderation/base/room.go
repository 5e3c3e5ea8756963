package chat

import "sync"

// Room is a set of users who see each other's messages.
type Room struct {
	hub     *Hub
	mu      sync.Mutex
	members map[string]bool
}

func newRoom(hub *Hub) *Room {
	return &Room{hub: hub, members: map[string]bool{}}
}

func (r *Room) add(user string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.members[user] {
		return false
	}
	r.members[user] = true
	return true
}

// Leave takes user out of the room.
func (r *Room) Leave(user string) {
	r.mu.Lock()
	present := r.members[user]
	delete(r.members, user)
	r.mu.Unlock()
	if present {
		r.hub.release(user)
	}
}
