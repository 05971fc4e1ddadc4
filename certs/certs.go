// Package certs loads and reloads a server's TLS certificate, and runs a small
// private certificate authority (CA).
//
// A [Pair] owns its certificate, and any goroutine may use it.
package certs

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/superserver/superserver/internal/text/textfile"
)

// maxFileBytes is several times a bundle of every public CA.
const maxFileBytes = 4 << 20

// Pair is a server's certificate and its key, as made by [Load] or [Development].
type Pair struct {
	read      func() (*tls.Certificate, error)
	files     []string // that someone else may replace
	loaded    string   // their fingerprint before the first read
	reloading sync.Mutex
	current   atomic.Pointer[tls.Certificate]
}

// Load reads a certificate, with any chain after it, and its key from PEM files,
// which may be the same file. It refuses a certificate that has expired.
func Load(certFile, keyFile string) (*Pair, error) {
	return newPair(func() (*tls.Certificate, error) {
		cert, err := readPair(certFile, keyFile)
		if err == nil && time.Now().After(cert.Leaf.NotAfter) {
			return nil, fmt.Errorf("the certificate in %s expired on %s: renew it", certFile, cert.Leaf.NotAfter.Format(time.DateOnly))
		}
		return cert, err
	}, certFile, keyFile)
}

func newPair(read func() (*tls.Certificate, error), files ...string) (*Pair, error) {
	p := &Pair{read: read, files: files, loaded: fingerprint(files)}
	cert, err := read()
	if err != nil {
		return nil, err
	}
	p.current.Store(cert)
	return p, nil
}

// Reload reads the files again, following symbolic links afresh, and renews a
// development certificate that is due. New connections get the result. After an
// error the old pair stays in use.
func (p *Pair) Reload() error {
	p.reloading.Lock()
	defer p.reloading.Unlock()
	cert, err := p.read()
	if err != nil {
		return fmt.Errorf("%w (the old certificate stays in use)", err)
	}
	p.current.Store(cert)
	return nil
}

// Expiry returns the end of the current certificate's validity.
func (p *Pair) Expiry() time.Time { return p.current.Load().Leaf.NotAfter }

// TLSConfig returns a server's configuration that always presents the current
// certificate. It allows TLS 1.3, and 1.2 with forward-secret AEAD suites.
func (p *Pair) TLSConfig() *tls.Config {
	return &tls.Config{
		MinVersion: tls.VersionTLS12,
		CipherSuites: []uint16{
			tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,
			tls.TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,
			tls.TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256,
			tls.TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,
			tls.TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,
			tls.TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256,
		},
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return p.current.Load(), nil },
	}
}

// Pool returns the certificates in a PEM file, for a client's [tls.Config.RootCAs].
func Pool(caFile string) (*x509.CertPool, error) {
	text, err := readPEM("CA certificate", caFile)
	if err != nil {
		return nil, err
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(text) {
		return nil, fmt.Errorf("%s holds no PEM certificate: give the CA's certificate, such as the server's ca.pem", caFile)
	}
	return pool, nil
}

func readPair(certFile, keyFile string) (*tls.Certificate, error) {
	certPEM, err := readPEM("certificate", certFile)
	if err != nil {
		return nil, err
	}
	keyPEM, err := readPEM("key", keyFile)
	if err != nil {
		return nil, err
	}
	has := func(text []byte, s string) bool { return bytes.Contains(text, []byte(s)) }
	switch {
	case !has(certPEM, "-----BEGIN CERTIFICATE-----"):
		return nil, fmt.Errorf("%s holds no PEM certificate: give the file with BEGIN CERTIFICATE in it", certFile)
	case !has(keyPEM, "PRIVATE KEY-----"):
		return nil, fmt.Errorf("%s holds no PEM key: give the file with BEGIN PRIVATE KEY in it", keyFile)
	case has(keyPEM, "BEGIN ENCRYPTED"), has(keyPEM, "4,ENCRYPTED"):
		return nil, fmt.Errorf("the key in %s has a passphrase: remove it with `openssl pkey`", keyFile)
	case bytes.Count(certPEM, []byte("-----BEGIN ")) != bytes.Count(certPEM, []byte("-----END ")):
		// The parser would skip the broken part, and serve a chain with a link missing.
		return nil, fmt.Errorf("%s is cut short: copy it again", certFile)
	}
	cert, err := tls.X509KeyPair(certPEM, keyPEM)
	if err == nil {
		cert.Leaf, err = x509.ParseCertificate(cert.Certificate[0])
	}
	if err != nil {
		return nil, fmt.Errorf("%s and %s are not a pair: %s; give a certificate, before any chain, and its own key",
			certFile, keyFile, strings.TrimPrefix(err.Error(), "tls: "))
	}
	return &cert, nil
}

func readPEM(what, path string) ([]byte, error) {
	if path == "" {
		return nil, fmt.Errorf("no %s file is named: give its path", what)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the %s: %w", what, err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err == nil && len(text) > maxFileBytes {
		err = errors.New(path + " is too large to be a PEM file")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the %s: %w", what, err)
	}
	if text, err = decodeJoined(text); err != nil {
		return nil, fmt.Errorf("cannot read the %s: %s: %w", what, path, err)
	}
	return text, nil
}

// decodeJoined decodes a chain one part at a time, since it is often several files
// joined with cat, each as it was saved. A part starts at a byte-order mark, or at a PEM block in UTF-8.
func decodeJoined(data []byte) (text []byte, err error) {
	for len(data) > 0 {
		end := 1
		for end < len(data) && !startsPart(data[end:]) {
			end++
		}
		part, err := textfile.Decode(data[:end])
		if err != nil {
			return nil, err
		}
		text, data = append(text, part...), data[end:]
	}
	return text, nil
}

func startsPart(data []byte) bool {
	return slices.ContainsFunc([]string{"\ufeff", "\xff\xfe", "\xfe\xff", "-----BEGIN "}, func(start string) bool {
		return bytes.HasPrefix(data, []byte(start))
	})
}
