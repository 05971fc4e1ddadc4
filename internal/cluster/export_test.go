package cluster

import (
	"context"
	"time"

	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/store"
)

const MaxQuestions = maxQuestions

func (n *Node) Dial(ctx context.Context, holder string) (link.GatewayEnd, error) {
	end, _, err := n.dial(ctx, store.Holder{ID: holder})
	return end, err
}

func (n *Node) SetVersion(version int) { n.version = version }

func (n *Node) SetQueueLimit(bytes int) { n.queueLimit = bytes }

func (n *Node) SetTiming(heartbeat, silence, answer time.Duration) {
	n.timing = timing{heartbeat, silence, answer}
}
