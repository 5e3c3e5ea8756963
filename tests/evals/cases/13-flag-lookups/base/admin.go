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
			log.Print(err)
			http.Error(w, "internal error", http.StatusInternalServerError)
			return
		}
		if flag == nil {
			http.Error(w, "no such flag", http.StatusNotFound)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		if err := json.NewEncoder(w).Encode(flag); err != nil {
			log.Print(err)
		}
	})
	return requireAdmin(mux)
}
