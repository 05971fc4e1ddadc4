package bench

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/superserver/superserver/certs"
	"github.com/superserver/superserver/internal/bench/load"
	"github.com/superserver/superserver/internal/protocol/login"
)

// The roles of a target's processes.
const (
	roleServe   = "serve"
	roleManager = "manager"
	roleGateway = "gateway"
	roleNATS    = "nats-server"
)

const callTimeout = 30 * time.Second

// process is one of a target's. NATS has neither URL, and a manager no login.
type process struct {
	role         string
	login, admin string
	child        *load.Child // nil for a server that was given
}

// target is the server under load: one process, or the split.
type target struct {
	cfg       Config
	http      *http.Client
	trust     *tls.Config
	processes []*process // in the order of their starting
	world     *process   // the one that runs the zones
	doors     []*process // those that take logins
	dir       string
}

// openTarget starts a manager and so many gateways, or with none a whole server.
func openTarget(ctx context.Context, cfg Config, gateways int) (_ *target, err error) {
	t := &target{cfg: cfg}
	defer func() {
		if err != nil {
			_ = t.close() // the first error says more
		}
	}()
	if cfg.Server != "" {
		t.world = &process{role: roleServe, login: cfg.Server, admin: cfg.Admin}
		t.processes, t.doors = []*process{t.world}, []*process{t.world}
	} else if err := t.start(ctx, gateways); err != nil {
		return nil, err
	}
	t.trust = &tls.Config{}
	if t.cfg.CAFile != "" {
		if t.trust.RootCAs, err = certs.Pool(t.cfg.CAFile); err != nil {
			return nil, err
		}
	}
	t.http = &http.Client{Transport: &http.Transport{TLSClientConfig: t.trust, MaxIdleConnsPerHost: joiners}, Timeout: callTimeout}
	return t, nil
}

func (t *target) close() (err error) {
	if t.http != nil {
		t.http.CloseIdleConnections()
	}
	for _, p := range slices.Backward(t.processes) {
		if p.child != nil {
			err = cmp.Or(p.child.Stop(), err)
		}
	}
	if t.dir != "" {
		os.RemoveAll(t.dir)
	}
	return err
}

// call makes a request, again for as long as the server asks for patience.
func (t *target) call(ctx context.Context, p *process, method, url string, body any) ([]byte, error) {
	encoded, err := json.Marshal(body)
	for err == nil {
		var request *http.Request
		if request, err = http.NewRequestWithContext(ctx, method, url, bytes.NewReader(encoded)); err != nil {
			break
		}
		if strings.HasPrefix(url, p.admin+"/") {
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

func (t *target) post(ctx context.Context, p *process, url string, body, reply any) error {
	answer, err := t.call(ctx, p, http.MethodPost, url, body)
	if err != nil {
		return err
	}
	return json.Unmarshal(answer, reply)
}

// token gets a player's token from the admin port, which costs no password hash, and says where to use it.
func (t *target) token(ctx context.Context, player int) (door *process, _ login.Request, err error) {
	// Each group is spread over all gateways, as when clients pick one at random.
	door = t.doors[player%len(t.doors)]
	var grant login.Request
	who := map[string]string{"identity": fmt.Sprint("bench:", player), "name": fmt.Sprint("bench-", player)}
	err = t.post(ctx, door, door.admin+"/v1/tokens", who, &grant)
	return door, login.Request{Token: grant.Token, Protocol: login.Protocol}, err
}

func (t *target) logIn(ctx context.Context, player int) (reply login.Reply, err error) {
	door, request, err := t.token(ctx, player)
	if err == nil {
		err = t.post(ctx, door, door.login+login.LoginPath, request, &reply)
	}
	return reply, err
}

// metrics is a process's /metrics at one time, by series.
type metrics struct {
	at     time.Time
	values map[string]float64
}

func (t *target) metrics(ctx context.Context, p *process) (metrics, error) {
	text, err := t.call(ctx, p, http.MethodGet, p.admin+"/metrics", nil)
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

// usage is what the processes of each role have used together.
type usage map[string]load.Usage

func (u usage) total() (sum load.Usage) {
	for _, role := range u {
		sum = sum.Plus(role)
	}
	return sum
}

func (t *target) usage(ctx context.Context) (usage, error) {
	byRole := usage{}
	for _, p := range t.processes {
		used, err := t.usageOf(ctx, p)
		if err != nil {
			return nil, err
		}
		byRole[p.role] = byRole[p.role].Plus(used)
	}
	return byRole, nil
}

// usageOf asks the system where it can, since that costs the server nothing.
// Elsewhere NATS counts as 0.
func (t *target) usageOf(ctx context.Context, p *process) (load.Usage, error) {
	if p.child != nil {
		if used, err := p.child.Usage(); err == nil || p.admin == "" {
			return used, nil
		}
	}
	m, err := t.metrics(ctx, p)
	return load.Usage{
		CPU: time.Duration(m.values["process_cpu_seconds_total"] * float64(time.Second)),
		RSS: int(m.values["process_resident_memory_bytes"]),
	}, err
}
