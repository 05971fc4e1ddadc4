package server

import (
	"crypto/x509"
	"errors"
	"log/slog"
	"net"
	"path/filepath"
	"strings"
	"testing"

	"github.com/superserver/superserver/certs"
)

func TestItsOwnCertificateNamesTheMachineOrTheLogSaysWhyNot(t *testing.T) {
	// The starts share a data folder, so each finds the certificate of the one before.
	data, refused := t.TempDir(), errors.New("the look-up was refused")
	var firstCA *x509.CertPool
	for _, start := range []struct {
		host                string
		hostErr, addressErr error
		named, lacked       string
		logged              []string
	}{
		{host: "game1", addressErr: refused, named: "game1", lacked: "10.0.0.1", logged: []string{"AF_NETLINK", refused.Error()}},
		{host: "game1", named: "game1 10.0.0.1 fd00::1"},
		{hostErr: refused, named: "10.0.0.1", lacked: "game1", logged: []string{"machine's name", refused.Error()}},
		{host: "ana's pc", named: "10.0.0.1", logged: []string{"machine's name", "ana's pc"}},
	} {
		var log strings.Builder
		cfg := &Config{Login: ":9733", Log: slog.New(slog.NewTextHandler(&log, nil))}
		hostname := func() (string, error) { return start.host, start.hostErr }
		addresses := func() ([]net.Addr, error) {
			if start.addressErr != nil {
				return nil, start.addressErr
			}
			return []net.Addr{&net.IPNet{IP: net.ParseIP("10.0.0.1")}, &net.IPNet{IP: net.ParseIP("fd00::1")}}, nil
		}
		pair, err := certs.Development(data, certificateNames(cfg, &net.TCPAddr{IP: net.IPv6unspecified, Port: 9733}, hostname, addresses)...)
		if err == nil && firstCA == nil {
			firstCA, err = certs.Pool(filepath.Join(data, "ca.pem"))
		}
		if err != nil {
			t.Fatal(err)
		}
		served, _ := pair.TLSConfig().GetCertificate(nil)
		for name := range strings.FieldsSeq(start.named + " " + start.lacked) {
			if _, err := served.Leaf.Verify(x509.VerifyOptions{Roots: firstCA, DNSName: name}); (err != nil) != (name == start.lacked) {
				t.Errorf("%+v: as %s: %v", start, name, err)
			}
		}
		for _, text := range start.logged {
			if !strings.Contains(log.String(), text) {
				t.Errorf("%+v: the log lacks %q: %s", start, text, &log)
			}
		}
		if start.logged == nil && log.Len() > 0 {
			t.Errorf("%+v: it logged %s", start, &log)
		}
	}
}
