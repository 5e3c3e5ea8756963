package flags

import (
	"encoding/json"
	"log"
	"net/http"
)

// Admin returns the admin routes, each behind requireAdmin.
func Admin(store Store, requireAdmin func(http.Handler) http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /flags/{name}", func(w http.ResponseWriter, r *http.Request) {
		flag, err := store.Get(r.Context(), r.PathValue("name"))
		if err != nil {
			fail(w, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		if err := json.NewEncoder(w).Encode(flag); err != nil {
			log.Print(err)
		}
	})
	mux.HandleFunc("DELETE /flags/{name}", func(w http.ResponseWriter, r *http.Request) {
		if err := store.Delete(r.Context(), r.PathValue("name")); err != nil {
			fail(w, err)
			return
		}
		w.WriteHeader(http.StatusNoContent)
	})
	return requireAdmin(mux)
}

func fail(w http.ResponseWriter, err error) {
	switch err {
	case ErrNotFound:
		http.Error(w, "no such flag", http.StatusNotFound)
	default:
		log.Print(err)
		http.Error(w, "internal error", http.StatusInternalServerError)
	}
}
