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
	for method, pinned := range map[string]bool{"PUT": true, "DELETE": false} {
		mux.HandleFunc(method+" /{project}/{name}/pin", func(w http.ResponseWriter, r *http.Request) {
			respond(w, nil, s.SetPinned(r.Context(), r.PathValue("project"), r.PathValue("name"), pinned))
		})
	}
	return authorize(token, mux)
}
