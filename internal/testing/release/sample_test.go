//go:build unix

package release_test

import (
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
)

// The sample has events that wait, shared objects, groups and instances, which are newer than the first release's client.
func TestAReleasesGoClientPlaysTodaysSampleWorld(t *testing.T) {
	eachRelease(t, func(t *testing.T, r *release) {
		s := proctest.Serve(t)
		ana := r.play(t, s, "ana")
		ana.expect(`{"type": "welcome", "zone": "town"}`)
		bo := servertest.Join(t, s.ClientConfig("bo"))

		ana.send(`{"event": "talk", "text": "/party invite bo"}`)
		ana.expect(`{"type": "verdict", "event": "talk", "ok": true}`)
		bo.Do("party_join", map[string]string{"name": "ana"})
		bo.Do("crypt", nil)
		crypt := servertest.Await(bo, func(w client.Welcome) bool { return w.Map == "crypt.tmx" }).Zone
		bo.Do("party_say", map[string]string{"text": "down"})
		ana.expect(`{"type": "notice", "name": "party_chat", "data": {"from": "bo", "message": "down", "text": "[party] bo: down"}}`)

		ana.do("crypt", `{}`)
		ana.expect(`{"type": "welcome", "zone": %q, "map": "crypt.tmx"}`, crypt)
		servertest.Await(bo, func(e client.Enter) bool { return e.Name == "ana" })
		ana.do("guild_found", `{"title": "Owls"}`)
		ana.send(`{"event": "guild_deposit", "args": {"amount": 30}}`)
		ana.expect(`{"type": "verdict", "event": "guild_deposit", "ok": true, "reply": {"bank": 30}}`)
		ana.send(`{"event": "guild_withdraw", "args": {"amount": 31}}`)
		ana.expect(`{"type": "verdict", "event": "guild_withdraw", "ok": false, "reason": "not_enough_gold"}`)

		s.Kill()
		s.Start()
		ana.expect(`{"type": "welcome", "zone": %q}`, crypt)
		ana.send(`{"event": "guild_withdraw", "args": {"amount": 30}}`)
		ana.expect(`{"type": "verdict", "event": "guild_withdraw", "ok": true, "reply": {"bank": 0}}`)
		ana.do("crypt", `{}`)
		ana.expect(`{"type": "welcome", "zone": "town"}`)
		ana.logoff()
	})
}
