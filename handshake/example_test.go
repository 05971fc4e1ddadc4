package handshake_test

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/superserver/superserver/certs"
	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/handshake"
	"github.com/superserver/superserver/internal/store"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// serve runs a login port on loopback, with its files in dir, until stop is called.
func serve(dir string) (url string, client *http.Client, stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	db := must(store.Open(ctx, store.Config{Dir: dir}))
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	server := must(handshake.New(handshake.Config{
		Store:    db,
		Listener: listener,
		TLS:      must(certs.Development(dir)).TLSConfig(),
		// A gateway would make the session, and remember whose it is.
		Admit: func(uint64, netip.Prefix) (handshake.Session, error) {
			var random [24]byte
			_, err := rand.Read(random[:])
			return handshake.Session{ID: binary.BigEndian.Uint64(random[16:]), Key: [16]byte(random[:]), Timeout: 10 * time.Second}, err
		},
		End: func(character uint64, reason cryptoudp.Reason, text string) {
			fmt.Println("the session of", character, "ends:", reason, text)
		},
	}))
	done := make(chan error)
	go func() { done <- server.Run(ctx) }()

	trust := &tls.Config{RootCAs: must(certs.Pool(filepath.Join(dir, "ca.pem")))}
	return "https://" + listener.Addr().String(), &http.Client{Transport: &http.Transport{TLSClientConfig: trust}}, func() {
		cancel()
		<-done
		db.Close()
	}
}

func Example() {
	dir := must(os.MkdirTemp("", "handshake"))
	defer os.RemoveAll(dir)
	url, client, stop := serve(dir)
	defer stop()

	for _, route := range []string{"/v1/register", "/v1/login"} {
		reply, err := client.Post(url+route, "application/json", strings.NewReader(`{"name": "Ana", "password": "correct horse"}`))
		if err != nil {
			panic(err)
		}
		body := must(io.ReadAll(reply.Body))
		reply.Body.Close()
		fmt.Println(route, reply.Status, strings.Contains(string(body), `"session"`))
	}
	// Output:
	// /v1/register 201 Created false
	// /v1/login 200 OK true
}
