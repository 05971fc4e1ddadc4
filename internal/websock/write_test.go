package websock

import (
	"bytes"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"

	"github.com/coder/websocket"
)

func TestTheLibraryReadsBinaryMessagesOfEveryLength(t *testing.T) {
	lengths := []int{0, 1, 125, 126, 127, 40 << 10, 65535}
	message := func(length int) []byte { return bytes.Repeat([]byte{byte(length)}, length) }
	done := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer close(done)
		c, err := Accept(w, r, "test", netip.AddrPort{})
		if err != nil {
			t.Error(err)
			return
		}
		for _, length := range lengths {
			if err := c.Write(message(length)); err != nil {
				t.Error(err)
			}
		}
		tooLarge := c.Write(message(65536))
		c.Close(4001, "")
		if late := c.Write(nil); !errors.Is(tooLarge, ErrTooLarge) || !errors.Is(late, net.ErrClosed) {
			t.Errorf("too large a message gave %v, and one after the close %v", tooLarge, late)
		}
	}))
	defer server.Close()
	client, _, err := websocket.Dial(t.Context(), server.URL, nil) //nolint:bodyclose // Dial closes it
	if err != nil {
		t.Fatal(err)
	}
	client.SetReadLimit(-1)
	for _, length := range lengths {
		if kind, got, err := client.Read(t.Context()); err != nil || kind != websocket.MessageBinary || !bytes.Equal(got, message(length)) {
			t.Errorf("%d bytes came as %d of kind %v: %v", length, len(got), kind, err)
		}
	}
	if _, _, err := client.Read(t.Context()); websocket.CloseStatus(err) != 4001 {
		t.Errorf("the end was %v", err)
	}
	<-done
}
