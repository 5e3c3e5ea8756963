package thumbs

import "testing"

func TestRoundTrip(t *testing.T) {
	c := newCache()
	c.Put("a", []byte("one"))
	if got, _ := c.Get("a"); string(got) != "one" {
		t.Fatalf("got %q", got)
	}
}
