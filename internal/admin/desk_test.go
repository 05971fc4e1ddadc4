package admin_test

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/servertest"
)

// await asks until the answer has a part.
func (r *rig) await(route, part string) {
	r.t.Helper()
	servertest.Eventually(r.t, route+" gives "+part, func() bool {
		_, reply := r.ask(route, "", "Authorization", "Bearer "+r.token)
		return strings.Contains(reply, part)
	})
}

func TestTheDeskFindsAndShowsAnyCharacter(t *testing.T) {
	t.Parallel()
	inBothShapes(t, nil, func(t *testing.T, r *rig, _ *servertest.Server) {
		ana := r.Join("Ana")
		r.expect("POST /v1/tokens", `{"identity": "steam:7", "name": "Anaïs"}`, 200, `"uid":2`)
		r.expect("POST /v1/tokens", `{"identity": "steam:8", "name": "Bo"}`, 200, `"uid":3`)
		ana.Do("earn", nil)
		ana.Do("mail", map[string]any{"to": 2, "text": "<b>"})
		ana.Do("mail", map[string]any{"to": 2, "text": "second"})
		ana.Do("deposit", nil)

		r.expect("GET /v1/desk/characters?find=+AN&limit=1", "", 200, `"online":true,"zone":"yard","map":"yard","saved":{"zone":"yard","x":2.5,"y":1.5}}],"next":"Ana"}`)
		r.expect("GET /v1/desk/characters?find=an&after=Ana", "", 200, `[{"uid":2,"name":"Anaïs","account":{"id":2,"name":"Anaïs","role":"player","identity":"steam:7","banned":false`)
		r.expect("GET /v1/desk/characters?find=steam:8", "", 200, `"online":false,"map":""}]}`)
		r.expect("GET /v1/desk/characters?find=3", "", 200, `[{"uid":3,`)
		r.expect("GET /v1/desk/characters", "", 200, `"name":"Bo"`)
		r.expect("GET /v1/desk/characters?find=%25%27%ff", "", 200, `{"characters":[]}`)
		r.expect("GET /v1/desk/character?uid=1", "", 200, `"values":{"gold":1},"waiting_posts":0}`)
		r.expect("GET /v1/desk/character?uid=2", "", 200, `"values":{},"waiting_posts":2}`)
		r.expect("GET /v1/desk/posts?uid=2&limit=1", "", 200, `[{"id":1,"topic":"gift","data":{"text":"<b>","to":2}}],"next":1}`)
		r.expect("GET /v1/desk/posts?uid=2&after=1", "", 200, `[{"id":2,`)
		r.expect("GET /v1/desk/shared?prefix=ba", "", 200, `{"objects":[{"name":"bank","values":{"gold":1}}]}`)
		r.expect("GET /v1/desk/shared?prefix=ba&after=bank", "", 200, `{"objects":[]}`)

		r.expect("GET /v1/desk/character?uid=9", "", 404, "no_character")
		r.expect("GET /v1/desk/posts", "", 400, "uid")
		r.expect("GET /v1/desk/character?uid=ana", "", 400, "whole number")
		r.expect("GET /v1/desk/characters?name=ana", "", 400, "takes find")
		r.expect("GET /v1/desk/shared?limit=51", "", 400, "at most 50")
	})
}

