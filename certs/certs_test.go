package certs_test

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/superserver/superserver/certs"
	"github.com/superserver/superserver/internal/testing/testtool"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func read(dir, name string) []byte { return must(os.ReadFile(filepath.Join(dir, name))) }

func write(t *testing.T, dir, name string, text []byte) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func development(t *testing.T, names ...string) (*certs.Pair, string) {
	dir := filepath.Join(t.TempDir(), "data")
	return must(certs.Development(dir, names...)), dir
}

func trusting(dir, host string) *tls.Config {
	return &tls.Config{RootCAs: must(certs.Pool(filepath.Join(dir, "ca.pem"))), ServerName: host}
}

func connect(server, client *tls.Config) error {
	a, b := net.Pipe()
	var wg sync.WaitGroup
	defer wg.Wait()
	defer b.Close()
	wg.Go(func() { _ = tls.Server(a, server).Handshake(); a.Close() })
	_ = b.SetDeadline(time.Now().Add(time.Minute))
	return tls.Client(b, client).Handshake()
}

func verify(p *certs.Pair, client *tls.Config) error {
	_, err := must(p.TLSConfig().GetCertificate(nil)).Leaf.Verify(x509.VerifyOptions{Roots: client.RootCAs, DNSName: client.ServerName})
	return err
}

func TestDevelopmentCoversLoopbackAndTheGivenNames(t *testing.T) {
	p, dir := development(t, "Game.Example.", "[2001:db8::1]", "bücher.example", "game_1", "*.shard.example")
	for _, host := range []string{"localhost", "127.0.0.1", "::1", "game.example", "2001:db8::1", "xn--bcher-kva.example", "game_1", "a.shard.example"} {
		if err := connect(p.TLSConfig(), trusting(dir, host)); err != nil {
			t.Errorf("%s: %v", host, err)
		}
	}
	if verify(p, trusting(dir, "other.example")) == nil {
		t.Error("a name that was not given is covered")
	}
	for _, key := range []string{"ca-key.pem", "server-key.pem"} {
		if mode := must(os.Stat(filepath.Join(dir, key))).Mode(); mode != 0o600 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %v", key, mode)
		}
	}
	for _, bad := range []string{"", "game.example:9733", "https://game.example", "a b"} {
		if _, err := certs.Development(dir, bad); err == nil {
			t.Errorf("%q was taken as a name", bad)
		}
	}
}

func TestOldClientsTrustEveryReissue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, dir := development(t, "a.example")
		client, ca, first := trusting(dir, "b.example"), read(dir, "ca.pem"), read(dir, "server.pem")
		must(certs.Development(dir, "A.example", "localhost"))
		if !bytes.Equal(first, read(dir, "server.pem")) {
			t.Error("the same names got a new certificate")
		}
		p := must(certs.Development(dir, "b.example"))
		for _, days := range []time.Duration{0, 340, 3290} {
			time.Sleep(days * 24 * time.Hour)
			if err := p.Reload(); err != nil || time.Until(p.Expiry()) < 300*24*time.Hour {
				t.Fatalf("after %d days: expiry %v, %v", days, p.Expiry(), err)
			}
			if err := verify(p, client); err != nil {
				t.Fatalf("after %d days: %v", days, err)
			}
			if kept := bytes.Equal(ca, read(dir, "ca.pem")); kept != (days < 3000) {
				t.Errorf("after %d days: ca.pem kept is %v", days, kept)
			}
		}
	})
}

func TestANewCAIsRSAAndAnEarlierECDSAOneIsKept(t *testing.T) {
	p, dir := development(t)
	leaf := func() *x509.Certificate { return must(p.TLSConfig().GetCertificate(nil)).Leaf }
	if leaf().SignatureAlgorithm != x509.SHA256WithRSA || leaf().PublicKeyAlgorithm != x509.ECDSA {
		t.Errorf("the CA signed with %v, and the server's key is %v", leaf().SignatureAlgorithm, leaf().PublicKeyAlgorithm)
	}

	key := read(dir, "server-key.pem")
	dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "ca-key.pem"), key, 0o600); err != nil {
		t.Fatal(err)
	}
	must(certs.Development(dir))
	client := trusting(dir, "new.example")
	p = must(certs.Development(dir, "new.example"))
	if err := connect(p.TLSConfig(), client); err != nil || leaf().SignatureAlgorithm != x509.ECDSAWithSHA256 || !bytes.Equal(key, read(dir, "ca-key.pem")) {
		t.Errorf("the earlier CA signed with %v: %v", leaf().SignatureAlgorithm, err)
	}
}

func TestServersThatStartTogetherShareOneCA(t *testing.T) {
	dir := t.TempDir()
	pairs := make([]*certs.Pair, 8)
	var wg sync.WaitGroup
	for i := range pairs {
		wg.Go(func() { pairs[i] = must(certs.Development(dir)) })
	}
	wg.Wait()
	for _, p := range pairs {
		if err := verify(p, trusting(dir, "localhost")); err != nil {
			t.Error(err)
		}
	}
}

func TestALostCAKeyIsReportedAndNotReplaced(t *testing.T) {
	_, dir := development(t)
	ca := read(dir, "ca.pem")
	_ = os.Remove(filepath.Join(dir, "ca-key.pem"))
	if _, err := certs.Development(dir); err == nil || !strings.Contains(err.Error(), "delete ca.pem") || !bytes.Equal(ca, read(dir, "ca.pem")) {
		t.Errorf("got %v", err)
	}
}

