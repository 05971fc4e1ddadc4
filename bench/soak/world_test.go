//go:build linux

package soak_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/admin"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/testdb"
	"github.com/superserver/superserver/scripts"
)

// process is one of a world's, under its name in the report.
type process struct {
	*proctest.Server
	name string
}

// world is the sample world on MariaDB, as real processes.
type world struct {
	processes []process // the manager, or serve, comes first
	gateways  []*proctest.Server

	dir, adminToken string
	admin           *admin.Client
	stored          stored
}

func startWorld(t *testing.T, p plan, split bool) *world {
	database := testdb.MariaDB(t)
	w := &world{dir: t.TempDir(), stored: openStored(t, database)}
	must(t, os.CopyFS(w.dir, scripts.World()))
	// A lot's hour and an empty crypt's minute are shortened, so that both end during the run.
	w.edit(t, "rules/auction.lua", "SECONDS_ON_SALE = 3600", fmt.Sprint("SECONDS_ON_SALE = ", p.lapse))
	w.edit(t, "zones/crypt.tmx", `<property name="ss_instance"`, fmt.Sprintf(`<property name="ss_linger" type="int" value="%d"/><property name="ss_instance"`, p.lapse))
	flags := []string{"--world", w.dir, "--speed", fmt.Sprint(p.speed)}
	// Without --max-players, a low limit of open files would be warned of.
	logins := []string{"--guests", "--max-characters", "2", "--max-players", "5000"}
	if split {
		cluster := proctest.NewCluster(t, database)
		w.processes = []process{{cluster.Manager(flags...), "manager"}}
		for _, name := range []string{"gateway-1", "gateway-2"} {
			gateway := cluster.Gateway(logins...)
			w.processes, w.gateways = append(w.processes, process{gateway, name}), append(w.gateways, gateway)
		}
	} else {
		serve := proctest.Serve(t, slices.Concat(flags, logins, []string{"--database", database})...)
		w.processes, w.gateways = []process{{serve, "serve"}}, []*proctest.Server{serve}
	}
	var err error
	w.adminToken, err = admin.ReadToken(w.processes[0].Data)
	must(t, err)
	w.admin, err = admin.NewClient(w.processes[0].Admin, w.processes[0].Data)
	must(t, err)
	return w
}

// edit replaces a text in one of the world's files.
func (w *world) edit(t *testing.T, file, old, replacement string) {
	path := filepath.Join(w.dir, file)
	text, err := os.ReadFile(path)
	if must(t, err); !strings.Contains(string(text), old) {
		t.Fatalf("the sample's %s no longer has %s", file, old)
	}
	must(t, os.WriteFile(path, []byte(strings.Replace(string(text), old, replacement, 1)), 0o600))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (w *world) clientConfig(token string) client.Config {
	cfg := w.gateways[0].TokenConfig(token)
	for _, other := range w.gateways[1:] {
		cfg.Server += "," + other.URL()
	}
	return cfg
}

// ask calls an admin port, and leaves no connection open there.
func (w *world) ask(s *proctest.Server, method, path, body string) (*http.Response, error) {
	request, err := http.NewRequest(method, "http://"+s.Admin+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Close = true
	request.Header.Set("Authorization", "Bearer "+w.adminToken)
	response, err := http.DefaultClient.Do(request)
	if err == nil && response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, fmt.Errorf("%s answered %s", path, response.Status)
	}
	return response, err
}

func (w *world) token(name string) (string, error) {
	response, err := w.ask(w.gateways[0], http.MethodPost, "/v1/tokens", fmt.Sprintf(`{"identity":"soak:%s","name":%[1]q}`, name))
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var grant struct{ Token string }
	err = json.NewDecoder(response.Body).Decode(&grant)
	return grant.Token, err
}

// reload changes a script, and has the world read them all again.
func (w *world) reload(t *testing.T, edition int) error {
	script := fmt.Sprintf("event \"edition_%d\" { run = function() end }\n", edition)
	if err := os.WriteFile(filepath.Join(w.dir, "rules", "edition.lua"), []byte(script), 0o600); err != nil {
		return err
	}
	_, err := w.admin.Reload(t.Context())
	return err
}

// stop ends the gateways first, as an operator would.
func (w *world) stop() {
	for i := len(w.processes) - 1; i >= 0; i-- {
		w.processes[i].Stop()
	}
}
