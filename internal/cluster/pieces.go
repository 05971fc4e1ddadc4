package cluster

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go"
)

// A stream of bytes crosses NATS as pieces. Each has a number, counted from 1,
// and a kind; one with no more than that is a heartbeat.
const (
	pieceHeader = 9

	morePiece byte = 0
	lastPiece byte = 1
)

// splitter numbers and publishes a stream's pieces. It has one user at a time.
type splitter struct {
	conn    *nats.Conn
	subject string
	// bounce is where NATS says that nobody listens to subject.
	bounce string
	sent   uint64
	piece  []byte
}

// send publishes at least one piece, and returns the bytes that it published.
func (s *splitter) send(data []byte, last bool) (bytes int, err error) {
	room := max(min(int(s.conn.MaxPayload()), maxPiece)-pieceHeader, 1)
	for first := true; first || len(data) > 0; first = false {
		n, kind := min(room, len(data)), morePiece
		if last && n == len(data) {
			kind = lastPiece
		}
		s.sent++
		s.piece = append(append(binary.BigEndian.AppendUint64(s.piece[:0], s.sent), kind), data[:n]...)
		// PublishRequest would refuse an answer, which has no bounce.
		if err := s.conn.PublishMsg(&nats.Msg{Subject: s.subject, Reply: s.bounce, Data: s.piece}); err != nil {
			return bytes, err
		}
		data, bytes = data[n:], bytes+len(s.piece)
	}
	return bytes, nil
}

var (
	errNobody    = errors.New("it has left NATS")
	errGap       = errors.New("NATS lost a message")
	errMalformed = errors.New("a message is malformed")
)

// joiner checks that a stream's pieces all come, in order.
type joiner struct{ received uint64 }

func (j *joiner) take(m *nats.Msg) (data []byte, last bool, err error) {
	switch {
	case len(m.Data) == 0 && m.Header.Get("Status") == "503":
		return nil, false, errNobody
	case len(m.Data) < pieceHeader || m.Data[pieceHeader-1] > lastPiece:
		return nil, false, errMalformed
	}
	j.received++
	if number := binary.BigEndian.Uint64(m.Data); number != j.received {
		return nil, false, fmt.Errorf("%w: number %d came in place of %d", errGap, number, j.received)
	}
	return m.Data[pieceHeader:], m.Data[pieceHeader-1] == lastPiece, nil
}
