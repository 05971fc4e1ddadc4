// Package callout makes scripts' HTTP requests to the services that the operator has named.
// It keeps each request within its service's URL, and the service's secrets out of
// all that comes back. Services may be used from any goroutine.
package callout

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/unicode/norm"
)

const (
	// MaxBody is for a request's body and for a response's, in bytes.
	MaxBody = 1 << 20
	// maxHead bounds a request's path, query and headers together, and a response's headers.
	maxHead = 32 << 10
	// maxServices bounds the connections and the memory of all requests together.
	maxServices = 50
	// A service has at most maxSending requests under way. Further ones, up to maxOpen in all,
	// wait for a turn, and the wait counts towards their timeout.
	maxSending, maxOpen = 64, 500
	// A request must time out before the job that made it does.
	defaultTimeout, maxTimeout = 10 * time.Second, 50 * time.Second
)

// Request is what a script asks of a service.
type Request struct {
	Service, Method string
	Path            string // below the service's URL, not encoded
	Query, Headers  map[string]string
	Body            string
}

// Response is a service's answer. The names of its headers are in lower case.
type Response struct {
	Status  int
	Headers map[string]string
	Body    string
}

// Methods lists those that a request may have.
func Methods() []string { return []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"} }

// Reads reports whether the request is a GET.
func (r Request) Reads() bool { return r.Method == http.MethodGet }

// Size is in bytes.
func (r Request) Size() int {
	size := len(r.Path) + len(r.Body)
	for _, pairs := range []map[string]string{r.Query, r.Headers} {
		for name, value := range pairs {
			size += len(name) + len(value)
		}
	}
	return size
}

// Check refuses a request that no service may be sent.
func (r Request) Check() error {
	switch {
	case !slices.Contains(Methods(), r.Method):
		return fmt.Errorf("the method must be one of %s, not %.20q", strings.Join(Methods(), ", "), r.Method)
	case len(r.Body) > MaxBody:
		return fmt.Errorf("the body has %d bytes; the limit is %d", len(r.Body), MaxBody)
	case r.Body != "" && (r.Reads() || r.Method == http.MethodHead):
		return fmt.Errorf("a %s has no body; use query, or another method", r.Method)
	case r.Size()-len(r.Body) > maxHead:
		return fmt.Errorf("the path, query and headers have more than %d KiB together", maxHead>>10)
	}
	for name, value := range r.Headers {
		if err := checkHeader(name, value); err != nil {
			return err
		}
	}
	return CheckPath(r.Path)
}

// CheckPath refuses whatever some server could read as a way out of the service's URL.
func CheckPath(path string) error {
	plain := norm.NFKC.String(path) // some servers take a wide dot or slash for the plain one
	switch {
	case strings.Contains(plain, "://"):
		return errors.New("the path is what follows the service's URL, such as /orders/7, and not a whole URL")
	case strings.Contains(plain, "?"):
		return errors.New("the path cannot hold a ?; give the parameters as query = { … }")
	case !utf8.ValidString(path) || strings.ContainsAny(plain, `%\#`) || strings.ContainsFunc(plain, unicode.IsControl):
		return errors.New(`the path cannot hold %, \, # or a control character; write it as plain UTF-8, which is then encoded for you`)
	case strings.Contains(plain, "//") || slices.ContainsFunc(strings.Split(plain, "/"), isDots):
		return errors.New("the path cannot hold // or a step of dots, such as .., which could leave the service's URL")
	}
	return nil
}

// isDots allows for servers that drop a segment's spaces, or its ;parameters.
func isDots(segment string) bool {
	segment, _, _ = strings.Cut(segment, ";")
	return strings.Contains(segment, ".") && strings.Trim(segment, ". ") == ""
}

// reservedHeaders are those that nobody may set. They could send a request elsewhere, break its framing,
// or get a compressed or partial response in which hider would miss a secret.
func reservedHeaders() []string {
	return []string{
		"host", "x-forwarded-host", "x-original-url", "x-rewrite-url", "x-http-method-override",
		"connection", "content-length", "te", "trailer", "transfer-encoding", "upgrade", "accept-encoding", "range",
	}
}

// checkHeader never repeats the value, which may be a secret.
func checkHeader(name, value string) error {
	switch {
	case !httpguts.ValidHeaderFieldName(name):
		return fmt.Errorf("%.40q cannot name a header", name)
	case slices.Contains(reservedHeaders(), headerKey(name)):
		return fmt.Errorf("the header %s cannot be set", name)
	case !httpguts.ValidHeaderFieldValue(value):
		return fmt.Errorf("the header %s holds a line break or another control character", name)
	}
	return nil
}

// headerKey is equal for names that some server takes for the same.
func headerKey(name string) string { return strings.ReplaceAll(strings.ToLower(name), "_", "-") }
