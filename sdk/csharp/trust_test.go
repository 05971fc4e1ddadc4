package csharp_test

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/certs"
	"github.com/superserver/superserver/internal/testing/dotnet"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testtool"
)

// issue signs a certificate for a key. Without a parent it signs itself.
func issue(t *testing.T, template x509.Certificate, key crypto.Signer, parent *tls.Certificate) *tls.Certificate {
	template.BasicConstraintsValid, template.NotBefore = true, time.Now().Add(-72*time.Hour)
	if template.NotAfter.IsZero() {
		template.NotAfter = time.Now().Add(72 * time.Hour)
	}
	if parent == nil {
		parent = &tls.Certificate{Leaf: &template, PrivateKey: key}
	}
	der, err := x509.CreateCertificate(rand.Reader, &template, parent.Leaf, key.Public(), parent.PrivateKey)
	must(t, err)
	leaf, err := x509.ParseCertificate(der)
	must(t, err)
	return &tls.Certificate{Certificate: append([][]byte{der}, parent.Certificate...), PrivateKey: key, Leaf: leaf}
}

func authority(name string) x509.Certificate {
	return x509.Certificate{Subject: pkix.Name{CommonName: name}, IsCA: true, KeyUsage: x509.KeyUsageCertSign}
}

func host(name string) x509.Certificate {
	return x509.Certificate{Subject: pkix.Name{CommonName: "localhost"}, DNSNames: []string{name}}
}

func save(t *testing.T, ca *tls.Certificate) string {
	path := filepath.Join(t.TempDir(), "ca.pem")
	must(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: ca.Leaf.Raw}), 0o600))
	return path
}

// front puts a proxy before a server, with a certificate or without TLS, and returns its port.
func front(t *testing.T, s *servertest.Server, cert *tls.Certificate) string {
	pool, err := certs.Pool(s.CAFile())
	must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "https", Host: s.Config.Login})
	proxy.Transport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: pool}}
	web := httptest.NewUnstartedServer(proxy)
	web.Config.ErrorLog = log.New(io.Discard, "", 0) // refused handshakes are the point
	t.Cleanup(web.Close)
	if cert == nil {
		web.Start()
	} else {
		web.TLS = &tls.Config{Certificates: []tls.Certificate{*cert}}
		web.StartTLS()
	}
	_, port, _ := net.SplitHostPort(web.Listener.Addr().String())
	return port
}

// systemTrusting returns an environment in which the system trusts one more CA.
// Mono reads a store in the user's home, so it gets a home of its own.
func systemTrusting(t *testing.T, on, ca string) []string {
	home := t.TempDir()
	env := []string{"SSL_CERT_FILE=" + ca, "HOME=" + home, "XDG_CONFIG_HOME=" + filepath.Join(home, ".config")}
	if on == "mono" {
		run(t, env, testtool.Need(t, "cert-sync", "install ca-certificates-mono"), "--quiet", "--user", ca)
	}
	return env
}

func TestOnlyATrustedCertificateForTheRightNameGetsThePassword(t *testing.T) {
	need(t, "dotnet")
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux can a test choose the system's CAs")
	}
	rootKey, errRoot := rsa.GenerateKey(rand.Reader, 2048)
	otherKey, errOther := rsa.GenerateKey(rand.Reader, 2048)
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, errors.Join(errRoot, errOther, err))
	root, curved := issue(t, authority("root"), rootKey, nil), issue(t, authority("curved"), key, nil)
	ca := save(t, root)
	expired, forClients := host("localhost"), host("localhost")
	expired.NotAfter, forClients.ExtKeyUsage = time.Now().Add(-48*time.Hour), []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}

	s := sample(t)
	at := func(template x509.Certificate, parent *tls.Certificate) string {
		return "localhost:" + front(t, s, issue(t, template, key, parent))
	}
	good, plain := at(host("localhost"), root), front(t, s, nil)
	impostor := issue(t, authority("root"), otherKey, nil)
	impostorUnsent := &tls.Certificate{Leaf: impostor.Leaf, PrivateKey: otherKey}
	const wrongCA, wrongName = "Untrusted: .*give the client its CA file", "Untrusted: .*use a host name"
	cases := []struct{ what, server, want string }{
		{"the right name", good, "^ok$"},
		{"an intermediate CA", at(host("localhost"), issue(t, authority("middle"), otherKey, root)), "^ok$"},
		{"another name", at(host("game.example"), root), wrongName},
		{"an address that it lacks", strings.Replace(good, "localhost", "127.0.0.1", 1), wrongName},
		{"another CA", at(host("localhost"), issue(t, authority("other"), otherKey, nil)), wrongCA},
		{"another CA of the same name", at(host("localhost"), impostor), wrongCA},
		{"that CA, not sent", at(host("localhost"), impostorUnsent), wrongCA},
		{"a signer that is no CA", at(host("localhost"), issue(t, x509.Certificate{Subject: pkix.Name{CommonName: "player"}}, otherKey, root)), wrongCA},
		{"no CA", at(host("localhost"), nil), "Untrusted"},
		{"an expired certificate", at(expired, root), "Untrusted: .*clock"},
		{"a client's certificate", at(forClients, root), "Untrusted"},
		{"no TLS on the port", "localhost:" + plain, "WrongProtocol: .*does not speak TLS"},
		{"no TLS, as asked", "ws://localhost:" + plain, "^ok$"},
	}
	old := at(host("localhost"), curved)

	for _, on := range dotnet.Runtimes() {
		t.Run(on, func(t *testing.T) {
			dotnet.Need(t, on)
			expect := func(what, got, want string) {
				if !regexp.MustCompile(want).MatchString(strings.TrimSpace(got)) {
					t.Errorf("%s: got %q, want %q", what, got, want)
				}
			}
			var servers []string
			for _, c := range cases {
				servers = append(servers, c.server)
			}
			list := strings.Join(servers, " ")
			private := strings.Split(check(t, nil, on, "Live.Login", list, ca), "\n")
			system := strings.Split(check(t, systemTrusting(t, on, ca), on, "Live.Login", list, ""), "\n")
			for i, c := range cases {
				expect("under a private CA, "+c.what, private[i], c.want)
				expect("under the system's CAs, "+c.what, system[i], c.want)
			}
			expect("a private CA that was not given", check(t, nil, on, "Live.Login", good, ""), wrongCA)
			expect("the system's CA, when another is given", check(t, systemTrusting(t, on, ca), on, "Live.Login", good, s.CAFile()), wrongCA)
			expect("an ECDSA CA", check(t, nil, on, "Live.Login", old, save(t, curved)), map[string]string{"dotnet": "^ok$", "mono": "RSA key.*delete ca.pem"}[on])
			expect("a file that is no CA", check(t, nil, on, "Live.Login", good, "trust_test.go"), "BadConfig: .*trust_test.go")
		})
	}
}
