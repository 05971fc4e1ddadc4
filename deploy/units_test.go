// Package deploy holds the Debian package's files, and the tests that keep its units alike.
package deploy

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	// model is the unit that the others are compared with.
	model = "systemd/superserver.service"
	// sandboxHeading opens the sandbox, which runs to the end of a file.
	sandboxHeading = "# The sandbox,"
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// settings returns the values of each key, in order.
func settings(text string) map[string][]string {
	values := map[string][]string{}
	for line := range strings.Lines(text) {
		if key, value, ok := strings.Cut(strings.TrimSpace(line), "="); ok && !strings.HasPrefix(key, "#") {
			values[key] = append(values[key], value)
		}
	}
	return values
}

func sandbox(t *testing.T, path string) map[string][]string {
	t.Helper()
	_, text, found := strings.Cut(read(t, path), sandboxHeading)
	if !found {
		t.Fatalf("%s has no line that starts with %q", path, sandboxHeading)
	}
	return settings(text)
}

func services(t *testing.T) []string {
	t.Helper()
	paths, err := filepath.Glob("systemd/*.service")
	if err != nil || len(paths) < 2 {
		t.Fatalf("the services are %v: %v", paths, err)
	}
	return paths
}

func compare(t *testing.T, path string, got, want map[string][]string, except ...string) {
	t.Helper()
	both := maps.Clone(got)
	maps.Copy(both, want)
	for key := range both {
		if !slices.Contains(except, key) && !slices.Equal(got[key], want[key]) {
			t.Errorf("%s is %q in %s, and %q in %s", key, got[key], path, want[key], model)
		}
	}
}

func TestEveryServiceHasTheSameSandbox(t *testing.T) {
	want := sandbox(t, model)
	for _, path := range append(services(t), "systemd/nats-service.conf") {
		// systemd adds up the lines of some keys, so those above the heading count too.
		got, whole := sandbox(t, path), settings(read(t, path))
		for key := range got {
			got[key] = whole[key]
		}
		compare(t, path, got, want)
	}
}

func TestTheRolesDifferOnlyInWhatTheyRunAndWaitFor(t *testing.T) {
	for _, path := range services(t) {
		compare(t, path, settings(read(t, path)), settings(read(t, model)), "Description", "Requires", "After", "Also", "ExecStart", "ExecReload")
	}
}

func TestTheSandboxLetsTheServerListTheMachinesAddresses(t *testing.T) {
	families := sandbox(t, model)["RestrictAddressFamilies"]
	if len(families) != 1 || !slices.Contains(strings.Fields(families[0]), "AF_NETLINK") {
		t.Errorf("net.InterfaceAddrs needs AF_NETLINK, and the sandbox allows %q", families)
	}
}
