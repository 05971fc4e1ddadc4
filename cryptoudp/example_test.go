package cryptoudp_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"
	"net"
	"net/netip"
	"time"

	"github.com/superserver/superserver/cryptoudp"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

// Each of these two ends could be a program of its own.
func ExampleConn() {
	// One side makes a fresh key for each session, and hands it to the other over TLS.
	var key cryptoudp.Key
	must(rand.Read(key[:]))

	socket := must(net.ListenPacket("udp", "127.0.0.1:0"))
	server := must(cryptoudp.NewConn(socket, cryptoudp.Config{Session: 1, Key: key, Role: cryptoudp.Server}))
	defer server.Close()

	client := must(cryptoudp.NewConn(must(net.ListenPacket("udp", "127.0.0.1:0")), cryptoudp.Config{
		Session: 1, Key: key, Remote: socket.LocalAddr().(*net.UDPAddr).AddrPort(),
	}))
	if err := client.Send(1, []byte("hello")); err != nil {
		log.Fatal(err)
	}
	if err := client.Close(); err != nil { // waits for the ack
		log.Fatal(err)
	}

	for {
		channel, message, err := server.Receive(context.Background())
		if err != nil {
			fmt.Println(err)
			return
		}
		fmt.Printf("channel %d: %s\n", channel, message)
	}
	// Output:
	// channel 1: hello
	// cryptoudp: session has ended: logoff
}

// A Peer needs no socket and no clock: here two of them hand datagrams straight to each other.
func ExamplePeer() {
	var key cryptoudp.Key
	must(rand.Read(key[:]))
	now := time.Now()
	serverAddr, clientAddr := netip.MustParseAddrPort("192.0.2.1:9731"), netip.MustParseAddrPort("192.0.2.2:5000")
	server := must(cryptoudp.NewPeer(cryptoudp.Config{Session: 1, Key: key, Role: cryptoudp.Server}, now))
	client := must(cryptoudp.NewPeer(cryptoudp.Config{Session: 1, Key: key, Remote: serverAddr}, now))

	flush := func(from, to *cryptoudp.Peer, source netip.AddrPort) {
		from.Flush(now, func(_ cryptoudp.Path, datagram []byte) {
			err := to.Receive(now, cryptoudp.Path{Remote: source}, datagram, func(channel uint8, message []byte) {
				fmt.Printf("channel %d: %s\n", channel, message)
			})
			if err != nil {
				log.Print("dropped: ", err)
			}
		})
	}

	if err := server.Send(0, []byte("welcome")); err != nil {
		log.Fatal(err)
	}
	for server.Unacked() > 0 {
		now = now.Add(10 * time.Millisecond) // a real loop sleeps until Deadline or a datagram
		flush(client, server, clientAddr)
		flush(server, client, serverAddr)
	}
	fmt.Println(server.State(), "to", server.Stats().Path.Remote)
	// Output:
	// channel 0: welcome
	// connected to 192.0.2.2:5000
}
