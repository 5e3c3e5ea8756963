package thumbs

import (
	"container/list"
	"sync"
)

type entry struct {
	key  string
	data []byte
}

// cache holds rendered thumbnails. Stored slices are never modified.
type cache struct {
	mu     sync.Mutex
	items  map[string]*list.Element
	recent *list.List
	used   int
	budget int
}

func newCache(budget int) *cache {
	return &cache{items: map[string]*list.Element{}, recent: list.New(), budget: budget}
}

func (c *cache) Get(key string) ([]byte, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	el, ok := c.items[key]
	if !ok {
		return nil, false
	}
	c.recent.MoveToFront(el)
	return el.Value.(entry).data, true
}

func (c *cache) Put(key string, data []byte) {
	if cap(data) > c.budget {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, ok := c.items[key]; ok {
		return
	}
	c.items[key] = c.recent.PushFront(entry{key, data})
	c.used += cap(data)
	for c.used > c.budget {
		c.evict()
	}
}

func (c *cache) evict() {
	e := c.recent.Remove(c.recent.Back()).(entry)
	delete(c.items, e.key)
	c.used -= cap(e.data)
}
