package conformance_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode"

	"github.com/superserver/superserver/internal/testing/servertest"
)

// maxLine is the most bytes in a line to or from a driver.
const maxLine = 4 << 20

// driver is the suite's end of the pipe to one SDK's driver. All scenarios share it.
type driver struct {
	name string
	cmd  *exec.Cmd

	writing sync.Mutex
	input   io.WriteCloser

	ended chan struct{} // closed with the driver's output
	err   error         // what was wrong with that output, once it has ended

	mu      sync.Mutex
	lastID  int
	waiting map[int]*call
	players map[string]*player
}

// call is a command, and in time its answer.
type call struct {
	player   *player
	what     string
	answered chan struct{}
	output
}

func startDriver(t *testing.T, name string, cmd *exec.Cmd) *driver {
	cmd.Stderr = os.Stderr
	input, err := cmd.StdinPipe()
	must(t, err)
	lines, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	d := &driver{name: name, cmd: cmd, input: input, ended: make(chan struct{}), waiting: map[int]*call{}, players: map[string]*player{}}
	go func() {
		d.err = d.read(lines)
		close(d.ended)
		_, _ = io.Copy(io.Discard, lines) // so that a driver which has gone wrong can still exit
	}()
	return d
}

func (d *driver) read(from io.Reader) error {
	lines := bufio.NewScanner(from)
	lines.Buffer(nil, maxLine)
	for lines.Scan() {
		var out output
		if err := errors.Join(json.Unmarshal(lines.Bytes(), &out), d.take(out, lines.Text())); err != nil {
			return fmt.Errorf("it wrote %.300q: %w", lines.Text(), err)
		}
	}
	return lines.Err()
}

func (d *driver) take(out output, line string) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if c := d.waiting[out.ID]; c != nil {
		delete(d.waiting, out.ID)
		c.player.trace("←", line)
		c.output = out
		close(c.answered)
	} else if p := d.players[out.Client]; p != nil && out.ID == 0 {
		p.trace("←", line)
		p.add(out.Happening)
	} else {
		return errors.New("that is neither a command's first answer nor a client's happening")
	}
	return nil
}

// enrol gives a player the name of their client.
func (d *driver) enrol(p *player) {
	d.mu.Lock()
	defer d.mu.Unlock()
	p.client = "c" + strconv.Itoa(len(d.players)+1)
	d.players[p.client] = p
}

// send writes a command, and does not wait for its answer.
func (d *driver) send(p *player, what string, more fields) *call {
	c := &call{player: p, what: what, answered: make(chan struct{})}
	d.mu.Lock()
	d.lastID++
	d.waiting[d.lastID] = c
	command := fields{"id": d.lastID, "client": p.client, "do": what}
	d.mu.Unlock()
	maps.Copy(command, more)
	line := string(valueOf(command))
	p.trace("→", line)

	d.writing.Lock()
	defer d.writing.Unlock()
	_, _ = io.WriteString(d.input, line+"\n") // if the driver has gone, the wait for the answer says so
	return c
}

// stop ends the driver's input, at which it must exit without an error.
func (d *driver) stop() error {
	_ = d.input.Close()
	defer time.AfterFunc(servertest.Patience, func() { _ = d.cmd.Process.Kill() }).Stop()
	<-d.ended
	if err := errors.Join(d.err, d.cmd.Wait()); err != nil {
		return fmt.Errorf("the %s driver: %w", d.name, err)
	}
	return nil
}

// wait returns once there is an answer, of any kind.
func (c *call) wait() *call {
	t, d := c.player.t, c.player.driver
	t.Helper()
	select {
	case <-c.answered:
	case <-d.ended:
		t.Fatalf("the %s driver has stopped: %v", d.name, d.err)
	case <-time.After(2 * servertest.Patience): // a login's own timeout comes first
		t.Fatalf("%s: %s got no answer", c.player.name, c.what)
	}
	return c
}

// ok waits for an answer that is no error.
func (c *call) ok() *call {
	t := c.player.t
	t.Helper()
	if c.wait().Error != "" {
		t.Fatalf("%s: %s failed as %s: %s", c.player.name, c.what, c.Error, c.Message)
	}
	return c
}

// into waits for a result, and decodes it.
func (c *call) into(result any) {
	c.player.t.Helper()
	if c.ok().Result != nil {
		must(c.player.t, json.Unmarshal(c.Result, result))
	}
}

// verdict waits for the verdict of a send.
func (c *call) verdict() (h happening) {
	c.player.t.Helper()
	c.into(&h)
	h.Type = "verdict"
	return h
}

// accepted waits for the verdict of an event that must be accepted.
func (c *call) accepted() happening {
	c.player.t.Helper()
	v := c.verdict()
	if !v.Accepted {
		c.player.t.Fatalf("%s: %s was rejected: %v", c.player.name, c.what, v)
	}
	return v
}

// fails waits for an error of some kind. Its message must be one line, and hold some words.
func (c *call) fails(kind, words string) {
	t := c.player.t
	t.Helper()
	if c.wait(); c.Error != kind || c.Message == "" || !strings.Contains(c.Message, words) || strings.ContainsFunc(c.Message, unicode.IsControl) {
		t.Errorf("%s: %s gave the error %q with %q, want %q with one line that holds %q", c.player.name, c.what, c.Error, c.Message, kind, words)
	}
}
