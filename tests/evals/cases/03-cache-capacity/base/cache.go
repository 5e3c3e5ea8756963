package thumbs

import "sync"

// cache holds rendered thumbnails. Stored slices are never modified.
type cache struct {
	mu    sync.RWMutex
	items map[string][]byte
}

func newCache() *cache {
	return &cache{items: map[string][]byte{}}
}

func (c *cache) Get(key string) ([]byte, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	data, ok := c.items[key]
	return data, ok
}

func (c *cache) Put(key string, data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.items[key] = data
}
