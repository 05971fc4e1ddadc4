package link

import (
	"encoding/binary"
	"errors"
	"math"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// Version names the encoding and the meaning of batches between processes.
// Raise it with any change that an older gateway or manager would misread.
const Version = 1

// ErrMalformed is returned for bytes that are not a batch of this Version.
var ErrMalformed = errors.New("a batch is malformed")

// laterKind encodes what was added after the first release, in a form that the manager of that
// release reads as an unknown input and ignores: the kind, then two numbers. If the second has
// carriesBit, they are a Carries's Session and Bytes. Otherwise they are the next Join's Account and Login.
const (
	laterKind  InputKind = 0
	carriesBit           = 1 << 63
)

func (in *Input) hasLogin() bool { return in.Account|in.Login != 0 }

// Append encodes the batch.
func (u *Up) Append(dst []byte) []byte {
	entries := uint64(len(u.Inputs))
	for i := range u.Inputs {
		entries += bit(u.Inputs[i].hasLogin())
	}
	dst = appendNumbers(dst, entries)
	for i := range u.Inputs {
		in := &u.Inputs[i]
		if in.Kind == Carries {
			dst = appendNumbers(dst, uint64(laterKind), uint64(in.Session), carriesBit|uint64(in.Bytes))
			continue
		}
		if in.hasLogin() {
			dst = appendNumbers(dst, uint64(laterKind), in.Account, in.Login)
		}
		dst = appendNumbers(dst, uint64(in.Kind), uint64(in.Session))
		if in.Kind != Event {
			dst = appendNumbers(dst, in.Character)
			continue
		}
		var scratch [64]byte // room for a step
		dst = appendNumbers(dst, uint64(in.Channel), uint64(in.Silence))
		dst = appendBytes(dst, wire.AppendEvent(scratch[:0], &in.Event))
	}
	return dst
}

// Parse replaces the batch with a decoded one, and keeps nothing of data.
func (u *Up) Parse(data []byte) error {
	r := reader{data: data}
	clear(u.Inputs)
	u.Inputs = u.Inputs[:0]
	var account, login uint64
	for n := r.count(); n > 0 && !r.failed; n-- {
		kind := InputKind(r.atMost(uint64(Leave)))
		if kind == laterKind {
			if first, second := r.number(), r.number(); second&carriesBit != 0 {
				u.Inputs = append(u.Inputs, Input{Kind: Carries, Session: Session(first), Bytes: uint32(second)})
			} else {
				account, login = first, second
			}
			continue
		}
		u.Inputs = append(u.Inputs, Input{Kind: kind, Session: r.session(), Account: account, Login: login})
		account, login = 0, 0
		in := &u.Inputs[len(u.Inputs)-1]
		if in.Kind != Event {
			in.Character = r.number()
			continue
		}
		in.Channel, in.Silence = r.byte(), time.Duration(r.atMost(math.MaxInt64))
		if wire.ParseEvent(r.bytes(), &in.Event) != nil {
			return ErrMalformed
		}
	}
	return r.end()
}

// Append encodes the batch, with only those bytes of Data that it points at.
// The rest are what other gateways' players see.
func (d *Down) Append(dst []byte) []byte {
	kept := keep(d)
	defer kept.free()
	dst = kept.appendData(dst, d.Data)

	dst = appendNumbers(dst, uint64(len(d.Replies)))
	for _, reply := range d.Replies {
		dst = appendNumbers(dst, uint64(reply.Session), uint64(reply.Channel), bit(reply.Verdict))
		dst = kept.appendRange(dst, reply.Message)
	}
	dst = appendNumbers(dst, uint64(len(d.Views)))
	for _, view := range d.Views {
		dst = appendNumbers(dst, uint64(view.Session), uint64(view.End-view.First)<<1|bit(view.Snapshot))
		for _, r := range d.Ranges[view.First:view.End] {
			dst = kept.appendRange(dst, r)
		}
	}
	dst = appendNumbers(dst, uint64(len(d.Notices)))
	for i, n := range d.Notices {
		// An announcement is the same for everyone, and is sent once.
		again := i > 0 && n.Name == d.Notices[i-1].Name && n.Data == d.Notices[i-1].Data
		if dst = appendNumbers(dst, uint64(n.Session), bit(again)); !again {
			dst = appendBytes(appendBytes(dst, n.Name), n.Data)
		}
	}
	dst = appendNumbers(dst, uint64(len(d.Closed)))
	for _, closed := range d.Closed {
		dst = appendBytes(appendNumbers(dst, uint64(closed.Session), uint64(closed.Reason)), closed.Text)
	}
	return dst
}

// Parse replaces the batch with a decoded one, whose Data is a part of data.
// Every range of a batch that parses lies within its Data.
func (d *Down) Parse(data []byte) error {
	r := reader{data: data}
	d.Reset()
	d.Data = r.bytes()
	for n := r.count(); n > 0 && !r.failed; n-- {
		d.Replies = append(d.Replies, Reply{r.session(), r.byte(), r.atMost(1) == 1, r.within(d.Data)})
	}
	for n := r.count(); n > 0 && !r.failed; n-- {
		session, shape := r.session(), r.number()
		view := View{Session: session, Snapshot: shape&1 == 1, First: uint32(len(d.Ranges))}
		for ranges := shape >> 1; ranges > 0 && !r.failed; ranges-- {
			d.Ranges = append(d.Ranges, r.within(d.Data))
		}
		view.End = uint32(len(d.Ranges))
		d.Views = append(d.Views, view)
	}
	var notice Notice
	for n := r.count(); n > 0 && !r.failed; n-- {
		if notice.Session = r.session(); r.atMost(1) == 0 {
			notice.Name, notice.Data = string(r.bytes()), string(r.bytes())
		}
		d.Notices = append(d.Notices, notice)
	}
	for n := r.count(); n > 0 && !r.failed; n-- {
		d.Closed = append(d.Closed, Closed{r.session(), cryptoudp.Reason(r.byte()), string(r.bytes())})
	}
	return r.end()
}

func appendNumbers(dst []byte, numbers ...uint64) []byte {
	for _, n := range numbers {
		dst = binary.AppendUvarint(dst, n)
	}
	return dst
}

func appendBytes[T string | []byte](dst []byte, b T) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(b))), b...)
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// reader yields zeros after its first failure.
type reader struct {
	data   []byte
	failed bool
}

func (r *reader) atMost(limit uint64) uint64 {
	n, size := binary.Uvarint(r.data)
	if size <= 0 || n > limit {
		r.data, r.failed = nil, true
		return 0
	}
	r.data = r.data[size:]
	return n
}

func (r *reader) number() uint64   { return r.atMost(math.MaxUint64) }
func (r *reader) session() Session { return Session(r.number()) }
func (r *reader) byte() uint8      { return uint8(r.atMost(math.MaxUint8)) }

// count reads a number of things that each take at least a byte.
func (r *reader) count() int { return int(r.atMost(uint64(len(r.data)))) }

func (r *reader) bytes() []byte {
	n := r.count()
	if n > len(r.data) {
		r.data, r.failed = nil, true
		return nil
	}
	b := r.data[:n:n]
	r.data = r.data[n:]
	return b
}

func (r *reader) within(data []byte) Range {
	start := r.atMost(uint64(len(data)))
	return Range{uint32(start), uint32(start + r.atMost(uint64(len(data))-start))}
}

func (r *reader) end() error {
	if r.failed || len(r.data) > 0 {
		return ErrMalformed
	}
	return nil
}
