package bench

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/superserver/superserver/certs"
	"github.com/superserver/superserver/internal/admin"
	"github.com/superserver/superserver/internal/load"
	"github.com/superserver/superserver/internal/login"
)

// target is the server under load.
type target struct {
	cfg   *Config
	http  *http.Client
	child *load.Child // nil for a server that was given
	dir   string
}

func openTarget(cfg *Config) (_ *target, err error) {
	t := &target{cfg: cfg}
	defer func() {
		if err != nil {
			_ = t.close() // the first error says more
		}
	}()
	if cfg.Server == "" {
		if err := t.start(); err != nil {
			return nil, err
		}
	}
	trust := &tls.Config{}
	if cfg.CAFile != "" {
		if trust.RootCAs, err = certs.Pool(cfg.CAFile); err != nil {
			return nil, err
		}
	}
	t.http = &http.Client{Transport: &http.Transport{TLSClientConfig: trust, MaxIdleConnsPerHost: joiners}, Timeout: 30 * time.Second}
	return t, nil
}

func (t *target) start() (err error) {
	if t.dir, err = os.MkdirTemp("", "superserver-bench"); err != nil {
		return err
	}
	world, data := filepath.Join(t.dir, "world"), filepath.Join(t.dir, "data")
	if err := os.CopyFS(world, World()); err != nil {
		return err
	}
	const free = "127.0.0.1:0"
	cmd := exec.Command(t.cfg.Executable, "serve", "--data", data, "--world", world, "--login", free, "--events", free, "--feed", free, "--admin", free)
	// The user's settings are for their real server, whose database this must not touch.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "SUPERSERVER_") })
	cmd.Env = append(cmd.Env, "SUPERSERVER_DATABASE="+t.cfg.Database, "SUPERSERVER_EVENT_RATE=1000")
	if t.child, err = load.Start(cmd, t.cfg.Pin, "To join"); err != nil {
		return err
	}
	for _, line := range t.child.Output {
		if words := strings.Fields(line); len(words) == 2 && words[0] == "login" {
			t.cfg.Server = words[1]
		} else if len(words) == 2 && words[0] == "admin" {
			t.cfg.Admin = words[1]
		}
	}
	t.cfg.CAFile = filepath.Join(data, "ca.pem")
	t.cfg.AdminToken, err = admin.ReadToken(data)
	return err
}

func (t *target) close() (err error) {
	if t.http != nil {
		t.http.CloseIdleConnections()
	}
	if t.child != nil {
		err = t.child.Stop()
	}
	if t.dir != "" {
		os.RemoveAll(t.dir)
	}
	return err
}

// call makes a request, again for as long as the server asks for patience.
func (t *target) call(ctx context.Context, method, url string, body any) ([]byte, error) {
	encoded, err := json.Marshal(body)
	for err == nil {
		var request *http.Request
		if request, err = http.NewRequestWithContext(ctx, method, url, bytes.NewReader(encoded)); err != nil {
			break
		}
		if strings.HasPrefix(url, t.cfg.Admin+"/") {
			request.Header.Set("Authorization", "Bearer "+t.cfg.AdminToken)
		}
		var response *http.Response
		if response, err = t.http.Do(request); err != nil {
			break
		}
		reply, err := io.ReadAll(io.LimitReader(response.Body, 16<<20))
		response.Body.Close()
		var failure login.Failure
		switch {
		case err != nil || response.StatusCode == http.StatusOK:
			return reply, err
		case json.Unmarshal(reply, &failure) != nil || failure.Code != login.Busy:
			return nil, fmt.Errorf("%s answered %s: %s", url, response.Status, failure.Message)
		}
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
		}
	}
	return nil, err
}

func (t *target) post(ctx context.Context, url string, body, reply any) error {
	answer, err := t.call(ctx, http.MethodPost, url, body)
	if err != nil {
		return err
	}
	return json.Unmarshal(answer, reply)
}

// logIn gets a player's token from the admin port, which costs no password hash, and uses it.
func (t *target) logIn(ctx context.Context, player int) (reply login.Reply, err error) {
	var grant login.Request
	who := map[string]string{"identity": fmt.Sprint("bench:", player), "name": fmt.Sprint("bench-", player)}
	if err = t.post(ctx, t.cfg.Admin+"/v1/tokens", who, &grant); err == nil {
		err = t.post(ctx, t.cfg.Server+login.LoginPath, login.Request{Token: grant.Token, Protocol: login.Protocol}, &reply)
	}
	return reply, err
}

// metrics is the server's /metrics at one time, by series.
type metrics struct {
	at     time.Time
	values map[string]float64
}

func (t *target) metrics(ctx context.Context) (metrics, error) {
	text, err := t.call(ctx, http.MethodGet, t.cfg.Admin+"/metrics", nil)
	if err != nil {
		return metrics{}, fmt.Errorf("cannot read the server's metrics (%w): check --admin", err)
	}
	m := metrics{time.Now(), map[string]float64{}}
	for lines := bufio.NewScanner(bytes.NewReader(text)); lines.Scan(); {
		series, number, _ := strings.Cut(lines.Text(), " ")
		if value, err := strconv.ParseFloat(number, 64); err == nil {
			m.values[series] = value
		}
	}
	return m, nil
}

// usage asks the system where it can, since that costs the server nothing.
func (t *target) usage(ctx context.Context) (load.Usage, error) {
	if t.child != nil {
		if usage, err := t.child.Usage(); err == nil {
			return usage, nil
		}
	}
	m, err := t.metrics(ctx)
	return load.Usage{
		CPU: time.Duration(m.values["process_cpu_seconds_total"] * float64(time.Second)),
		RSS: int(m.values["process_resident_memory_bytes"]),
	}, err
}
