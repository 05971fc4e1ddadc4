package admin_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/superserver/superserver/internal/testing/apitest"
)

// A cluster's gateway answers every route, and with the most fields.
func TestRoutesKeepTheirFields(t *testing.T) {
	t.Parallel()
	manager, here, _ := startCluster(t,
		rules+`on("start", function() zone:spawn("rat", 1.5, 1.5):hide() end)
job "give" { run = function(args) post(1, "gift", 1) schedule("fail", now()) return args.to or reject("nobody", "say to whom") end }
job "tax" { cron = "0 4 1 1 *", run = function() end }
job "fail" { run = function() error("on purpose") end }`,
		strings.Replace(yard, "</objectgroup>", `<object id="2" name="pond" type="area" x="48" y="32" width="16" height="16"/></objectgroup>`, 1))
	ana := here.Join("ana")
	r := rigOn(t, here)

	manager.Config.World.(fstest.MapFS)["zones/yard.tmx"] = &fstest.MapFile{Data: []byte(yard)}
	r.expect("POST /v1/reload", "", http.StatusOK, "restart the server to use the changes to zones/yard.tmx")
	ana.Verdict(ana.Send("fail", map[string]string{"text": "on purpose"}))
	ana.Do("plan", map[string]string{"text": "on purpose"})
	enter(here.Join("diana"), "party:1")

	r.expect("POST /v1/jobs/give", `{"to": 1}`, http.StatusOK, "")
	r.await("GET /v1/desk/jobs", `"failures"`)

	var offered []string
	for _, call := range []struct {
		route, body string
		status      int
	}{
		{"GET /v1/status", "", http.StatusOK},
		{"GET /v1/players?find=ana&sort=loss&limit=1", "", http.StatusOK},
		{"GET /v1/players", "", http.StatusOK},
		{"GET /v1/instances?map=crypt&find=party&limit=1", "", http.StatusOK},
		{"GET /v1/errors", "", http.StatusOK},
		{"GET /v1/map?zone=yard", "", http.StatusOK},
		{"GET /v1/scene?zone=yard", "", http.StatusOK},
		{"GET /v1/scene?zone=none", "", http.StatusNotFound},
		{"POST /v1/tokens", `{"identity": "steam:1", "name": "Bo"}`, http.StatusOK},
		{"POST /v1/jobs/give", `{"to": 1}`, http.StatusOK},
		{"POST /v1/jobs/give", "", http.StatusOK},
		{"POST /v1/desk/edit", `{"uid": 1, "key": "gold", "add": 1}`, http.StatusOK},
		{"POST /v1/desk/edit", `{"object": "bank", "key": "gold", "value": 1, "expect": null, "reason": "a test"}`, http.StatusOK},
		{"GET /v1/desk/edits?uid=&object=&after=&limit=2", "", http.StatusOK},
		{"POST /v1/accounts/ban", `{"uid": 3, "reason": "spam"}`, http.StatusOK},
		{"GET /v1/desk/characters?find=&after=&limit=2", "", http.StatusOK},
		{"GET /v1/accounts/export?uid=3", "", http.StatusOK},
		{"POST /v1/accounts/unban", `{"uid": 3}`, http.StatusOK},
		{"GET /v1/desk/character?uid=1", "", http.StatusOK},
		{"GET /v1/desk/posts?uid=1&after=0&limit=1", "", http.StatusOK},
		{"GET /v1/desk/shared?prefix=&after=&limit=1", "", http.StatusOK},
		{"GET /v1/desk/jobs?name=fail&after=0&limit=1", "", http.StatusOK},
		{"POST /v1/desk/retry", `{"all": true}`, http.StatusOK},
		{"GET /v1/accounts/export?name=ana", "", http.StatusOK},
		{"POST /v1/accounts/rename", `{"name": "Bo", "to": "Cy"}`, http.StatusOK},
		{"POST /v1/accounts/delete", `{"name": "Cy"}`, http.StatusOK},
		{"POST /v1/announce", `{"text": "hello"}`, http.StatusOK},
		{"POST /v1/kick", `{"name": "ana", "reason": "spam"}`, http.StatusOK},
		{"POST /v1/reload", "", http.StatusOK},
		{"POST /v1/reload/here", "", http.StatusOK},
		{"POST /v1/drain", `{"over_seconds": 0}`, http.StatusOK},
		{"POST /v1/resume", "", http.StatusOK},
	} {
		status, reply := r.ask(call.route, call.body, "Authorization", "Bearer "+r.token)
		var value any
		if err := json.Unmarshal([]byte(reply), &value); err != nil || status != call.status {
			t.Fatalf("%s: %d %s", call.route, status, reply)
		}
		offered = append(offered, fields(fmt.Sprintf("%s %d ", call.route, status), value)...)
	}
	apitest.Keep(t, "../../api/routes.txt", offered)
}

// fields lists the path and type of each value in decoded JSON.
func fields(path string, value any) (lines []string) {
	switch value := value.(type) {
	case map[string]any:
		for name, field := range value {
			lines = append(lines, fields(path+"."+name, field)...)
		}
		return append(lines, path+"{}")
	case []any:
		for _, item := range value {
			lines = append(lines, fields(path+"[]", item)...)
		}
		return lines
	case float64:
		return []string{path + " number"}
	}
	return []string{fmt.Sprintf("%s %T", path, value)}
}
