package zone

import (
	"cmp"

	"github.com/superserver/superserver/internal/store"
)

// Publication is a message on its way to every zone.
type Publication struct {
	Topic, Data string
	relays      int
}

// Publish sends a message to every zone's subscribers, this one's included.
func (z *Zone) Publish(topic, data string) error {
	err := cmp.Or(z.charge(len(topic)+len(data)), checkKey(topic, store.MaxTopic), z.txn.relay.passOn(len(z.Atlas)))
	if err != nil {
		return err
	}
	z.txn.sends = true
	z.onApply(func() {
		m := Publication{topic, data, z.txn.relay.onward()}
		z.afterCommit(&z.outbox.lane, z.txn.needs, len(data), func() { z.host.Publish(m) })
	})
	return nil
}

// Receive runs the subscribers of a published message.
func (z *Zone) Receive(m Publication) {
	if !z.hear(listener{"subscribe", m.Topic}, ifRoom, m.relays, func() error { return z.rules.Message(m.Topic, m.Data) }) {
		z.host.Dropped("subscribe")
	}
}
