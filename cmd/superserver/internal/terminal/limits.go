package terminal

import (
	"time"

	"github.com/superserver/superserver/events"
)

const (
	// frameTime is the pace while something moves; a walker crosses a column in 83 ms.
	frameTime = 40 * time.Millisecond
	// idleTime is the pace otherwise, for the connection's figures.
	idleTime = time.Second
	// afterglow is how long frames go on after a move, which is longer than one takes to play.
	afterglow = 350 * time.Millisecond
	flashTime = 800 * time.Millisecond
	// silence is how long the server may go unheard before the screen says so: over two missed pings.
	silence = 2500 * time.Millisecond

	// repeatGap tells a held key from taps: no finger is this quick, and no keyboard slower.
	repeatGap = 110 * time.Millisecond
	// lead is how far ahead of the player a held key keeps the goal: a step and a half.
	lead = 150 * time.Millisecond
	// againGap keeps a held Space or digit within the server's rates.
	againGap = 300 * time.Millisecond
	// answerGap keeps a digit that was meant for a dialogue from casting a spell.
	answerGap = 600 * time.Millisecond
	// replyTime is how long after a command the messages count as its reply.
	replyTime = 1500 * time.Millisecond

	// maxEntries and maxEntryBytes bound the scrollback; the oldest go, and a longer one ends in "…".
	maxEntries    = 2000
	maxEntryBytes = 8000
	maxHistory    = 200
	// maxLine holds the longest event that the server takes.
	maxLine = events.MaxName + 1 + events.MaxJSON
	// maxCluster holds the longest emoji, of 35 bytes. More marks on one letter would smear other lines.
	maxCluster = 40
	// maxLabels is how many of the nearest get a name on the map, which more would hide.
	maxLabels = 24
	// maxLabelWidth leaves most names whole.
	maxLabelWidth = 20
)
