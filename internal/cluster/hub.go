package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/nats-io/nats.go"

	"github.com/superserver/superserver/internal/link"
)

// Hub is the active manager's side of the cluster: it gives gateways their links.
type Hub struct {
	node    *Node
	holder  string
	connect func(link.ManagerEnd)

	mu            sync.Mutex
	conn          *nats.Conn // that has the subscriptions
	subscriptions []*nats.Subscription
	gateways      map[*managerEnd]Gateway
	refusal       string // the last that was logged
	closed        bool
}

// Gateway is one that has a link to this manager.
type Gateway struct {
	Name string
	node *Node
	link string
}

// Ask puts a question to the gateway's Config.Answer.
func (g Gateway) Ask(ctx context.Context, question []byte) ([]byte, error) {
	return g.node.ask(ctx, askGatewaySubject(g.link), question)
}

// Host serves as the manager that holds the lease under the given name, until
// Close. It passes each new link to connect, which must call Listen.
func (n *Node) Host(holder string, connect func(link.ManagerEnd)) (*Hub, error) {
	h := &Hub{node: n, holder: holder, connect: connect, gateways: map[*managerEnd]Gateway{}}
	n.hub.Store(h) // first, so that a redial from now on finds it
	if err := h.listen(); err != nil {
		h.Close()
		return nil, err
	}
	return h, nil
}

// listen subscribes on the node's latest connection, if it has not done so yet.
func (h *Hub) listen() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	conn := h.node.conn.Load()
	if h.closed || h.conn == conn {
		return nil
	}
	h.conn, h.subscriptions = conn, nil
	for subject, handle := range map[string]nats.MsgHandler{helloSubject(h.holder): h.greet, askManagerSubject(h.holder): h.node.answer} {
		subscription, err := conn.Subscribe(subject, handle)
		switch {
		case errors.Is(err, nats.ErrConnectionClosed):
			return nil // redial calls again, with the next connection
		case err != nil:
			return fmt.Errorf("cannot listen on NATS: %w", err)
		}
		h.subscriptions = append(h.subscriptions, subscription)
	}
	return nil
}

func (h *Hub) greet(m *nats.Msg) {
	h.mu.Lock()
	defer h.mu.Unlock()
	reply := greeting{Name: h.node.cfg.Name}
	var err error
	if reply.Link, err = h.admit(m.Data); err != nil {
		if reply.Refusal = err.Error(); reply.Refusal != h.refusal { // the gateway tries again and again
			h.refusal = reply.Refusal
			h.node.cfg.Log.Error("refused a gateway", "error", err)
		}
	}
	encoded, _ := json.Marshal(reply) // of strings
	_ = m.Respond(encoded)            // the gateway asks again, and this link falls silent
}

func (h *Hub) admit(request []byte) (id string, err error) {
	n := h.node
	var from hello
	switch {
	case json.Unmarshal(request, &from) != nil:
		return "", errors.New("the request for a link is malformed")
	case from.Version != n.version:
		return "", fmt.Errorf("the gateway %q (superserver %s) speaks version %d of the link, and the manager %q (superserver %s) version %d: upgrade the older one",
			from.Name, from.Build, from.Version, n.cfg.Name, n.cfg.Build, n.version)
	case h.closed:
		return "", errors.New("the manager is stopping")
	case len(h.gateways) >= maxGateways:
		return "", fmt.Errorf("the manager has %d gateways, which is the most that it takes", maxGateways)
	}
	id, e := rand.Text(), &managerEnd{}
	if err := e.open(n, h.conn, upSubject(id), downSubject(id), true); err != nil {
		return "", err
	}
	h.connect(e)
	h.gateways[e] = Gateway{from.Name, n, id}
	n.cfg.Log.Info("a gateway joined", "gateway", from.Name, "version", from.Build)
	n.background(func() { h.await(e, from.Name) })
	return id, nil
}

func (h *Hub) await(e *managerEnd, name string) {
	<-e.Done()
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.gateways, e)
	if err := e.Err(); errors.Is(err, link.ErrClosed) {
		h.node.cfg.Log.Info("a gateway left", "gateway", name)
	} else {
		h.node.cfg.Log.Warn("a gateway's link broke; its players are saved and leave the world", "gateway", name, "error", err)
	}
}

// Close takes no more links, and breaks each after the batches already sent.
func (h *Hub) Close() {
	h.node.hub.CompareAndSwap(h, nil)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.closed = true
	for _, s := range h.subscriptions {
		_ = s.Unsubscribe() // fails only if the connection has closed
	}
	for e := range h.gateways {
		e.Close()
	}
}

// Gateways lists, by name, those linked to this node. Only the active manager has any.
func (n *Node) Gateways() []Gateway {
	h := n.hub.Load()
	if h == nil {
		return nil
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	var gateways []Gateway
	for e, g := range h.gateways {
		if e.heard.Load() != 0 {
			gateways = append(gateways, g)
		}
	}
	slices.SortFunc(gateways, func(a, b Gateway) int { return cmp.Compare(a.Name, b.Name) })
	return gateways
}
