package certs_test

import (
	"crypto/tls"
	"fmt"
	"log"
	"net"
	"os"
	"path/filepath"

	"github.com/superserver/superserver/certs"
)

func ExampleDevelopment() {
	dir, err := os.MkdirTemp("", "certs")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	pair, err := certs.Development(dir, "game.example")
	if err != nil {
		log.Fatal(err)
	}
	roots, err := certs.Pool(filepath.Join(dir, "ca.pem"))
	if err != nil {
		log.Fatal(err)
	}

	near, far := net.Pipe()
	defer near.Close()
	go func() { _ = tls.Server(far, pair.TLSConfig()).Handshake() }()
	client := tls.Client(near, &tls.Config{RootCAs: roots, ServerName: "game.example"})
	fmt.Println(client.Handshake(), tls.VersionName(client.ConnectionState().Version))
	// Output: <nil> TLS 1.3
}
