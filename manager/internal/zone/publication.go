package zone

// Publication is a message on its way to every zone.
type Publication struct {
	Topic, Data string
	Chain       Chain
}

// Publish sends a message to every zone's subscribers, this one's included.
func (z *Zone) Publish(topic, data string) error {
	chain, err := z.admitMessage(topic, data, false)
	if err != nil {
		return err
	}
	z.txn.sends = true
	z.onApply(func() {
		z.afterCommit(&z.outbox.lane, z.txn.needs, len(data), func() { z.host.Publish(Publication{topic, data, chain}) })
	})
	return nil
}

// Receive runs the subscribers of a published message.
func (z *Zone) Receive(m Publication) {
	if z.Ended() {
		return
	}
	defer z.workFor(z.workFor(Payer{Name: SubscribeWork}))
	if !z.handle(listener{"subscribe", m.Topic}, ifRoom, &handling{Chain: m.Chain}, func() error { return z.rules.Message(m.Topic, m.Data) }) {
		z.host.Dropped("subscribe")
	}
}
