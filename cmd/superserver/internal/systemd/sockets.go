package systemd

import (
	"errors"
	"io"
	"net"
	"os"
	"slices"

	"github.com/coreos/go-systemd/v22/activation"
)

// Sockets are those that systemd holds open for the service. Any may be nil.
type Sockets struct {
	Login, Feed, Admin net.Listener
	Events             net.PacketConn
}

var errSockets = errors.New("systemd passed sockets that the server cannot place: " +
	"give one ListenDatagram, and one ListenStream each for the login, the feed and (if wanted) the admin port, in that order; " +
	"in a drop-in, start with an empty ListenStream=")

// Activated takes the sockets that systemd passed. Call it once.
func Activated() (Sockets, error) { return place(activation.Files(true)) }

// place gives the datagram socket to events. A stream goes by its
// FileDescriptorName, or else to the first free of login, feed and admin.
func place(files []*os.File) (s Sockets, err error) {
	names, streams := []string{"login", "feed", "admin"}, []*net.Listener{&s.Login, &s.Feed, &s.Admin}
	var opened []io.Closer
	var unnamed []net.Listener
	for _, file := range files {
		defer file.Close() // net works on a duplicate
		if listener, notStream := net.FileListener(file); notStream == nil {
			opened = append(opened, listener)
			if i := slices.Index(names, file.Name()); i < 0 {
				unnamed = append(unnamed, listener)
			} else if *streams[i] == nil {
				*streams[i] = listener
			} else {
				err = errSockets
			}
		} else if conn, notDatagram := net.FilePacketConn(file); notDatagram != nil {
			err = errSockets
		} else if opened = append(opened, conn); s.Events == nil {
			s.Events = conn
		} else {
			err = errSockets
		}
	}
	for _, stream := range streams {
		if *stream == nil && len(unnamed) > 0 {
			*stream, unnamed = unnamed[0], unnamed[1:]
		}
	}
	if err == nil && len(unnamed) == 0 {
		return s, nil
	}
	for _, socket := range opened {
		socket.Close()
	}
	return Sockets{}, errSockets
}
