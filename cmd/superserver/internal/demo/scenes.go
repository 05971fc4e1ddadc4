package demo

import (
	"strings"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/events"
)

type scene struct {
	title string
	run   func()
}

func (p *playthrough) scenes() []scene {
	return []scene{
		{"Log in", p.logIn},
		{"Walk and talk", p.walkAndTalk},
		{"The server checks every step", p.leap},
		{"Lua runs the shop", p.shop},
		{"A spell", p.spell},
		{"A trade is all or nothing", p.trade},
	}
}

func (p *playthrough) logIn() {
	p.ana = p.join("Ana")
	p.hear(p.ana, "Brom")
	p.ben = p.join("Ben")
}

func (p *playthrough) walkAndTalk() {
	from := p.ana.Position()
	p.walk(p.ana, from.X+4, from.Y-4)
	p.walk(p.ben, from.X-3, from.Y+2)
	p.accepted(p.ben.Talk("Ana, could you get me a sword?"))
	p.hear(p.ana, "Ben")
}

func (p *playthrough) leap() {
	from := p.ben.Position()
	to := client.Position{X: from.X + 30, Y: from.Y}
	v := p.outcome(events.ReasonTooFast)(p.ben.Step(to, true))
	p.print(p.ben, "leaps to %s: %s", point(to), describe(v))
	back := next(p, p.ben, func(h client.Placed) bool { return h.Correction })
	p.expect(back.Position.Distance(from) == 0, "Ben was put at %s, not back at %s", point(back.Position), point(from))
	p.print(p.ben, "is put back at %s", point(back.Position))
}

func (p *playthrough) shop() {
	p.accepted(p.ana.Interact(p.find(p.ana, "Brom").ID))
	prompt := next(p, p.ana, func(q client.Prompt) bool { return len(q.Choices) > 0 })
	if p.err != nil {
		return
	}
	p.print(p.ana, "is asked by %s: %q", prompt.Name, prompt.Text)
	p.print(p.ana, "answers %q: %s", prompt.Choices[0], describe(p.accepted(p.ana.Answer(prompt.ID, 1))))
	v := p.outcome("not_enough_gold")(p.ana.Send("buy", map[string]any{"item": "sword", "count": 9}))
	p.print(p.ana, "orders 9 more: %s", describe(v))
	p.inventory(p.ana, 40, 1)
}

func (p *playthrough) inventory(b *Bot, gold, swords int) {
	reply := p.accepted(b.Send("inventory", nil)).Reply
	bag := decode[struct {
		Gold  int
		Items map[string]int
	}](p, reply)
	p.expect(bag.Gold == gold && bag.Items["sword"] == swords, "%s has %s, not %d gold and %d swords", b.Name, reply, gold, swords)
	p.print(b, "has %s", reply)
}

// told is what the playthrough reads of the sample world's notices.
type told struct {
	Text    string
	Version int
}

func (p *playthrough) spell() {
	dummy := p.find(p.ana, "Dummy")
	p.print(p.ana, "casts fire at the %s: %s", dummy.Name, describe(p.outcome(events.ReasonTooFar)(p.ana.Cast("fire", dummy.ID))))
	p.walk(p.ana, dummy.Position.X+3, dummy.Position.Y-2)
	p.print(p.ana, "casts it again: %s", describe(p.accepted(p.ana.Cast("fire", dummy.ID))))
	hit := next(p, p.ben, func(e client.Emit) bool { return e.ID == dummy.ID })
	p.print(p.ben, "sees: %q", decode[told](p, hit.Data).Text)
}

func (p *playthrough) trade() {
	p.accepted(p.ana.Talk("/trade Ben"))
	p.accepted(p.ben.Talk("/trade Ana"))
	p.accepted(p.ana.Send("trade_offer", map[string]any{"item": "sword"}))
	fair := p.bid(15)
	p.bid(1)
	v := p.outcome("offer_changed")(p.ana.Send("trade_accept", map[string]any{"version": fair}))
	p.print(p.ana, "accepts the earlier offer: %s", describe(v))

	fair = p.bid(15)
	for _, b := range []*Bot{p.ana, p.ben} {
		p.print(b, "agrees: %s", describe(p.accepted(b.Send("trade_accept", map[string]any{"version": fair}))))
	}
	p.inventory(p.ana, 55, 0)
	p.inventory(p.ben, 35, 1)
}

// bid has Ben offer gold, and returns the version of the trade that Ana is then shown.
func (p *playthrough) bid(gold int) int {
	p.accepted(p.ben.Send("trade_offer", map[string]any{"item": "gold", "count": gold}))
	notice := next(p, p.ana, func(n client.Notice) bool {
		return n.Name == "trade" && decode[struct{ Get map[string]int }](p, n.Data).Get["gold"] == gold
	})
	trade := decode[told](p, notice.Data)
	terms, _, _ := strings.Cut(trade.Text, " /")
	p.print(p.ana, "is shown: %q", terms)
	return trade.Version
}
