package thumbs

import "testing"

func TestRoundTrip(t *testing.T) {
	c := newCache(1024)
	c.Put("a", []byte("one"))
	if got, _ := c.Get("a"); string(got) != "one" {
		t.Fatalf("got %q", got)
	}
}

func TestEvictsLeastRecentlyUsed(t *testing.T) {
	c := newCache(8)
	c.Put("a", make([]byte, 4))
	c.Put("b", make([]byte, 4))
	c.Get("a")
	c.Put("c", make([]byte, 4))
	c.Put("huge", make([]byte, 9))
	for key, want := range map[string]bool{"a": true, "b": false, "c": true, "huge": false} {
		if _, ok := c.Get(key); ok != want {
			t.Errorf("%s cached = %v, want %v", key, ok, want)
		}
	}
}
