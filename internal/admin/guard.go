package admin

import (
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// policy lets a page load only this port's own files, and turn no text into markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// confine tells browsers that no other site may embed, frame or keep an answer.
func confine(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", policy)
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	}
}

// bears looks only at a header that a browser never adds by itself. With
// no cookie, another site's request carries no authority.
func bears(r *http.Request, want string) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return want != "" && strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare([]byte(strings.TrimSpace(token)), []byte(want)) == 1
}

func (s *Server) bearsToken(r *http.Request) bool { return bears(r, s.token) }

// guard lets through requests that bear the admin token and come from no other site.
// The backend's token opens a few of the same routes.
func (s *Server) guard(next http.Handler) http.HandlerFunc {
	origins, backend := http.NewCrossOriginProtection(), s.backendRoutes(next)
	return func(w http.ResponseWriter, r *http.Request) {
		asWrite := *r // since the check passes every GET, and reading is private too
		asWrite.Method = http.MethodPost
		switch {
		case origins.Check(&asWrite) != nil:
			refuse(w, &refusal{http.StatusForbidden, "cross_site", "the admin port takes no requests from other sites' pages"})
		case bears(r, s.cfg.Backend.Token):
			backend.ServeHTTP(w, r)
		case !s.bearsToken(r):
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, &refusal{http.StatusUnauthorized, "unauthorized", "send the content of admin.token, in the data folder, as Authorization: Bearer; a backend sends that of its backend_token_file"})
		default:
			next.ServeHTTP(w, r)
		}
	}
}

// guardName keeps what needs no token from a page that has pointed its own
// domain at this port (DNS rebinding).
func (s *Server) guardName(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !s.mayWatch(r) {
			refuse(w, &refusal{http.StatusForbidden, "public_name", "under a public domain name this needs the admin token: send it as Authorization: Bearer, or use the server's IP address"})
			return
		}
		next.ServeHTTP(w, r)
	}
}

func (s *Server) mayWatch(r *http.Request) bool { return privateHost(r.Host) || s.bearsToken(r) }

// privateHost reports a Host that nobody can register in the public DNS.
func privateHost(hostPort string) bool {
	host := strings.ToLower(strings.TrimSuffix((&url.URL{Host: hostPort}).Hostname(), "."))
	if _, err := netip.ParseAddr(host); err == nil || !strings.Contains(host, ".") {
		return true
	}
	reserved := []string{".localhost", ".local", ".localdomain", ".internal", ".home.arpa", ".lan", ".svc", ".consul"}
	return slices.ContainsFunc(reserved, func(suffix string) bool { return strings.HasSuffix(host, suffix) })
}
