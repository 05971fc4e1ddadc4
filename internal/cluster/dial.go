package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go"

	"github.com/superserver/superserver/internal/store"
)

var errNoManager = errors.New("no manager runs on this database: start `superserver manager` with the same --database")

// dial opens a link to the lease's holder, and returns the manager's name. The
// manager's questions are answered for as long as the link lasts.
func (n *Node) dial(ctx context.Context, holder store.Holder) (_ *gatewayEnd, manager string, err error) {
	if holder.ID == "" {
		return nil, "", errNoManager
	}
	ctx, cancel := context.WithTimeout(ctx, n.timing.answer)
	defer cancel()
	request, _ := json.Marshal(hello{n.version, n.cfg.Build, n.cfg.Name}) // of strings and a number
	conn := n.conn.Load()
	m, err := conn.RequestWithContext(ctx, helloSubject(holder.ID), request)
	if err != nil {
		return nil, "", n.unanswered(holder)
	}
	var reply greeting
	switch {
	case json.Unmarshal(m.Data, &reply) != nil:
		return nil, "", errMalformed
	case reply.Refusal != "":
		return nil, "", errors.New(reply.Refusal)
	}
	var questions *nats.Subscription
	if questions, err = conn.Subscribe(askGatewaySubject(reply.Link), n.answer); err != nil {
		return nil, "", err
	}
	e := &gatewayEnd{}
	if err = e.open(n, conn, downSubject(reply.Link), upSubject(reply.Link), false); err != nil {
		_ = questions.Unsubscribe()
		return nil, "", err
	}
	n.background(func() {
		<-e.Done()
		_ = questions.Unsubscribe() // fails only if the connection has closed
	})
	return e, reply.Name, nil
}

func (n *Node) unanswered(holder store.Holder) error {
	if !n.conn.Load().IsConnected() {
		return ErrAway
	}
	return fmt.Errorf("process %d on %q holds the database and does not answer on NATS: it is starting, frozen or dead, or it is no `manager` with the same --nats", holder.PID, holder.Host)
}
