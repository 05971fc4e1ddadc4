//go:build unix

package cluster_test

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/cluster"
)

func TestURLsGetTheirDefaultsAndArePrintedWithoutSecrets(t *testing.T) {
	for list, want := range map[string]string{
		"host":                "nats://host:9730",
		" TLS://a:1 , [::1],": "tls://a:1,nats://[::1]:9730",
		"tls://user:hunter2@a,nats://hunter2@b:5": "tls://(hidden)@a:9730,tls://(hidden)@b:5",
		"nats://user:hunter2@localhost":           "nats://(hidden)@localhost:9730",
		"tls://user:hunter2/3@a":                  "(hidden)",
		"nats://hunter2,b,c@a":                    "(hidden)",
		"https://user:hunter2@a":                  "(hidden)",
	} {
		err := cluster.CheckURL(list)
		if got := cluster.HideSecrets(list); got != want || (err != nil) != (want == "(hidden)") || err != nil && strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: %q, %v; want %q", list, got, err, want)
		}
	}
}

func TestAPasswordMayHoldAnyCharacterAndAWrongOneIsNotRepeated(t *testing.T) {
	const password = "a,b@c/d:e %f#?"
	r := newRig(t, `authorization { user: game, password: "`+password+`" }`)
	connect := func(password string) error {
		url, err := cluster.WithPassword("nats://game@"+r.Address, password)
		if err != nil {
			t.Fatal(err)
		}
		n, err := cluster.Connect(cluster.Config{URL: url, Log: slog.New(slog.DiscardHandler)})
		if err == nil {
			n.Close()
		}
		return err
	}
	if err := connect(password); err != nil {
		t.Error(err)
	}
	if err := connect("hunter2"); err == nil || strings.Contains(err.Error(), "hunter2") || !strings.Contains(err.Error(), "--nats-password-file") {
		t.Errorf("with a wrong password: %v", err)
	}
	r.Kill()
	if err := connect("hunter2"); err == nil || strings.Contains(err.Error(), "hunter2") || !strings.Contains(err.Error(), "is nats-server running") {
		t.Errorf("without NATS: %v", err)
	}
}
