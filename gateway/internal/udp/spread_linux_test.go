package udp

import (
	"encoding/binary"
	"math/rand/v2"
	"net"
	"testing"
	"time"
)

func TestEachSocketGetsTheDatagramsOfItsOwnSessions(t *testing.T) {
	for _, c := range []struct {
		network, address string
		n                uint64
	}{{"udp", "127.0.0.1:0", 2}, {"udp", "127.0.0.1:0", 7}, {"udp", ":0", 12}, {"udp4", ":0", 16}} {
		conn, err := net.ListenPacket(c.network, c.address)
		if err != nil {
			t.Fatal(err)
		}
		all := Spread(conn, int(c.n))
		for _, socket := range all {
			defer socket.Close()
		}
		if len(all) != int(c.n) {
			t.Fatalf("%+v gave %d sockets", c, len(all))
		}
		if second, err := net.ListenPacket(c.network, conn.LocalAddr().String()); err == nil {
			second.Close()
			t.Errorf("%+v: a second server could take the port", c)
		}
		client, err := net.DialUDP("udp", nil, &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1), Port: conn.LocalAddr().(*net.UDPAddr).Port})
		if err != nil {
			t.Fatal(err)
		}
		defer client.Close()
		random, got := rand.New(rand.NewPCG(1, 2)), make([]byte, 9)
		for range 100 {
			session := random.Uint64()
			owner := all[session%c.n]
			_, _ = client.Write(binary.BigEndian.AppendUint64([]byte{1}, session))
			_ = owner.SetReadDeadline(time.Now().Add(time.Minute))
			if _, _, err := owner.ReadFrom(got); err != nil || binary.BigEndian.Uint64(got[1:]) != session {
				t.Fatalf("%+v: the owner of session %d read %x: %v", c, session, got, err)
			}
		}
	}
}
