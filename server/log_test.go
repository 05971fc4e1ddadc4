package server_test

import (
	"fmt"
	"io"
	"log/slog"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/oversee/logqueue"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/server"
)

func TestNoZoneWaitsForAnEmbeddersLogger(t *testing.T) {
	files := map[string]string{"rules.lua": `event "chat" { run = function() log("hello") end }`}
	for i := range logqueue.MaxLines {
		files[fmt.Sprint(i, ".lua.txt")] = "" // each is a warning
	}
	r, w := io.Pipe()
	defer r.Close()
	s := servertest.Start(t, server.Config{World: servertest.World(files), Log: slog.New(slog.NewTextHandler(w, nil))})
	s.Join("ana").Do("chat", nil)
	if dropped := s.Metric(`superserver_drops_total{reason="log"}`); dropped == 0 {
		t.Error("no line was counted as dropped")
	}

	read := make(chan []byte)
	go func() {
		log, _ := io.ReadAll(r)
		read <- log
	}()
	s.Stop()
	w.Close()
	if log := string(<-read); strings.Count(log, ".lua.txt") != logqueue.MaxLines || !strings.Contains(log, "some lines were dropped") {
		t.Errorf("the log has %d lines, and ends with %s", strings.Count(log, "\n"), log[max(len(log)-500, 0):])
	}
}
