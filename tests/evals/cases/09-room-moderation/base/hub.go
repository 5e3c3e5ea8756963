package chat

import "sync"

// Hub knows every room. Each connection calls it from its own goroutine.
type Hub struct {
	mu    sync.Mutex
	rooms map[string]*Room
	seats map[string]int // how many rooms each user is in
}

// NewHub returns a Hub without rooms.
func NewHub() *Hub {
	return &Hub{rooms: map[string]*Room{}, seats: map[string]int{}}
}

// Join puts user in the named room, creating it if needed.
func (h *Hub) Join(name, user string) *Room {
	h.mu.Lock()
	defer h.mu.Unlock()
	room, ok := h.rooms[name]
	if !ok {
		room = newRoom(h)
		h.rooms[name] = room
	}
	if room.add(user) {
		h.seats[user]++
	}
	return room
}
