package admin_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/servertest"
)

func TestAccountsAreRenamedExportedAndDeleted(t *testing.T) {
	t.Parallel()
	r := start(t)
	ana := r.Join("Ana")
	r.expect("POST /v1/tokens", `{"identity": "steam:7", "name": "Bo"}`, http.StatusOK, `"account":2`)
	for _, route := range []string{"POST /v1/accounts/ban", "POST /v1/accounts/unban", "POST /v1/accounts/rename", "GET /v1/accounts/export", "POST /v1/accounts/delete"} {
		if status, _ := r.ask(route, `{"name": "Ana"}`); status != http.StatusUnauthorized {
			t.Errorf("%s without the token: %d", route, status)
		}
	}
	r.expect("POST /v1/accounts/rename", `{"name": "ana", "to": "bo"}`, http.StatusConflict, "name_taken")
	r.expect("POST /v1/accounts/rename", `{"name": "ana"}`, http.StatusBadRequest, "name")
	r.expect("POST /v1/accounts/rename", `{"uid": 1, "to": "Anna"}`, http.StatusOK, `{"name":"Anna","account_renamed":true,"character_renamed":true}`)
	servertest.Await(ana, func(h client.Welcome) bool { return h.Self.Name == "Anna" })

	r.expect("GET /v1/accounts/export?uid=2", "", http.StatusOK, `"identity":"steam:7"`)
	r.expect("GET /v1/accounts/export?uid=two", "", http.StatusBadRequest, "whole number")
	r.expect("GET /v1/accounts/export?name=ana", "", http.StatusNotFound, "not_found")
	r.expect("GET /v1/accounts/export?id=2", "", http.StatusBadRequest, "takes name, uid")
	r.expect("GET /v1/accounts/export", "", http.StatusBadRequest, "give a name")

	r.expect("POST /v1/accounts/delete", `{"uid": 9}`, http.StatusNotFound, "uid 9")
	r.expect("POST /v1/accounts/delete", `{"uid": 2, "character": true}`, http.StatusConflict, "last_character")
	r.expect("POST /v1/accounts/delete", `{"uid": 2}`, http.StatusOK, `{"account":2,"name":"Bo","uids":[2]}`)
	r.expect("POST /v1/tokens", `{"identity": "steam:7", "name": "Cy"}`, http.StatusOK, `"account":3`)
	if log := r.Log(); !strings.Contains(log, "was=Ana name=Anna") || !strings.Contains(log, "an operator deleted an account") {
		t.Error("a change was not logged")
	}
}

func TestAGatewayBansWithoutAManager(t *testing.T) {
	t.Parallel()
	manager, here, _ := startCluster(t, rules, yard)
	r := rigOn(t, here)
	r.expect("POST /v1/tokens", `{"identity": "steam:7", "name": "Bo"}`, http.StatusOK, "")
	manager.Stop()
	r.expect("POST /v1/accounts/ban", `{"name": "bo"}`, http.StatusOK, "{}")
	r.expect("POST /v1/tokens", `{"identity": "steam:7"}`, http.StatusForbidden, "banned")
}
