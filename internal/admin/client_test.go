package admin_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/admin"
)

func TestTheClientSaysWhatBecameOfARequest(t *testing.T) {
	t.Parallel()
	port := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/v1/accounts/export" {
			panic(http.ErrAbortHandler)
		}
		_, _ = w.Write([]byte(`"` + strings.Repeat("x", 64<<20) + `"`))
	}))
	defer port.Close()
	data := t.TempDir()
	if err := os.WriteFile(admin.TokenFile(data), []byte("a-token-of-enough-characters"), 0o600); err != nil {
		t.Fatal(err)
	}
	c, add := must(admin.NewClient(port.URL, data)), admin.Edit{UID: 1, Key: "gold", Add: new(5.0)}
	says := func(want string) func(any, error) {
		return func(_ any, err error) {
			t.Helper()
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
	says("over 64 MiB")(c.Export(t.Context(), admin.Who{UID: 1}))
	says("may have been carried out")(c.Edit(t.Context(), add))
	says("is the server running")(c.Status(t.Context()))
	port.Close()
	says("is the server running")(c.Edit(t.Context(), add))
}
