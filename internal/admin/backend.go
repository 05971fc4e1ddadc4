package admin

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Backend is what a game's own backend, such as a web shop, may do with a token of its own.
type Backend struct {
	Token string   // empty for no backend
	Jobs  []string // those that it may run
}

func (b Backend) check(adminToken string) error {
	switch {
	case b.Token == "" && len(b.Jobs) > 0:
		return errors.New("--backend-jobs needs the backend's token: give --backend-token-file too")
	case b.Token == "":
		return nil
	case len(b.Token) < minToken || strings.ContainsFunc(b.Token, func(r rune) bool { return r <= ' ' || r > '~' }):
		return fmt.Errorf("the backend's token must be at least %d ASCII characters, with no spaces: make one with `openssl rand -hex 24`", minToken)
	case b.Token == adminToken:
		return errors.New("the backend's token is the admin token, which can do everything: make another with `openssl rand -hex 24`")
	}
	return nil
}

// backendRoutes lets through to the admin's routes only logins and the backend's jobs.
func (s *Server) backendRoutes(private http.Handler) http.Handler {
	forbid := func(w http.ResponseWriter, message string) {
		refuse(w, &refusal{http.StatusForbidden, "forbidden", message})
	}
	mux := http.NewServeMux()
	mux.Handle("POST /v1/tokens", private)
	mux.HandleFunc(runJob, func(w http.ResponseWriter, r *http.Request) {
		if name := r.PathValue("name"); slices.Contains(s.cfg.Backend.Jobs, name) {
			private.ServeHTTP(w, r)
		} else {
			forbid(w, fmt.Sprintf("the backend's token cannot run the job %.64q: the setting backend_jobs lists those that it can", name))
		}
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		forbid(w, "the backend's token is only for POST /v1/jobs/NAME and POST /v1/tokens")
	})
	return mux
}
