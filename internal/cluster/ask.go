package cluster

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/nats-io/nats.go"

	"github.com/superserver/superserver/internal/pause"
)

// AskManager puts a question to the Config.Answer of the lease's holder.
func (n *Node) AskManager(ctx context.Context, question []byte) ([]byte, error) {
	holder, err := n.readHolder(ctx)
	switch {
	case err != nil:
		return nil, err
	case holder.ID == "":
		return nil, errNoManager
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() { // a question may wait for minutes, so give up if the lease changes hands
		for pause.For(ctx, n.timing.answer) {
			if now, err := n.readHolder(ctx); err == nil && now.ID != holder.ID {
				cancel()
			}
		}
	}()
	answer, err := n.ask(ctx, askManagerSubject(holder.ID), question)
	if errors.Is(err, errNobody) || errors.Is(err, errNoAnswer) {
		err = n.unanswered(holder)
	}
	return answer, err
}

var (
	errNoAnswer = errors.New("it does not answer")
	errTooMany  = fmt.Errorf("it is answering %d questions already", maxQuestions)
)

// ask sends a question, which fits one message, and gathers the answer's pieces.
func (n *Node) ask(ctx context.Context, subject string, question []byte) (answer []byte, err error) {
	conn := n.conn.Load()
	inbox, err := conn.SubscribeSync(conn.NewInbox())
	if err != nil {
		return nil, ErrAway
	}
	defer func() { _ = inbox.Unsubscribe() }() // fails only if the connection has closed
	if conn.PublishRequest(subject, inbox.Subject, question) != nil {
		return nil, ErrAway
	}
	var pieces joiner
	for last := false; !last; {
		m, err := inbox.NextMsgWithContext(ctx)
		switch {
		case errors.Is(err, nats.ErrNoResponders):
			return nil, errNobody
		case err != nil:
			return nil, errNoAnswer
		}
		var data []byte
		if data, last, err = pieces.take(m); err != nil {
			return nil, err
		}
		if answer = append(answer, data...); len(answer) > maxQueued {
			return nil, fmt.Errorf("its answer is over %d MiB", maxQueued>>20)
		}
	}
	if len(answer) == 0 {
		return nil, errTooMany
	}
	return answer, nil
}

// answer replies in the background, since one question may wait for others.
// An empty answer is a refusal. If a reply cannot be sent, the asker times out.
func (n *Node) answer(m *nats.Msg) {
	reply := &splitter{conn: n.conn.Load(), subject: m.Reply}
	select {
	case n.asking <- struct{}{}:
		n.background(func() {
			leave := sync.OnceFunc(func() { <-n.asking })
			defer leave()
			_, _ = reply.send(n.cfg.Answer(context.WithValue(n.ctx, placeKey{}, leave), m.Data), true)
		})
	default:
		_, _ = reply.send(nil, true)
	}
}

type placeKey struct{}

// StepAside stops a question from counting among those that are answered at once. It is for
// slow questions that are limited elsewhere. With any context but Config.Answer's, it does nothing.
func StepAside(ctx context.Context) {
	if leave, ok := ctx.Value(placeKey{}).(func()); ok {
		leave()
	}
}
