package chat

// Online reports whether user is in any room.
func (h *Hub) Online(user string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.seats[user] > 0
}

func (h *Hub) release(user string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.seats[user]--
	if h.seats[user] == 0 {
		delete(h.seats, user)
	}
}
