package events

const (
	// MaxName is the most bytes in the name of an event, a spell or a notice.
	MaxName = 64

	// MaxText is the most bytes in a line of talk, or in a verdict's reason or
	// detail: 500 characters of any script.
	MaxText = 2000

	// MaxJSON is the most bytes in an event's arguments, a verdict's reply, a
	// notice's data or an entity's public properties. With its other fields,
	// each still fits one 32 KiB message.
	MaxJSON = 30_000

	// MaxCoordinate bounds x, y and z on both sides of zero, so that a position,
	// and the difference of two, fits 32 bits as thousandths of a unit.
	MaxCoordinate = 1_000_000
)
