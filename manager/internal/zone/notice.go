package zone

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/store"
)

func checkNoticeName(name string) error {
	if strings.HasPrefix(name, "$") {
		return fmt.Errorf("%q: names that begin with $ are the server's own", name)
	}
	return checkKey(name, events.MaxName)
}

// notify sends a notice with the first tick after the given commit.
func (z *Zone) notify(p *Player, needs uint64, name, data string) {
	z.afterCommit(&p.lane, needs, len(data), func() {
		p.notices = append(p.notices, link.Notice{Session: p.visit.Session, Name: name, Data: data})
	})
}

// Send gives players a notice. Those who have left are passed over.
func (z *Zone) Send(name, data string, to ...*Player) error {
	if err := cmp.Or(z.charge(len(name)+len(data)), checkNoticeName(name)); err != nil {
		return err
	}
	z.txn.sends = true
	for _, p := range to {
		if err := z.charge(0); err != nil {
			return err
		}
		if !p.gone {
			z.onApply(func() { z.notify(p, z.txn.needs, name, data) })
		}
	}
	return nil
}

// Publication is a message on its way to every zone.
type Publication struct {
	Topic, Data string
	relays      int // the subscribers that led to it, one after another
}

// Publish sends a message to every zone's subscribers, this one's included.
func (z *Zone) Publish(topic, data string) error {
	if err := cmp.Or(z.charge(len(topic)+len(data)), checkKey(topic, store.MaxTopic)); err != nil {
		return err
	}
	if z.relays > maxRelays {
		return fmt.Errorf("subscribers have passed this on %d times; does one publish the topic that it hears? zone:emit tells players", maxRelays)
	}
	m := Publication{topic, data, z.relays}
	z.txn.sends = true
	z.onApply(func() {
		z.afterCommit(&z.outbox.lane, z.txn.needs, len(data), func() { z.host.Publish(m) })
	})
	return nil
}

// Receive runs the subscribers of a published message.
func (z *Zone) Receive(m Publication) {
	z.relays = m.relays + 1
	z.transact("subscribe", ifRoom, func() error { return z.rules.Message(m.Topic, m.Data) })
	z.relays = 0
	z.settle()
}
