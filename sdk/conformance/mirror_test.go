package conformance_test

import (
	"math"
	"reflect"
	"strconv"
	"testing"
	"time"
)

func TestAPlayerSeesOthersEnterMoveChangeAndLeave(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana := s.join("ana")
		welcome, area := ana.next("welcome"), bounds{Width: 40, Height: 16}
		self := entity{ID: welcome.Self.ID, Kind: "player", Name: "ana", Position: spawn, Speed: 6}
		equal(t, "the welcome", welcome, happening{Type: "welcome", Self: self, Zone: "main", Map: "main.tmj", Bounds: area})
		brom := ana.next("enter").Entity
		equal(t, "the NPC", brom, entity{ID: brom.ID, Kind: "smith", Name: "Brom", Position: at(4.5, 2.5), Speed: 3})

		other := s.join("ben")
		ben := other.state().World.Self
		equal(t, "the newcomer", ana.next("enter").Entity, ben)
		ben.Position = position{X: 1.125, Y: 3.001, Z: -2.5, Facing: 90}
		other.do("step", fields{"position": ben.Position, "stop": true}).accepted()
		equal(t, "the step", ana.next("move"), happening{Type: "move", ID: ben.ID, Name: "ben", Position: ben.Position, Stop: true})
		other.play("pace", fields{"speed": 2.5})
		ben.Speed = 2.5
		equal(t, "the change", ana.next("change"), happening{Type: "change", Entity: ben})
		equal(t, "ben's own change", other.next("change"), happening{Type: "change", Entity: ben})

		want := world{Zone: "main", Map: "main.tmj", Bounds: area, View: 24, Self: self, Entities: []entity{brom, ben}}
		equal(t, "the newest world", ana.state().Newest, want)
		ana.until("all is drawn where it is", func(now state) bool { return reflect.DeepEqual(now.World, want) })
		for _, e := range []entity{self, ben, {}} {
			var got entity
			ana.do("entity", fields{"target": e.ID}).into(&got)
			equal(t, "one entity", got, e)
		}

		other.play("go", fields{"zone": "main", "x": 12, "y": 3})
		if jump := ana.next("move"); !jump.Jump || jump.Position.ground() != at(12, 3) {
			t.Errorf("a teleport showed as %v", jump)
		}
		other.play("go", fields{"zone": "main", "x": 39, "y": 3})
		equal(t, "going out of view", ana.next("leave"), happening{Type: "leave", ID: ben.ID, Name: "ben"})
		equal(t, "who is left", ana.state().World.Entities, []entity{brom})
	})
}

func TestPropertiesAreMerged(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana, ben := s.join("ana"), s.join("ben")
		for _, c := range []struct {
			show            fields
			changed, merged value
		}{
			{fields{"key": "hp", "value": 9}, `{"hp":9}`, `{"hp":9}`},
			{fields{"key": "帽", "value": []string{"red"}}, `{"帽":["red"]}`, `{"hp":9,"帽":["red"]}`},
			{fields{"key": "hp"}, `{"hp":null}`, `{"帽":["red"]}`},
		} {
			ana.play("show", c.show)
			for _, p := range []*player{ana, ben} {
				change := p.next("change")
				equal(t, p.name+"'s change", []value{change.Changed, change.Entity.Properties}, []value{c.changed, c.merged})
			}
			equal(t, "her own", ana.state().World.Self.Properties, c.merged)
			equal(t, "what ben draws", ben.sees("ana").Properties, c.merged)
		}
	})
}

func TestTalkCastsAndEmitsReachAllInView(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		const wide = "żółw 🐢 你好 \"<b>\\"
		ben, ana := s.join("ben"), s.join("安娜")
		id, brom, point := ben.sees("安娜").ID, ana.sees("Brom").ID, position{X: -1, Y: 2.125, Z: 3, Facing: 90}
		equal(t, "the event", ana.talk(wide).accepted().Event, "talk")
		equal(t, "the event", ana.do("cast", fields{"spell": "火", "target": brom}).accepted().Event, "cast")
		ana.do("cast", fields{"spell": "ice", "position": point}).accepted()
		ana.do("cast", fields{"spell": "light"}).accepted()
		ana.play("wave", fields{"to": wide})
		for _, p := range []*player{ana, ben} {
			p.next("emit")
			equal(t, "what "+p.name+" got", p.all("talk", "cast", "emit"), []happening{
				{Type: "talk", ID: id, Name: "安娜", Text: wide},
				{Type: "cast", ID: id, Name: "安娜", Spell: "火", Target: brom},
				{Type: "cast", ID: id, Name: "安娜", Spell: "ice", Position: point},
				{Type: "cast", ID: id, Name: "安娜", Spell: "light"},
				{Type: "emit", ID: id, Name: "wave", Data: valueOf(fields{"to": wide})},
			})
		}
	})
}

func TestOthersArePlayedInOrderAndNoSoonerThanTheDelay(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		const delay = 2 * time.Second
		ana, ben := s.join("ana", fields{"delay_ms": 0}), s.join("ben", fields{"delay_ms": delay.Milliseconds()})
		ben.sees("ana")
		began := time.Now()
		ana.step(3.5, 2.5, true).accepted()
		ana.talk("hi").accepted()
		ana.play("notes", fields{"from": 1, "to": 1})
		ana.next("notice") // a tick has passed
		ana.do("cast", fields{"spell": "fire"}).accepted()
		ana.play("wave", fields{})

		// A busy machine only makes things later, so being early is always wrong.
		early := func() bool { return time.Since(began) < delay*3/4 }
		now := ben.until("the step has arrived", func(now state) bool { return now.Newest.named("ana").Position.X == 3.5 })
		if played := ben.all("move", "talk", "notice"); early() && (now.World.named("ana").Position != spawn || len(played) > 0) {
			t.Errorf("before the delay, ben has played %v and draws %+v", played, now.World)
		}
		ben.next("emit")
		equal(t, "the order", each(ben.all("move", "talk", "notice", "cast", "emit"), func(h happening) string { return h.Type }),
			[]string{"move", "talk", "notice", "cast", "emit"})
		ben.until("ana is drawn where she is", func(now state) bool { return now.World.named("ana").Position.X == 3.5 })
	})
}

func TestNoticesComeOnceAndInOrder(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana := s.join("ana")
		ana.send("notes", fields{"from": 1, "to": 100})
		ana.send("go", fields{"zone": "mine", "x": 8, "y": 8})
		ana.await("welcome", func(h happening) bool { return h.Zone == "mine" })
		ana.play("notes", fields{"from": 101, "to": 200})
		equal(t, "the last", ana.await("notice", func(h happening) bool { return h.Data == "200" }).Name, "note")
		equal(t, "the notices", each(ana.all("notice", "gap"), data), numbers(200))
	}, lossy)
}

func TestServerTimeIsTheScriptsClock(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana := s.join("ana")
		for range 2 {
			// The estimate rests on the ticks that came soonest, so on a busy machine it may take a few.
			ana.until("the clocks agree", func(now state) bool {
				seconds, err := strconv.ParseFloat(string(ana.play("time", fields{})), 64)
				must(t, err)
				ana.play("wave", fields{})
				return math.Abs(now.ServerTime-seconds*1000) < 400
			})
			time.Sleep(time.Second) // it must run on while no tick comes
		}
	})
}
