package wire

import "github.com/superserver/superserver/events"

// AppendEvent encodes an event as one message.
func AppendEvent(dst []byte, e *events.Event) []byte {
	dst = appendUint(appendUint(append(dst, byte(e.Kind)), e.Ref), e.Generation)
	switch e.Kind {
	case events.KindWalk:
		dst = append(appendPosition(dst, e.Position), flag(e.Stop, 1))
	case events.KindCast:
		dst = appendAim(appendString(dst, e.Name), e.Target, e.AtPoint, e.Position)
	case events.KindTalk:
		dst = appendString(dst, e.Text)
	case events.KindInteract:
		dst = appendUint(dst, e.Target)
	case events.KindAnswer:
		dst = appendUint(appendUint(dst, e.Prompt), e.Choice)
	case events.KindGame:
		dst = appendString(appendString(dst, e.Name), e.Args)
	}
	return dst
}

// ParseEvent decodes one message into e. Of an unknown kind it reads Ref and Generation,
// so that the event can be rejected.
func ParseEvent(message []byte, e *events.Event) error {
	r := reader{data: message}
	*e = events.Event{Kind: events.Kind(r.byte()), Ref: r.uint32(), Generation: r.uint32()}
	switch e.Kind {
	case events.KindWalk:
		e.Position, e.Stop = r.position(), r.byte()&1 != 0
	case events.KindCast:
		e.Name = r.string()
		e.Target, e.AtPoint, e.Position = r.aim()
	case events.KindTalk:
		e.Text = r.string()
	case events.KindInteract:
		e.Target = events.EntityID(r.uint32())
	case events.KindAnswer:
		e.Prompt, e.Choice = r.uint32(), r.uint32()
	case events.KindGame:
		e.Name, e.Args = r.string(), r.string()
	}
	return r.err()
}

// appendAim encodes what a spell is cast at, in events and in records.
func appendAim(dst []byte, target events.EntityID, atPoint bool, point events.Position) []byte {
	if atPoint {
		return appendPosition(append(dst, 0, 1), point)
	}
	return append(appendUint(dst, target), 0)
}

func (r *reader) aim() (target events.EntityID, atPoint bool, point events.Position) {
	target = events.EntityID(r.uint32())
	if r.byte()&1 != 0 {
		return 0, true, r.position()
	}
	return target, false, events.Position{}
}
