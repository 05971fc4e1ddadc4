package link

import "sync"

// Pair returns a link within one process. A Send is a call of the other
// side's receive function, so it costs no copy and wakes no goroutine.
func Pair() (GatewayEnd, ManagerEnd) {
	shared := &state{done: make(chan struct{})}
	var up func(*Up)
	var down func(*Down)
	return &memoryEnd[Up, Down]{shared, &up, &down}, &memoryEnd[Down, Up]{shared, &down, &up}
}

type state struct {
	once sync.Once
	done chan struct{}
}

func (s *state) Done() <-chan struct{} { return s.done }

func (s *state) Close() { s.once.Do(func() { close(s.done) }) }

func (s *state) Err() error {
	select {
	case <-s.done:
		return ErrClosed
	default:
		return nil
	}
}

type memoryEnd[Out, In any] struct {
	*state
	theirs *func(*Out)
	ours   *func(*In)
}

func (e *memoryEnd[Out, In]) Listen(receive func(*In)) { *e.ours = receive }

func (e *memoryEnd[Out, In]) Send(batch *Out) {
	if e.Err() == nil {
		(*e.theirs)(batch)
	}
}
