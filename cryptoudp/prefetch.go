package cryptoudp

import "github.com/superserver/superserver/internal/prefetch"

// Prefetch asks the processor for the memory that the next datagram will need, and changes
// nothing. A server with thousands of peers saves time by calling it for a whole batch of datagrams before it receives any.
func (p *Peer) Prefetch() {
	prefetch.Cipher(p.in.aead)
	prefetch.Cipher(p.out.aead)
	prefetch.Slice(p.channels[:min(len(p.channels), 4)])
	prefetch.Value(&p.packet[0])
	p.sent.packets.prefetch()
	p.sent.parts.prefetch()
}

// prefetch loads the oldest item, and the place of the next.
func (q *queue[T]) prefetch() {
	prefetch.Slice(q.buf[q.head:min(q.head+2, cap(q.buf))])
}
