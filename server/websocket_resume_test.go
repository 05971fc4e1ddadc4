package server_test

import (
	"fmt"
	"testing"

	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/wstest"
	"github.com/superserver/superserver/server"
)

func TestEachEventRunsOnceThroughRandomCutsOfAWebSocket(t *testing.T) {
	s := servertest.Start(t, server.Config{World: servertest.World(map[string]string{"tally.lua": wstest.Script}), EventRate: 10_000})
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			wstest.PlayThroughCuts(t, wstest.Target{URL: s.URL(), CAFile: s.CAFile()}, fmt.Sprint("ana", seed), seed, 7)
		})
	}
}