func TestAnEditIsCheckedStoredAndRecorded(t *testing.T) {
	t.Parallel()
	inBothShapes(t, nil, func(t *testing.T, r *rig, world *servertest.Server) {
		const edit = "POST /v1/desk/edit"
		ana := r.Join("Ana")
		r.expect("POST /v1/tokens", `{"identity": "steam:8", "name": "Bo"}`, 200, `"uid":2`)
		big := `"` + strings.Repeat("<", 256<<10-2) + `"`
		for _, owner := range []string{`"uid": 1`, `"uid": 2`, `"object": "bank"`} {
			for _, step := range []struct {
				fields string
				status int
				says   string
			}{
				{`"key": "gold", "value": 40, "expect": null`, 200, `{"was":null,"value":40}`},
				{`"key": "gold", "value": 7, "expect": null`, 409, `is now 40`},
				{`"key": "gold", "add": -1.5, "reason": "ticket 7"`, 200, `{"was":40,"value":38.5}`},
				{`"key": "gold", "add": 1e16`, 400, "2^53"},
				{`"key": "bag", "value": {"b": [], "a": "é"}`, 200, `"value":{"a":"é","b":[]}`},
				{`"key": "bag", "add": 1`, 400, "no number"},
				{`"key": "bag", "value": null, "expect": {"b": [], "a": "\u00e9"}`, 200, `"value":null`},
				{`"key": "big", "value": ` + big, 200, `"was":null`},
				{`"key": "big", "value": null, "expect": ` + big, 200, `"value":null`},
				{`"key": "big", "value": [` + big + `]`, 400, "cannot be stored"},
				{`"key": "deep", "value": ` + strings.Repeat("[", 500) + strings.Repeat("]", 500), 400, "cannot be stored"},
				{`"key": "n", "value": 1e999`, 400, "cannot be stored"},
				{`"key": "", "value": 1`, 400, "empty"},
				{`"key": "gold"`, 400, "give the new value"},
				{`"key": "gold", "value": 1, "reason": "a\nb"`, 400, "one line"},
				{`"key": "gold", "value": 38.5`, 200, `{"was":38.5,"value":38.5}`},
			} {
				r.expect(edit, "{"+owner+", "+step.fields+"}", step.status, step.says)
			}
		}
		for _, owner := range []string{"uid=1", "uid=2", "object=bank"} {
			r.expect("GET /v1/desk/edits?limit=1&"+owner, "", 200, `"key":"big","was":`+big+`,"value":null`)
			r.expect("GET /v1/desk/edits?"+owner, "", 200, `"key":"gold","was":40,"value":38.5,"reason":"ticket 7","from":"127.0.0.1:`)
		}
		r.expect("GET /v1/desk/edits?after=3&limit=1", "", 200, `[{"id":2,`)
		r.expect("GET /v1/desk/edits?limit=1", "", 200, `"next":18}`)
		r.expect("GET /v1/desk/character?uid=2", "", 200, `"values":{"gold":38.5}`)
		r.expect(edit, `{"uid": 9, "key": "gold", "value": 1}`, 404, "no_character")
		r.expect(edit, `{"uid": 1, "object": "bank", "key": "gold", "value": 1}`, 400, "not both")

		servertest.Await(ana, func(n client.Notice) bool { return n.Name == "gold" && n.Data == "38.5" })
		if own, bank := ana.Do("earn", nil), ana.Do("deposit", nil); own != "39.5" || bank != "39.5" {
			t.Errorf("scripts see %s and %s", own, bank)
		}
		if lines := strings.Count(world.Log(), `key=gold was=40 value=38.5 reason="ticket 7"`); lines != 3 {
			t.Errorf("the log has %d lines of three edits", lines)
		}
	})
}

func TestAnOfflineCharacterKeepsToTheLimitOfValues(t *testing.T) {
	t.Parallel()
	r := rigOn(t, servertest.Start(t, shopConfig(nil)))
	r.expect("POST /v1/tokens", `{"identity": "steam:8", "name": "Bo"}`, 200, `"uid":1`)
	for i := range 33 {
		status, says := 200, ""
		if i == 32 {
			status, says = 400, "no room"
		}
		r.expect("POST /v1/desk/edit", fmt.Sprintf(`{"uid": 1, "key": "%d", "value": "%s"}`, i, strings.Repeat("x", 255<<10)), status, says)
	}
}

func TestNoEditIsLostToLoginsTravelOrPlay(t *testing.T) {
	t.Parallel()
	r := rigOn(t, servertest.Start(t, shopConfig(nil)))
	first := r.Join("Ana")
	cfg := r.ClientConfig("Ana")
	cfg.Password, cfg.Register, cfg.Token = "", false, first.Token()
	first.Close()

	var added atomic.Int64
	var over atomic.Bool
	var operators sync.WaitGroup
	for _, owner := range []string{`"uid": 1`, `"uid": 1`, `"uid": 1`, `"object": "bank"`} {
		operators.Go(func() {
			for !over.Load() {
				r.expect("POST /v1/desk/edit", `{`+owner+`, "key": "gold", "add": 1}`, 200, "")
				added.Add(1)
			}
		})
	}
	defer operators.Wait()
	defer over.Store(true)
	for round := range 8 {
		ana := servertest.Join(t, cfg)
		for _, event := range []string{"earn", "deposit", "earn"} {
			ana.Do(event, nil)
			added.Add(1)
		}
		ana.Do("go", map[string]string{"to": []string{"zoo", "yard"}[round%2]})
		cfg.Token = ana.Token()
		ana.Close()
		r.await("GET /v1/desk/character?uid=1", `"online":false`)
	}
	over.Store(true)
	operators.Wait()
	ana := servertest.Join(t, cfg)
	var own, bank int64
	must(fmt.Sscan(ana.Do("earn", nil)+" "+ana.Do("deposit", nil), &own, &bank))
	if want := added.Load() + 2; own+bank != want || r.Metric("superserver_zone_reloads_total") > 0 {
		t.Errorf("the gold is %d and %d, which is not %d, or a zone was reloaded", own, bank, want)
	}
}

