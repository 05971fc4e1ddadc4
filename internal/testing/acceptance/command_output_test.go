//go:build unix

package acceptance_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testdb"
)

const logDrops = `superserver_drops_total{reason="log"}`

func chattyWorld(t *testing.T) string {
	return proctest.World(t, map[string]string{
		"rules.lua": `event "chat" { run = function() for i = 1, 10 do log("line", i) end end }`,
	})
}

// fullPipe returns a pipe that takes nothing more until it is read.
func fullPipe(t *testing.T) (r, w *os.File) {
	r, w, err := os.Pipe()
	noError(t, err)
	t.Cleanup(func() { r.Close(); w.Close() })
	for written := 0; written == 0; {
		noError(t, w.SetWriteDeadline(time.Now().Add(100*time.Millisecond)))
		if written, err = w.Write(make([]byte, 4<<20)); !errors.Is(err, os.ErrDeadlineExceeded) {
			t.Fatalf("filling the pipe: %v", err)
		}
	}
	return r, w
}

func withBadReaders(t *testing.T, test func(t *testing.T, output *os.File)) {
	t.Parallel()
	for _, reader := range []string{"stuck", "gone"} {
		t.Run(reader, func(t *testing.T) {
			t.Parallel()
			r, w := fullPipe(t)
			if reader == "gone" {
				r.Close()
			}
			test(t, w)
		})
	}
}

func TestAServerPlaysAndStopsThoughNobodyReadsItsOutput(t *testing.T) {
	withBadReaders(t, func(t *testing.T, output *os.File) {
		s := proctest.NewServer(t, "--world", chattyWorld(t))
		s.Output = output
		s.Start()
		servertest.Join(t, s.ClientConfig("ana")).Do("chat", nil)
		s.Stop()
	})
}

func TestAClusterPlaysAndStopsThoughNobodyReadsItsOutput(t *testing.T) {
	withBadReaders(t, func(t *testing.T, output *os.File) {
		c := proctest.NewCluster(t, testdb.SQLite(t))
		manager, gateway := c.NewServer("manager", "--world", chattyWorld(t)), c.NewServer("gateway")
		manager.Output, gateway.Output = output, output
		manager.Start()
		gateway.Start()
		servertest.Eventually(t, "the gateway is ready", func() bool { return gateway.Metric("superserver_ready") == 1 })
		servertest.Join(t, gateway.ClientConfig("ana")).Do("chat", nil)
		gateway.Stop()
		manager.Stop()
	})
}

func TestAFailedStartEndsThoughNobodyReadsItsOutput(t *testing.T) {
	withBadReaders(t, func(t *testing.T, output *os.File) {
		for args, status := range map[string]int{"serve --world lost": 1, "serve --world lost --log-format json": 1, "gateway --slip": 2} {
			if got := (proctest.Command{Args: strings.Fields(args), Output: output}).Run(t).Status; got != status {
				t.Errorf("%s ended with %d", args, got)
			}
		}
	})
}

func TestANewReaderIsToldHowManyLinesWereDropped(t *testing.T) {
	t.Parallel()
	fifo := filepath.Join(t.TempDir(), "log")
	noError(t, syscall.Mkfifo(fifo, 0o600))
	open := func(flag int) *os.File {
		f, err := os.OpenFile(fifo, flag, 0)
		noError(t, err)
		t.Cleanup(func() { f.Close() })
		return f
	}
	first := open(os.O_RDONLY | syscall.O_NONBLOCK)
	s := proctest.NewServer(t, "--world", chattyWorld(t), "--log-format", "json")
	s.Output = open(os.O_WRONLY)
	s.Start()
	ana := servertest.Join(t, s.ClientConfig("ana"))
	first.Close()
	ana.Do("chat", nil)
	servertest.Eventually(t, "the lines are counted", func() bool { return s.Metric(logDrops) >= 10 })

	second := open(os.O_RDONLY)
	s.Stop()
	s.Output.Close()
	log, err := io.ReadAll(second)
	noError(t, err)
	mentions(t, string(log), `some lines were dropped","dropped":`, `"msg":"stopped"`)
}

func TestLinesThatWaitedForTheReaderAreNotLost(t *testing.T) {
	t.Parallel()
	r, w := fullPipe(t)
	s := proctest.NewServer(t, "--world", chattyWorld(t))
	s.Output = w
	s.Start()
	w.Close()
	ana := servertest.Join(t, s.ClientConfig("ana"))
	for range 20 {
		ana.Do("chat", nil)
	}
	s.Signal(syscall.SIGTERM)
	read, err := io.ReadAll(r)
	noError(t, err)
	log := strings.TrimLeft(string(read), "\x00")
	if mentions(t, log, "SuperServer is running.", "msg=stopped"); strings.Count(log, "msg=script") != 200 {
		t.Errorf("lines are missing from:\n%s", log)
	}
}

func TestAShortCommandEndsQuietlyWithItsReader(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	succeeds(t, proctest.Command{Args: []string{"migrate"}, Dir: dir})
	r, w := fullPipe(t)
	r.Close()
	if status := (proctest.Command{Args: []string{"account", "list"}, Dir: dir, Output: w}).Run(t).Status; status != -1 {
		t.Errorf("it ended with %d, and not by SIGPIPE", status)
	}
}
