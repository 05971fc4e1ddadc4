package client

import "github.com/superserver/superserver/cryptoudp"

// Stats describes the connection. The embedded figures are the latest session's. The counts from Sessions
// on are totals over all sessions.
type Stats struct {
	cryptoudp.Stats
	InWorld      bool // events can be sent
	FeedAttached bool
	Tunnelled    bool // UDP does not work, so the feed carries the datagrams, one way or both
	OpenEvents   int  // that await a verdict

	Sessions         uint64
	Feeds            uint64 // connections that attached
	FeedBytes        uint64 // received
	DatagramsRefused uint64 // received, but damaged, repeated or forged
	DatagramsUnsent  uint64 // because there was no socket, or no room on the feed
	QueueOverflows   uint64 // times that the game fell behind and got a Refresh
	LateSteps        uint64 // steps that were held, and confirmed too late to draw on time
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
