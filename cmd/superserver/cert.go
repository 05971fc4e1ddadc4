package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/superserver/superserver/certs"
)

type certCommand struct {
	Dir   string   `default:"certs" help:"The folder for the CA and the certificate. A CA that is there already is kept."`
	Names []string `arg:"" help:"The host names and addresses by which players reach the login."`
}

func (c *certCommand) Run() error {
	pair, err := certs.Development(c.Dir, c.Names...)
	if err != nil {
		return err
	}
	in := func(name string) string { return filepath.Join(c.Dir, name) }
	fmt.Printf(`The certificate for %s and loopback is valid until %s.
  tls_cert     %s
  tls_key      %s
  for players  %s
  keep secret  %s
To renew it, run this command again in its last 30 days.
`, strings.Join(c.Names, ", "), pair.Expiry().Format(time.DateOnly), in("server.pem"), in("server-key.pem"), in("ca.pem"), in("ca-key.pem"))
	return nil
}
