package zone

// Publication is a message on its way to every zone.
type Publication struct {
	Topic, Data string
	count       count
}

// Publish sends a message to every zone's subscribers, this one's included.
func (z *Zone) Publish(topic, data string) error {
	if err := z.passOn(topic, data, false); err != nil {
		return err
	}
	z.txn.sends = true
	z.onApply(func() {
		r := &z.txn.relay
		m := Publication{topic, data, count{relays: r.onward(len(z.Atlas)), alone: r.onward(1), own: &reception{topic: topic}}}
		if r.heard != nil {
			m.count.parent = r.heard.own
		}
		z.afterCommit(&z.outbox.lane, z.txn.needs, len(data), func() { z.host.Publish(m) })
	})
	return nil
}

// Receive runs the subscribers of a published message.
func (z *Zone) Receive(m Publication) {
	if !z.hear(listener{"subscribe", m.Topic}, ifRoom, m.count, func() error { return z.rules.Message(m.Topic, m.Data) }) {
		z.host.Dropped("subscribe")
	}
}
