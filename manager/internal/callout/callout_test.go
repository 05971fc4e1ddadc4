package callout

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"
)

const secret = "s3cret-0123456789abcdef"

func serve(t *testing.T, handler http.HandlerFunc) string {
	s := httptest.NewServer(handler)
	t.Cleanup(s.Close)
	return s.URL
}

func one(t *testing.T, cfg Config) Services {
	t.Helper()
	all, err := New(map[string]Config{"s": cfg})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(all.Close)
	return all
}

func get() Request { return Request{Service: "s", Method: http.MethodGet} }

func TestARequestArrivesAsItWasWritten(t *testing.T) {
	base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header()["X-Two"] = []string{"a", "b"}
		w.WriteHeader(http.StatusCreated)
		fmt.Fprint(w, r.Method, " ", r.RequestURI, " ", r.Header.Get("X-Own"), " ", r.Header.Get("X-Key") == secret, " ", string(body))
	})
	all := one(t, Config{URL: base + "/a%2Fb/?v=1", Headers: map[string]string{"x-key": secret}})
	r := Request{"s", "PUT", "/Éva B/", map[string]string{"q": "a&b"}, map[string]string{"x-own": "mine"}, "text"}
	got, err := all.Call(t.Context(), r)
	if want := "PUT /a%2Fb/%C3%89va%20B/?v=1&q=a%26b mine true text"; err != nil || got.Body != want || got.Status != 201 || got.Headers["x-two"] != "a, b" {
		t.Errorf("%+v, %v", got, err)
	}
	for _, r := range []Request{{Query: map[string]string{"v": "2"}}, {Headers: map[string]string{"X_KEY": "mine"}}} {
		r.Service, r.Method = "s", http.MethodGet
		if _, err := all.Call(t.Context(), r); err == nil || !strings.Contains(err.Error(), "a script cannot set") {
			t.Errorf("%+v: %v", r, err)
		}
	}
}

func TestABadRequestIsRefusedWithItsCause(t *testing.T) {
	for says, requests := range map[string][]Request{
		"step of dots":  {{Path: ".."}, {Path: "a/../.."}, {Path: "/..;x/a"}, {Path: ".. /a"}, {Path: "．．/a"}, {Path: "//a"}},
		"plain UTF-8":   {{Path: "%2e%2e"}, {Path: `..\a`}, {Path: "a#b"}, {Path: "a\r\nb"}, {Path: "\xc0\xae"}},
		"query =":       {{Path: "a?b=1"}},
		"whole URL":     {{Path: "https://a"}},
		"cannot be set": {{Headers: map[string]string{"HOST": "a"}}, {Headers: map[string]string{"Transfer-Encoding": "chunked"}}},
		"line break":    {{Headers: map[string]string{"a": "b\r\nc: d"}}},
		"cannot name":   {{Headers: map[string]string{"a b": "c"}}},
		"has no body":   {{Body: "a"}},
		"one of GET":    {{Method: "TRACE"}},
		"the limit is":  {{Method: "POST", Body: strings.Repeat("x", MaxBody+1)}},
		"32 KiB":        {{Path: strings.Repeat("x", maxHead+1)}},
	} {
		for _, r := range requests {
			if r.Method == "" {
				r.Method = http.MethodGet
			}
			if err := r.Check(); err == nil || !strings.Contains(err.Error(), says) {
				t.Errorf("%.60v: %v; want %q", r, err, says)
			}
		}
	}
}

