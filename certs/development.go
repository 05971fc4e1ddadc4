package certs

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/idna"
)

const (
	day            = 24 * time.Hour
	caLifetime     = 3650 * day
	serverLifetime = 365 * day // Apple's systems refuse much longer ones
	renewBefore    = 30 * day
	backdate       = day // for clients whose clocks are behind
	caKeyBits      = 2048
)

// Development returns a certificate for localhost, 127.0.0.1, ::1 and the given
// host names or addresses, signed by a CA of its own that clients trust through
// dir/ca.pem.
//
// It keeps ca.pem, ca-key.pem, server.pem and server-key.pem in dir, and makes
// those that are missing. The server's certificate is issued again when the names
// change or it has less than 30 days left. The CA's key is never replaced. A new one
// is RSA, and one of another kind that is already there is used as it is.
func Development(dir string, names ...string) (*Pair, error) {
	hosts, err := hostList(names)
	if err != nil {
		return nil, err
	}
	return newPair(func() (*tls.Certificate, error) {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, fmt.Errorf("cannot make the folder for certificates: %w", err)
		}
		ca, err := authority(filepath.Join(dir, "ca.pem"), filepath.Join(dir, "ca-key.pem"))
		if err != nil {
			return nil, err
		}
		return serverCertificate(filepath.Join(dir, "server.pem"), filepath.Join(dir, "server-key.pem"), ca, hosts)
	})
}

// hostList returns the names as a certificate spells them, sorted.
func hostList(names []string) ([]string, error) {
	// Containers' names have underscores, which the strict profile refuses.
	profile := idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false), idna.VerifyDNSLength(true))
	hosts := []string{"localhost", "127.0.0.1", "::1"}
	for _, name := range names {
		if addr, err := netip.ParseAddr(strings.Trim(name, "[]")); err == nil {
			hosts = append(hosts, addr.Unmap().WithZone("").String())
			continue
		}
		host, err := profile.ToASCII(strings.TrimSuffix(name, "."))
		if err != nil || strings.Trim(strings.TrimPrefix(host, "*."), "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "" {
			return nil, fmt.Errorf("cannot make a certificate for %q: give a host name or an IP address, without a port", name)
		}
		hosts = append(hosts, host)
	}
	slices.Sort(hosts)
	return slices.Compact(hosts), nil
}

func authority(certFile, keyFile string) (*tls.Certificate, error) {
	if !missing(certFile) {
		ca, err := readPair(certFile, keyFile)
		if err != nil {
			return nil, fmt.Errorf("%w; or delete ca.pem and ca-key.pem to get a new CA, which clients must then be given", err)
		}
		if fresh(ca.Leaf) {
			return ca, nil
		}
	}
	key, err := authorityKey(keyFile)
	if err != nil {
		return nil, err
	}
	// The name follows from the key, so a renewed ca.pem and an older copy vouch for the same servers.
	public, err := x509.MarshalPKIXPublicKey(key.Public())
	if err != nil {
		return nil, err
	}
	id := sha256.Sum256(public)
	template := &x509.Certificate{
		Subject:               pkix.Name{CommonName: fmt.Sprintf("SuperServer private CA %x", id[:4])},
		KeyUsage:              x509.KeyUsageCertSign | x509.KeyUsageCRLSign,
		IsCA:                  true,
		MaxPathLenZero:        true,
		BasicConstraintsValid: true,
	}
	return issue(certFile, template, caLifetime, key, &tls.Certificate{Leaf: template, PrivateKey: key})
}

func authorityKey(path string) (crypto.Signer, error) {
	if missing(path) {
		// Of processes that start together, all use the key of the first.
		keepFirst := func(from, to string) error {
			if os.Link(from, to) == nil || !missing(to) {
				return nil
			}
			return os.Rename(from, to) // a file system without links
		}
		// Mono, and so Unity, cannot check what an ECDSA CA has signed. The
		// server's own key, which signs every handshake, is of the cheaper kind.
		key, err := rsa.GenerateKey(rand.Reader, caKeyBits)
		if err == nil {
			err = writeKey(path, key, keepFirst)
		}
		if err != nil {
			return nil, err
		}
	}
	text, err := readPEM("CA's key", path)
	if err != nil {
		return nil, err
	}
	if block, _ := pem.Decode(text); block != nil {
		parsed, _ := x509.ParsePKCS8PrivateKey(block.Bytes)
		if key, ok := parsed.(crypto.Signer); ok {
			return key, nil
		}
	}
	return nil, fmt.Errorf("%s holds no PKCS #8 key: restore it, or delete it and ca.pem to get a new CA", path)
}

func serverCertificate(certFile, keyFile string, ca *tls.Certificate, hosts []string) (*tls.Certificate, error) {
	old, err := readPair(certFile, keyFile)
	if err == nil && fresh(old.Leaf) && old.Leaf.CheckSignatureFrom(ca.Leaf) == nil && slices.Equal(hostsOf(old.Leaf), hosts) {
		return old, nil
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err == nil {
		err = writeKey(keyFile, key, os.Rename)
	}
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject:               pkix.Name{CommonName: "SuperServer"},
		KeyUsage:              x509.KeyUsageDigitalSignature,
		ExtKeyUsage:           []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth}, // NATS servers are each other's clients
		BasicConstraintsValid: true,
	}
	for _, host := range hosts {
		if addr, err := netip.ParseAddr(host); err == nil {
			template.IPAddresses = append(template.IPAddresses, addr.AsSlice())
		} else {
			template.DNSNames = append(template.DNSNames, host)
		}
	}
	return issue(certFile, template, serverLifetime, key, ca)
}

func hostsOf(cert *x509.Certificate) []string {
	hosts := slices.Clone(cert.DNSNames)
	for _, ip := range cert.IPAddresses {
		hosts = append(hosts, ip.String())
	}
	slices.Sort(hosts)
	return hosts
}

func fresh(cert *x509.Certificate) bool {
	return time.Now().After(cert.NotBefore) && time.Until(cert.NotAfter) > renewBefore
}

func missing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func issue(path string, template *x509.Certificate, lifetime time.Duration, key crypto.Signer, ca *tls.Certificate) (*tls.Certificate, error) {
	template.NotBefore, template.NotAfter = time.Now().Add(-backdate), time.Now().Add(lifetime)
	der, err := x509.CreateCertificate(rand.Reader, template, ca.Leaf, key.Public(), ca.PrivateKey)
	if err != nil {
		return nil, fmt.Errorf("cannot issue %s: %w", path, err)
	}
	leaf, err := x509.ParseCertificate(der)
	if err != nil {
		return nil, fmt.Errorf("cannot issue %s: %w", path, err)
	}
	cert := &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}
	return cert, writePEM(path, &pem.Block{Type: "CERTIFICATE", Bytes: der}, 0o644, os.Rename)
}

func writeKey(path string, key crypto.Signer, place func(from, to string) error) error {
	der, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return err
	}
	return writePEM(path, &pem.Block{Type: "PRIVATE KEY", Bytes: der}, 0o600, place)
}

// writePEM writes beside path and then calls place, so nobody sees half a file.
func writePEM(path string, block *pem.Block, mode fs.FileMode, place func(from, to string) error) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".new-*")
	if err == nil {
		defer os.Remove(file.Name())
		err = errors.Join(pem.Encode(file, block), file.Sync(), file.Close())
		// A file system without modes keeps the private one that the file was made with.
		_ = os.Chmod(file.Name(), mode)
	}
	if err == nil {
		err = place(file.Name(), path)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
