package admin

import (
	"embed"
	"net/http"
	"path"
)

//go:embed console/*.html console/*.css console/*.js console/*.svg
var console embed.FS

// consolePage is the same for everyone and holds no data. Without the token it
// is the body of a 401, and asks for it.
func (s *Server) consolePage(w http.ResponseWriter, r *http.Request) {
	page, _ := console.ReadFile("console/index.html") // it is embedded
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if !s.bearsToken(r) {
		w.Header().Set("WWW-Authenticate", "Bearer")
		w.WriteHeader(http.StatusUnauthorized)
	}
	_, _ = w.Write(page) // the caller may be gone
}

func consoleFile(w http.ResponseWriter, r *http.Request) {
	// Not the system's table of types, which on Windows may call a script plain text.
	types := map[string]string{".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml"}
	name := r.PathValue("file")
	content, err := console.ReadFile("console/" + name)
	if err != nil || types[path.Ext(name)] == "" {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", types[path.Ext(name)])
	_, _ = w.Write(content) // the caller may be gone
}
