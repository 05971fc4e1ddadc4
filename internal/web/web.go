// Package web serves the playable page and the art of the world's maps, and
// guards the plain HTTP port that --web opens. The login runs both ports; a
// [Site] stands in front of its routes, and owns only the art that it has fetched.
package web

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/superserver/superserver/internal/protocol/login"
)

//go:embed page/dist
var page embed.FS

const (
	mapsPath  = "/v1/maps/"
	indexFile = "page/dist/index.html"
)

// pageRoutes are the login's routes that the page needs. The plain port serves no others of the login's.
var pageRoutes = []string{
	login.PlayPath, login.RegisterPath, login.ListCharactersPath, login.CreateCharacterPath, login.DeleteCharacterPath,
	login.PasswordPath, login.DeleteAccountPath,
}

// Offer is what the login allows. The page hides the controls for anything else.
type Offer struct {
	Registration, Guests bool
	MaxCharacters        int
}

// Config describes a Site.
type Config struct {
	Listener       net.Listener // plain TCP
	TrustedProxies []netip.Prefix
	World          World
	Offer          Offer
	Log            *slog.Logger
}

// Site is the page and its port. Any goroutine may use it.
type Site struct {
	cfg     Config
	local   bool // the port is on loopback
	gallery *gallery
	index   []byte // with the offer in it
}

// New fails for a port on which passwords would cross a network unsealed.
func New(cfg Config) (*Site, error) {
	s := &Site{cfg: cfg, local: isLoopback(cfg.Listener.Addr().String()), gallery: newGallery(cfg.World, cfg.Log)}
	if !s.local && len(cfg.TrustedProxies) == 0 {
		return nil, errors.New("the web port is plain HTTP, and its address is not loopback: give --web 127.0.0.1:9730, which also puts the page " +
			"on the login port for other machines; or name the HTTPS proxy in front of it with --trusted-proxies")
	}
	index, err := page.ReadFile(indexFile)
	body := fmt.Appendf(nil, `<body data-registration="%t" data-guests="%t" data-max-characters="%d">`, cfg.Offer.Registration, cfg.Offer.Guests, cfg.Offer.MaxCharacters)
	s.index = bytes.Replace(index, []byte("<body>"), body, 1)
	return s, err
}

// Listener returns the plain port.
func (s *Site) Listener() net.Listener { return s.cfg.Listener }

// Wrap returns the handler of both ports, given that of the login's own routes.
func (s *Site) Wrap(routes http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		plain, reads := r.TLS == nil, r.Method == http.MethodGet || r.Method == http.MethodHead
		if plain {
			if err := s.guard(r); err != nil {
				refuse(w, http.StatusForbidden, "forbidden", err.Error())
				return
			}
		}
		switch {
		case reads && strings.HasPrefix(r.URL.Path, mapsPath):
			s.serveArt(w, r)
		case reads && s.servePage(w, r):
		case !plain || slices.Contains(pageRoutes, r.URL.Path):
			routes.ServeHTTP(w, r)
		default:
			refuse(w, http.StatusNotFound, login.BadRequest, "there is no such route: this port has the page at /, "+strings.Join(pageRoutes, ", ")+" and "+mapsPath+"NAME")
		}
	})
}

// servePage answers with one of the page's files, and reports whether there is one at that path.
func (s *Site) servePage(w http.ResponseWriter, r *http.Request) bool {
	name := "page/dist" + r.URL.Path
	if r.URL.Path == "/" {
		name = indexFile
	}
	file, err := page.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	content, ok := file.(io.ReadSeeker) // a folder is not one
	if !ok {
		return false
	}
	if name == indexFile {
		content = bytes.NewReader(s.index)
	}
	// Older browsers do not count a WebSocket as 'self'.
	sockets := ""
	if plainHost.MatchString(r.Host) {
		sockets = " ws://" + r.Host + " wss://" + r.Host
	}
	w.Header().Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "+
		"font-src 'self'; connect-src 'self'"+sockets+"; manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("Cache-Control", "no-cache")
	send(w, r, path.Ext(name), content)
	return true
}

// plainHost matches a Host that can be written in a Content-Security-Policy, whose grammar has no IPv6.
var plainHost = regexp.MustCompile(`^[a-zA-Z0-9.-]+(:\d+)?$`)

// serveArt answers GET /v1/maps/NAME, and /v1/maps/NAME/IMAGE for that map's images.
func (s *Site) serveArt(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	h.Set("Access-Control-Allow-Origin", "*")
	h.Set("Content-Security-Policy", "default-src 'none'; sandbox")
	name, image, wantsImage := strings.Cut(strings.TrimPrefix(r.URL.Path, mapsPath), "/")
	art, err := s.gallery.art(r.Context(), name)
	switch {
	case errors.Is(err, errNoMap):
		refuse(w, http.StatusNotFound, "no_map", err.Error())
	case err != nil:
		h.Set("Retry-After", "1")
		refuse(w, http.StatusServiceUnavailable, login.Busy, "the world cannot be asked for its maps just now: wait and try again")
	case art.Problem != "":
		// The problem names the world's files, so it is for the log alone.
		refuse(w, http.StatusNotFound, "no_art", "this map's art cannot be shown, and the server's log says why: draw its walls")
	case !wantsImage:
		h.Set("Cache-Control", "no-cache")
		send(w, r, ".json", bytes.NewReader(art.Map))
	case art.Images[image] == nil:
		refuse(w, http.StatusNotFound, "no_image", "the map has no such image: fetch the map again")
	default:
		h.Set("Cache-Control", "max-age=31536000, immutable")
		send(w, r, path.Ext(image), bytes.NewReader(art.Images[image]))
	}
}

func send(w http.ResponseWriter, r *http.Request, extension string, content io.ReadSeeker) {
	// Not the system's table of types, which on Windows may call a script plain text.
	// What is not listed, images among it, is known by its first bytes.
	if kind, ok := map[string]string{
		".html": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8",
		".json": "application/json", ".svg": "image/svg+xml",
	}[extension]; ok {
		w.Header().Set("Content-Type", kind)
	}
	w.Header().Set("X-Content-Type-Options", "nosniff")
	http.ServeContent(w, r, "", time.Time{}, content)
}

func refuse(w http.ResponseWriter, status int, code, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(login.Failure{Code: code, Message: message}) // the caller may be gone
}