func TestReloadTakesOnlyAWholePair(t *testing.T) {
	_, old := development(t)
	_, renewed := development(t)
	p := must(certs.Load(filepath.Join(old, "server.pem"), filepath.Join(old, "server-key.pem")))
	config := p.TLSConfig()
	write(t, old, "server.pem", read(renewed, "server.pem"))
	if err := p.Reload(); err == nil || !strings.Contains(err.Error(), "stays in use") {
		t.Errorf("a mismatched pair gave %v", err)
	}
	if err := connect(config, trusting(old, "localhost")); err != nil {
		t.Fatal(err)
	}
	write(t, old, "server-key.pem", read(renewed, "server-key.pem"))
	if err := p.Reload(); err != nil {
		t.Fatal(err)
	}
	if err := connect(config, trusting(renewed, "localhost")); err != nil {
		t.Error(err)
	}
}

func TestFilesLoadHoweverTheyWereSavedAndJoined(t *testing.T) {
	_, dir := development(t)
	encodings := []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	}
	saved := func(as encoding.Encoding, name string) []byte {
		return must(as.NewEncoder().Bytes(bytes.ReplaceAll(read(dir, name), []byte("\n"), []byte("\r\n"))))
	}
	for _, first := range encodings {
		for _, second := range encodings {
			to := t.TempDir()
			write(t, to, "ca.pem", saved(first, "ca.pem"))
			chain := write(t, to, "chain", append(saved(first, "server.pem"), saved(second, "ca.pem")...))
			p := must(certs.Load(chain, write(t, to, "key", saved(second, "server-key.pem"))))
			if err := verify(p, trusting(to, "localhost")); err != nil || len(must(p.TLSConfig().GetCertificate(nil)).Certificate) != 2 {
				t.Errorf("%v, then %v: the chain is not whole, or %v", first, second, err)
			}
		}
	}
}

func TestBadFilesGetOneLineWithTheCause(t *testing.T) {
	_, dir := development(t)
	expired := t.TempDir()
	synctest.Test(t, func(*testing.T) { must(certs.Development(expired)) })
	cert, key := filepath.Join(dir, "server.pem"), filepath.Join(dir, "server-key.pem")
	for cause, files := range map[string][2]string{
		"cannot read the certificate": {filepath.Join(dir, "none"), key},
		"no key file is named":        {cert, ""},
		"no PEM certificate":          {key, cert},
		"without a byte-order mark":   {write(t, dir, "wide", []byte("-\x00-\x00")), key},
		"no PEM key":                  {cert, cert},
		"not a pair":                  {cert, filepath.Join(dir, "ca-key.pem")},
		"passphrase":                  {cert, write(t, dir, "locked", []byte("-----BEGIN ENCRYPTED PRIVATE KEY-----\n"))},
		"cut short":                   {write(t, dir, "cut", append(read(dir, "server.pem"), read(dir, "ca.pem")[:99]...)), key},
		"expired on 2000-12-31":       {filepath.Join(expired, "server.pem"), filepath.Join(expired, "server-key.pem")},
	} {
		if _, err := certs.Load(files[0], files[1]); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
	if _, err := certs.Pool(key); err == nil {
		t.Error("a key was taken as a CA")
	}
}

func TestOnlyModernTLSIsSpoken(t *testing.T) {
	p, dir := development(t)
	for _, c := range []struct {
		version, suite uint16
		ok             bool
	}{
		{tls.VersionTLS12, tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256, true},
		{tls.VersionTLS12, tls.TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA, false},
		{tls.VersionTLS11, tls.TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA, false},
	} {
		client := trusting(dir, "localhost")
		client.MinVersion, client.MaxVersion, client.CipherSuites = c.version, c.version, []uint16{c.suite}
		if err := connect(p.TLSConfig(), client); (err == nil) != c.ok {
			t.Errorf("%s with %s: %v", tls.VersionName(c.version), tls.CipherSuiteName(c.suite), err)
		}
	}
}

func TestOtherClientsTrustTheDevelopmentCA(t *testing.T) {
	p, dir := development(t)
	listener := must(tls.Listen("tcp", "127.0.0.1:0", p.TLSConfig()))
	server := &http.Server{
		Handler:  http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "trusted") }),
		ErrorLog: log.New(io.Discard, "", 0),
	}
	var wg sync.WaitGroup
	defer wg.Wait()
	defer server.Close()
	wg.Go(func() { _ = server.Serve(listener) })

	ca, url := filepath.Join(dir, "ca.pem"), "https://"+listener.Addr().String()
	for _, c := range [][]string{
		{"curl", "curl", "-sS", "--noproxy", "*", "--cacert", ca, url},
		{"python3", "python3", "testdata/fetch.py", ca, url},
		{"java", "default-jdk-headless", "testdata/Fetch.java", ca, url},
	} {
		t.Run(c[0], func(t *testing.T) {
			if c[0] == "java" {
				testtool.Need(t, "javac", "install "+c[1])
			}
			out, err := exec.CommandContext(t.Context(), testtool.Need(t, c[0], "install "+c[1]), c[2:]...).CombinedOutput()
			if err != nil || !bytes.HasSuffix(out, []byte("trusted")) {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
}