// No request is sent here.
func TestNoPathLeavesTheServicesURL(t *testing.T) {
	s := one(t, Config{URL: "http://127.0.0.1/api/v1"})["s"]
	pieces := rapid.SampledFrom([]string{"/", "/", ".", "..", "a", "a", "é", "%2e", "%2f", "%25", `\`, ";", " ", "@", ":", "?", "#", "．", "／", "v1.2"})
	rapid.Check(t, func(t *rapid.T) {
		r := get()
		if r.Path = strings.Join(rapid.SliceOfN(pieces, 0, 5).Draw(t, "path"), ""); r.Check() != nil {
			return
		}
		request, err := s.build(context.Background(), r)
		if err != nil {
			t.Fatal(err)
		}
		twice, _ := url.PathUnescape(request.URL.Path)
		if u := request.URL; u.Host != "127.0.0.1" || u.RawQuery != "" || !strings.HasPrefix(path.Clean(strings.ReplaceAll(twice, `\`, "/"))+"/", "/api/v1/") {
			t.Fatalf("it goes to %s", u)
		}
	})
}

func TestARedirectIsReturnedAndNotFollowed(t *testing.T) {
	other := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	all := one(t, Config{URL: serve(t, http.RedirectHandler(other, http.StatusTemporaryRedirect).ServeHTTP)})
	if got, err := all.Call(t.Context(), get()); err != nil || got.Status != 307 || got.Headers["location"] != other {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestSecretsThatAnAnswerRepeatsAreHidden(t *testing.T) {
	base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		key := strings.TrimPrefix(r.Header.Get("X-Key"), "Bot ")
		_, password, _ := r.BasicAuth()
		w.Header().Set("X-Echo", url.QueryEscape(key))
		_ = json.NewEncoder(w).Encode([]string{"webhooks", r.URL.Path, path.Base(r.URL.Path), r.URL.Query().Get("sig"), key, password, r.Header.Get("Authorization")})
		fmt.Fprint(w, strings.ReplaceAll(key, "/", `\/`))
	})
	all := one(t, Config{
		URL: strings.Replace(base, "//", "//me:password1@", 1) + "/webhooks/" + secret + "?sig=a%2Bb-signed", SecretURL: true,
		Headers: map[string]string{"X-Key": "Bot key/with+signs=&"},
	})
	got, err := all.Call(t.Context(), get())
	if want := `["webhooks","/(hidden)"` + strings.Repeat(`,"(hidden)"`, 5) + "]\n(hidden)"; err != nil || got.Body != want || got.Headers["x-echo"] != "(hidden)" {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestAFailureNamesItsKindAndNoSecret(t *testing.T) {
	untrusted := httptest.NewUnstartedServer(http.NotFoundHandler())
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	stall := func(w http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	plain := serve(t, stall)
	for _, c := range []struct{ url, says string }{
		{plain, "within 50ms"},
		{serve(t, func(w http.ResponseWriter, r *http.Request) { w.(http.Flusher).Flush(); stall(w, r) }), "within 50ms"},
		{serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, strings.Repeat("x", MaxBody+1)) }), "over 1 MiB"},
		{serve(t, func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("A", strings.Repeat("x", 2*maxHead)) }), "32 KiB of headers"},
		{serve(t, func(w http.ResponseWriter, r *http.Request) {
			conn, _, _ := w.(http.Hijacker).Hijack()
			fmt.Fprintln(conn, r.URL)
			conn.Close()
		}), "not HTTP"},
		{untrusted.URL, "its certificate"},
		{strings.Replace(plain, "http:", "https:", 1), "does not speak TLS"},
	} {
		cfg := Config{URL: c.url + "/" + secret, SecretURL: true}
		if strings.HasPrefix(c.says, "within") {
			cfg.Timeout = 50 * time.Millisecond
		}
		_, err := one(t, cfg).Call(t.Context(), get())
		if err == nil || !strings.Contains(err.Error(), c.says) || strings.Contains(err.Error(), secret) || strings.Contains(err.Error(), "127.0.0.1") {
			t.Errorf("%v; want %q", err, c.says)
		}
	}
}

func TestRequestsToOneServiceAreBounded(t *testing.T) {
	var arrived atomic.Int32
	release := make(chan struct{})
	all := one(t, Config{Timeout: maxTimeout, URL: serve(t, func(http.ResponseWriter, *http.Request) { arrived.Add(1); <-release })})
	var calls sync.WaitGroup
	for range maxOpen {
		calls.Go(func() {
			if _, err := all.Call(t.Context(), get()); err != nil {
				t.Error(err)
			}
		})
	}
	for !t.Failed() && (all["s"].open.Load() < maxOpen || arrived.Load() < maxSending) {
		time.Sleep(time.Millisecond)
	}
	if _, err := all.Call(t.Context(), get()); err == nil || !strings.Contains(err.Error(), "the limit") || arrived.Load() != maxSending {
		t.Errorf("%v, with %d under way", err, arrived.Load())
	}
	close(release)
	calls.Wait()
}

func TestBadSettingsAreRefusedWithoutTheirSecrets(t *testing.T) {
	for _, cfg := range []Config{
		{URL: secret}, {URL: "ftp://a/" + secret}, {URL: `"https://a/` + secret + `"`}, {URL: "https://a/%zz" + secret}, {URL: "https://a/" + secret + " # mine"},
		{URL: "https://a", Timeout: time.Minute}, {URL: "https://a", Headers: map[string]string{"A": secret + "\x00"}},
	} {
		if _, err := New(map[string]Config{"s": cfg}); err == nil || strings.Contains(err.Error(), secret) {
			t.Errorf("%+v: %v", cfg, err)
		}
	}
}
