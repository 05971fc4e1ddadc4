package server_test

import (
	"strings"
	"testing"

	"github.com/superserver/superserver/server"
)

func TestARoleWithoutWhatItNeedsIsRefusedWithTheWayOut(t *testing.T) {
	for want, cfg := range map[string]server.Config{
		"give --nats URL":            {Role: server.RoleGateway, Database: "sqlite:shared.db"},
		"share one database":         {Role: server.RoleManager, NATS: "nats://127.0.0.1:9730"},
		"a whole server uses no":     {NATS: "nats://127.0.0.1:9730"},
		`"Gateway" is no role`:       {Role: "Gateway"},
		"is not a list of NATS URLs": {Role: server.RoleGateway, NATS: "http://user:hunter2@127.0.0.1"},
		"between 10s and 10m":        {SessionTimeout: 10},
	} {
		cfg.Data = t.TempDir()
		if _, err := server.New(t.Context(), cfg); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}
