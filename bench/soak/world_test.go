//go:build linux

package soak_test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "github.com/go-sql-driver/mysql"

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

	dir, database, adminToken string
	admin                     *admin.Client
}

func startWorld(t *testing.T, p plan, split bool) *world {
	w := &world{dir: t.TempDir(), database: testdb.MariaDB(t)}
	must(t, os.CopyFS(w.dir, scripts.World()))
	flags := []string{"--world", w.dir, "--speed", fmt.Sprint(p.speed)}
	room := []string{"--max-players", "5000"} // or a low limit of open files would be warned of
	if split {
		cluster := proctest.NewCluster(t, w.database)
		w.processes = []process{{cluster.Manager(flags...), "manager"}}
		for _, name := range []string{"gateway-1", "gateway-2"} {
			gateway := cluster.Gateway(room...)
			w.processes, w.gateways = append(w.processes, process{gateway, name}), append(w.gateways, gateway)
		}
	} else {
		serve := proctest.Serve(t, slices.Concat(flags, room, []string{"--database", w.database})...)
		w.processes, w.gateways = []process{{serve, "serve"}}, []*proctest.Server{serve}
	}
	var err error
	w.adminToken, err = admin.ReadToken(w.processes[0].Data)
	must(t, err)
	w.admin, err = admin.NewClient(w.processes[0].Admin, w.processes[0].Data)
	must(t, err)
	return w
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

// startGold is what the sample world gives a new character.
const startGold = 50

// checkGold reads from the database that each pair of traders has what it began with.
func (w *world) checkGold(t *testing.T) {
	u, err := url.Parse(w.database)
	must(t, err)
	db, err := sql.Open("mysql", fmt.Sprintf("%s@tcp(%s)%s", u.User, u.Host, u.Path))
	must(t, err)
	defer db.Close()
	rows, err := db.Query(`SELECT SUBSTRING_INDEX(c.name, '-', 2) AS pair, SUM(CAST(v.value AS SIGNED))
		FROM ss_characters c LEFT JOIN ss_character_values v ON v.character_id = c.id AND v.name = 'gold'
		WHERE c.name LIKE ? GROUP BY pair`, traders+"%")
	must(t, err)
	defer rows.Close()
	pairs := 0
	for ; rows.Next(); pairs++ {
		var pair string
		var gold int
		if must(t, rows.Scan(&pair, &gold)); gold != 2*startGold {
			t.Errorf("the pair %s has %d gold, and began with %d", pair, gold, 2*startGold)
		}
	}
	if must(t, rows.Err()); pairs == 0 {
		t.Error("the database holds no traders")
	}
	t.Logf("checked the gold of %d pairs of traders", pairs)
}
