//go:build unix

package acceptance_test

import (
	"net/http"
	"testing"

	"github.com/superserver/superserver/internal/admin"
)

func TestTheLastOpenGatewayIsDrainedOnlyByForce(t *testing.T) {
	s := openSplit(t, 1)
	last, other := s.gateways[0], s.gateways[1]
	s.operate(other, 0, "drain")
	mentions(t, s.operate(last, 1, "drain", "--over", "0s"), "no other gateway", "--force")
	token, err := admin.ReadToken(last.Data)
	noError(t, err)
	if status, reply := askAdmin(t, last, "/v1/drain", token, "{}"); status != http.StatusConflict {
		t.Errorf("the route answers %d %s", status, reply)
	}
	if ready, sessions := last.Metric("superserver_ready"), last.Metric("superserver_sessions"); ready != 1 || sessions != 1 {
		t.Fatalf("after the refusals the gateway is ready: %v, with %v sessions", ready, sessions)
	}

	mentions(t, s.operate(last, 0, "drain", "--over", "0s", "--force"), "(1)")
	s.operate(last, 0, "drain") // again, which costs nobody anything
	awaitReadiness(t, last, http.StatusServiceUnavailable)

	s.operate(last, 0, "resume")
	s.manager.Stop()
	mentions(t, s.operate(last, 1, "drain"), "cannot tell", "--force")
}
