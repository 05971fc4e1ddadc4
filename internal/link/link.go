// Package link is where a gateway and the manager meet. A link carries batches
// of plain values each way, in order and without loss, or else breaks for good.
// It holds no state but that: each side owns its queues and their bounds.
package link

import "errors"

// ErrClosed is why a link broke when one of its ends closed it.
var ErrClosed = errors.New("the link was closed")

// End is one side of a link. Its methods are safe for concurrent use.
type End[Out, In any] interface {
	// Listen sets the function that gets the other side's batches. Call it
	// once, before the other side sends. The function may run on the sender's
	// goroutine, and on several at once. It must not block, and must copy what
	// it keeps of the batch. It may call Send.
	Listen(receive func(*In))

	// Send passes a batch on, and never blocks. The batch is the caller's again
	// when Send returns. Hold no lock that either side's receive function takes.
	// A broken link discards the batch.
	Send(*Out)

	// Done is closed when the link breaks. All its sessions are then over.
	Done() <-chan struct{}
	// Err tells why the link broke, and is nil until then.
	Err() error
	// Close breaks the link, after the batches already sent.
	Close()
}

// GatewayEnd and ManagerEnd are the two sides of a link.
type (
	GatewayEnd = End[Up, Down]
	ManagerEnd = End[Down, Up]
)
