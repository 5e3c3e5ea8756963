package api

import (
	"encoding/json"
	"net/http"

	"example.com/depot/model"
)

func respond(w http.ResponseWriter, body any, err error) {
	switch {
	case err == model.ErrNotFound:
		http.Error(w, "not found", http.StatusNotFound)
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	default:
		json.NewEncoder(w).Encode(body)
	}
}