func TestFailingJobsAreShownAndRetried(t *testing.T) {
	t.Parallel()
	inBothShapes(t, nil, func(t *testing.T, r *rig, world *servertest.Server) {
		const retry = "POST /v1/desk/retry"
		r.expect("POST /v1/jobs/many", `{"job": "flaky", "n": 2, "args": {"order": 7}}`, 200, "")
		r.await("GET /v1/desk/jobs", `{"name":"flaky","stored":2,"failing":2}`)
		r.expect("GET /v1/desk/jobs?name=flaky&after=1", "", 200, `"failing":[{"id":2,"name":"flaky","args":{"order":7},"failures":`)
		r.expect("GET /v1/desk/jobs?limit=1", "", 200, `"error":"rules/game.lua:9: not mended","due":"20`)
		r.expect("GET /v1/desk/jobs?name=count", "", 200, `"failing":[]`)
		// By themselves, twelve tries would take over half an hour.
		servertest.Eventually(t, "the first job has failed twelve times", func() bool {
			r.expect(retry, `{"id": 1}`, 200, "")
			_, reply := r.ask("GET /v1/desk/jobs?limit=1", "", "Authorization", "Bearer "+r.token)
			return strings.Contains(reply, `"failures":12`)
		})
		r.expect(retry, `{"name": "count"}`, 200, `{"jobs":0}`)
		r.expect(retry, `{}`, 400, "give one of")
		r.expect("POST /v1/desk/edit", `{"object": "till", "key": "mended", "value": true}`, 200, "")
		r.expect(retry, `{"all": true}`, 200, "")
		r.await("GET /v1/desk/jobs", `{"counts":[],"failing":[]}`)
		r.expect("GET /v1/desk/shared", "", 200, `"flaky":2`)
		if log := world.Log(); !strings.Contains(log, "an operator retried") || world.Metric("superserver_zone_reloads_total") > 0 {
			t.Errorf("the log: %s", log)
		}
	})
}

func TestTheDeskBansAndUnbans(t *testing.T) {
	t.Parallel()
	inBothShapes(t, nil, func(t *testing.T, r *rig, _ *servertest.Server) {
		ana := r.Join("Ana")
		r.expect("POST /v1/accounts/ban", `{"uid": 1, "reason": "a\nb"}`, 400, "one line")
		r.expect("POST /v1/accounts/ban", `{"uid": 2}`, 404, "not_found")
		r.expect("POST /v1/accounts/ban", `{"uid": 1} {"uid": 2}`, 400, "takes one")
		r.expect("POST /v1/accounts/ban", `{"uid": 1, "reason": "spam"}`, 200, "{}")
		if closed := servertest.Await[client.Closed](ana, nil); closed.Detail != "spam" {
			t.Errorf("got %+v", closed)
		}
		r.expect("GET /v1/desk/character?uid=1", "", 200, `"banned":true,"ban_reason":"spam"`)
		r.expect("POST /v1/accounts/unban", `{"name": "ana"}`, 200, "{}")
		r.Join("Ana")
		if log := r.Log(); !strings.Contains(log, "was_banned=true was_reason=spam") {
			t.Errorf("the log: %s", log)
		}
	})
}

func TestBansRenamesAndDeletionsAreRecordedWithWhatTheyReplaced(t *testing.T) {
	t.Parallel()
	r, _ := startDesk(t, "Brina")
	r.expect("GET /v1/desk/character?uid=1", "", 200, `"other_characters":[{"uid":2,"name":"Brina"}]`)
	for _, step := range []struct{ route, body, uid, record string }{
		{"accounts/ban", `{"uid": 1, "reason": "spam"}`, "2", `"was":{"banned":false},"value":{"ban_reason":"spam","banned":true}`},
		{"accounts/unban", `{"uid": 1}`, "1", `"was":{"ban_reason":"spam","banned":true},"value":{"banned":false}`},
		{"accounts/unban", `{"uid": 1}`, "1", `"was":{"ban_reason":"spam","banned":true},"value":{"banned":false}`}, // which changes nothing
		{"accounts/rename", `{"name": "BRINA", "to": "Cy"}`, "2", `"was":{"name":"Brina"},"value":{"name":"Cy"}`},
		{"accounts/delete", `{"uid": 1, "character": true}`, "", `"was":{"uids":[1]},"value":null`},
		{"accounts/delete", `{"uid": 2}`, "", `"was":{"account":1,"uids":[2]},"value":null`},
	} {
		r.expect("POST /v1/"+step.route, step.body, 200, "")
		r.expect("GET /v1/desk/edits?limit=1&uid="+step.uid, "", 200, `"key":"",`+step.record+`,"reason":"","from":"127.0.0.1:`)
	}
	servertest.Eventually(t, "the erasure leaves only the records of the deletions", func() bool {
		_, reply := r.ask("GET /v1/desk/edits", "", "Authorization", "Bearer "+r.token)
		return strings.Count(reply, `"id"`) == 2 && strings.Count(reply, `"uids"`) == 2
	})
}
