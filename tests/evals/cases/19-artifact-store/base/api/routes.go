package api

import (
	"net/http"

	"example.com/depot/service"
)

func Routes(s *service.Service, token string) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{project}/{name}", func(w http.ResponseWriter, r *http.Request) {
		a, err := s.Stat(r.Context(), r.PathValue("project"), r.PathValue("name"))
		respond(w, a, err)
	})
	mux.HandleFunc("DELETE /{project}/{name}", func(w http.ResponseWriter, r *http.Request) {
		respond(w, nil, s.Delete(r.Context(), r.PathValue("project"), r.PathValue("name")))
	})
	return authorize(token, mux)
}
