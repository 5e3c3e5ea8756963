package api

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"example.com/depot/model"
)

func TestRespondStatus(t *testing.T) {
	for _, c := range []struct {
		err  error
		want int
	}{
		{nil, http.StatusOK},
		{model.ErrNotFound, http.StatusNotFound},
		{fmt.Errorf("index delete: %w", model.ErrPinned), http.StatusConflict},
		{errors.New("disk full"), http.StatusInternalServerError},
	} {
		w := httptest.NewRecorder()
		respond(w, nil, c.err)
		if w.Code != c.want {
			t.Errorf("%v: got %d, want %d", c.err, w.Code, c.want)
		}
	}
}
