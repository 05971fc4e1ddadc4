package bench

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/superserver/superserver/internal/admin"
	"github.com/superserver/superserver/internal/bench/load"
)

const freePort = "127.0.0.1:0"

// start runs a whole server, or else NATS, a manager and so many gateways. All
// listen on loopback, and keep their files in one temporary folder.
func (t *target) start(ctx context.Context, gateways int) (err error) {
	if t.dir, err = os.MkdirTemp("", "superserver-bench"); err != nil {
		return err
	}
	if err := WriteWorld(t.path("world"), t.cfg.Scenario); err != nil {
		return err
	}
	if gateways == 0 {
		t.world, err = t.startRole(ctx, roleServe)
	} else {
		err = t.startSplit(ctx, gateways)
	}
	if err != nil {
		return err
	}
	t.cfg.CAFile = filepath.Join(t.path("data"), "ca.pem")
	t.cfg.AdminToken, err = admin.ReadToken(t.path("data"))
	return err
}

func (t *target) path(name string) string { return filepath.Join(t.dir, name) }

func findNATS() (string, error) {
	program, err := exec.LookPath(roleNATS)
	if err != nil {
		return "", errors.New("--gateways needs nats-server, which is not on the PATH: install it (Debian's package nats-server puts it in /usr/sbin), and add its folder")
	}
	return program, nil
}

func (t *target) startSplit(ctx context.Context, gateways int) error {
	program, err := findNATS()
	if err != nil {
		return err
	}
	nats, err := t.launch(roleNATS, exec.Command(program, "--addr", "127.0.0.1", "--port", "-1")) // any free one
	if err != nil {
		return err
	}
	address, err := nats.child.Await(ctx, "Listening for client connections on ")
	if err != nil {
		return err
	}
	t.cfg.Database = cmp.Or(t.cfg.Database, "sqlite:"+t.path("shared.db"))
	if t.world, err = t.startRole(ctx, roleManager, "--nats", "nats://"+address); err != nil {
		return err
	}
	if _, err := t.world.child.Await(ctx, "running the world"); err != nil {
		return err
	}
	for range gateways {
		gateway, err := t.startRole(ctx, roleGateway, "--nats", "nats://"+address)
		if err == nil {
			_, err = gateway.child.Await(ctx, "joined the manager")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// startRole starts this program, and learns its ports from its banner.
func (t *target) startRole(ctx context.Context, role string, flags ...string) (*process, error) {
	args := append([]string{role, "--data", t.path("data"), "--admin", freePort, "--stop-warning", "0s"}, flags...)
	if role != roleGateway {
		args = append(args, "--world", t.path("world"))
	}
	if role != roleManager {
		args = append(args, "--login", freePort, "--events", freePort, "--feed", freePort, "--event-rate", "1000")
	}
	cmd := exec.Command(t.cfg.Executable, args...)
	// The user's settings are for their real server, whose database this must not touch.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "SUPERSERVER_") })
	cmd.Env = append(cmd.Env, "SUPERSERVER_DATABASE="+t.cfg.Database) // a password stays out of the list of processes
	p, err := t.launch(role, cmd)
	if err == nil {
		p.admin, err = p.child.Await(ctx, "\n  admin ")
	}
	if err == nil && role != roleManager {
		p.login, err = p.child.Await(ctx, "\n  login ")
		t.doors = append(t.doors, p)
	}
	return p, err
}

// launch starts a process that close will stop.
func (t *target) launch(role string, cmd *exec.Cmd) (*process, error) {
	child, err := load.Start("bench's "+role, cmd, t.cfg.Pin)
	if err != nil {
		return nil, err
	}
	p := &process{role: role, child: child}
	t.processes = append(t.processes, p)
	return p, nil
}
