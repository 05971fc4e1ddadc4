package admin

import (
	"net/http"
	"strings"
	"time"

	"github.com/superserver/superserver/events"
)

const (
	// maxBody holds the longest announcement with every character escaped.
	maxBody = 16 << 10
	// maxEditBody holds the largest value twice, and still fits one of NATS's messages.
	maxEditBody = 600 << 10

	// forwardTimeout leaves the manager time to wait twice for a silent gateway.
	forwardTimeout = 2*gatewayTimeout + time.Second
	// deskTimeout is for a route of the support desk, which may wait for the database.
	deskTimeout = 10 * time.Second
	// jobTimeout is a job's minute, and time for its commit.
	jobTimeout = 70 * time.Second
	// relayMargin lets the manager's own timeout come first, whose answer says more.
	relayMargin = 2 * time.Second

	// A page of the support desk has defaultPage items, or up to maxPage.
	defaultPage, maxPage = 20, 50
)

type routeLimits struct {
	body    int64
	forward time.Duration // how long a process waits for the manager's answer
}

func limitsOf(r *http.Request) routeLimits {
	switch path := r.URL.Path; {
	case strings.HasPrefix(path, jobsPath):
		return routeLimits{events.MaxJSON, jobTimeout + relayMargin}
	case path == deskPath+"edit":
		return routeLimits{maxEditBody, deskTimeout + relayMargin}
	case strings.HasPrefix(path, deskPath):
		return routeLimits{maxBody, deskTimeout + relayMargin}
	case path == "/v1/reload":
		return routeLimits{maxBody, reloadTimeout}
	}
	return routeLimits{maxBody, forwardTimeout}
}
