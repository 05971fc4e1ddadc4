package main

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/superserver/superserver/client"
)

func TestAnUntrustedLocalServerNamesTheCAInThisFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	expect := func(c playCommand, named bool) {
		t.Helper()
		if err := c.explain(client.ErrUntrusted); strings.Contains(err.Error(), "--ca data/ca.pem") != named {
			t.Errorf("%+v: %v", c, err)
		}
	}
	expect(playCommand{Server: []string{"localhost"}}, false)
	if err := errors.Join(os.Mkdir("data", 0o700), os.WriteFile(localCA, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	for _, server := range []string{"https://localhost:9733", "127.0.0.1:9733", "https://[::1]:9733/", "::1"} {
		expect(playCommand{Server: []string{server}}, true)
	}
	expect(playCommand{Server: []string{"https://example.com"}}, false)
	expect(playCommand{Server: []string{"localhost"}, CA: "other.pem"}, false)
}
