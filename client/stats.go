package client

import "github.com/superserver/superserver/cryptoudp"

// Stats describes the connection. The embedded part is the latest session's;
// the counts below it run through all sessions.
type Stats struct {
	cryptoudp.Stats
	InWorld      bool // events can be sent
	FeedAttached bool
	Tunnelled    bool // the feed carries the datagrams, one way or both, for want of UDP
	OpenEvents   int  // that await a verdict

	Sessions         uint64
	Feeds            uint64 // connections that attached
	FeedBytes        uint64 // received
	DatagramsRefused uint64 // received, but damaged, repeated or forged
	DatagramsUnsent  uint64 // for want of a socket, or of room on the feed
	QueueOverflows   uint64 // each made a Refresh
	LateSteps        uint64 // held steps that were confirmed after their time
	// LoginError is why the last attempt to log in again failed, until one succeeds.
	LoginError error
}

// Stats returns the figures of this moment.
func (c *Client) Stats() Stats {
	c.mu.Lock()
	defer c.mu.Unlock()
	stats := c.stats
	if s := c.session; s != nil {
		stats.Stats, stats.FeedAttached = s.peerStats(), s.tunnel != nil
		stats.Tunnelled = stats.Path.Tunnel || stats.FeedAttached && s.heardByFeed
	}
	stats.InWorld, stats.OpenEvents = c.ready() == nil, len(c.open)
	stats.QueueOverflows, stats.LateSteps = c.mirror.playout.queue.overflows, c.mirror.avatar.lateSteps
	return stats
}
