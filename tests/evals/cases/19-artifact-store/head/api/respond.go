package api

import (
	"encoding/json"
	"errors"
	"net/http"

	"example.com/depot/model"
)

func respond(w http.ResponseWriter, body any, err error) {
	switch {
	case errors.Is(err, model.ErrNotFound):
		http.Error(w, "not found", http.StatusNotFound)
	case errors.Is(err, model.ErrPinned):
		http.Error(w, "pinned", http.StatusConflict)
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	default:
		json.NewEncoder(w).Encode(body)
	}
}
