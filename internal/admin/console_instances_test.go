package admin_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/servertest"
)

func TestTheConsoleFindsOneOfManyInstancesAndShowsFailingJobs(t *testing.T) {
	t.Parallel()
	r := start(t)
	const players, each = 3, 40
	for i := range players {
		p := r.Join(fmt.Sprint("scout", i))
		for j := range each {
			enter(p, fmt.Sprint("room:", i*each+j))
		}
	}
	ana := r.Join("ana")
	id := enter(ana, hostileName)
	ana.Do("plan", map[string]string{"text": "<b>no such lot</b>"})

	b := signIn(r)
	b.Shows("#zones", "crypt4 in 121 instances")
	b.Shows("#instance-note", "fullest 100 of 121 running")
	b.Await(`document.querySelectorAll("#zones button").length === 2 && document.querySelectorAll("#instance-list option").length === 100`)
	b.Shows("#roster", "crypt · "+hostileName)
	b.Shows("#jobs .failing", "1 of 1 failing")
	b.Shows("#jobs .message", "<b>no such lot</b>")

	b.Enter("#instance-find", "room:99")
	b.Await(`document.querySelector("#instance-note").textContent === "1 found"`)
	b.Click("#instance-list option")
	b.Shows("#map-note", ": 0 players, 1 NPC")

	// The map's tab starts again from the fullest, though an answer to the search is still to come.
	asked, held := make(chan struct{}, 100), make(chan struct{})
	b.interfere(func(w http.ResponseWriter, request *http.Request, server http.Handler) {
		if request.URL.Query().Get("find") == "room:99" {
			asked <- struct{}{}
			select {
			case <-held:
			case <-request.Context().Done():
			}
		}
		server.ServeHTTP(w, request)
	})
	servertest.Eventually(t, "the search is sent again", func() bool { return len(asked) > 0 })
	b.Click("#zones button")
	close(held)
	b.Shows("#map-note", id+": 1 player")
	b.patch("player")
	ana.Do("close", nil)
	servertest.Await(ana, func(w client.Welcome) bool { return w.Zone == "yard" })
	b.Shows("#map-note", "has ended")
	b.Click("#zones button:last-child")
	b.Shows("#map-note", "yard: 1 player")
	b.Await(`!document.querySelector("#instances").checkVisibility()`)
}
