package pattern

import "strings"

// Span is a range of bytes of the subject.
type Span struct{ Start, End int }

// Position is the End of a capture made by "()".
const Position = -1

// Meter is told of work as it is done. It may panic to stop the search.
type Meter interface{ Spend(steps int) }

const (
	workPerStep = 8 // bytes tested in about the time of a Lua instruction
	attemptWork = 6
	reportEvery = 4096
)

// Matcher searches one subject.
type Matcher struct {
	Pattern *Pattern
	Subject string
	Meter   Meter

	// Whole and Captures are set by a Find that succeeds.
	Whole    Span
	Captures [maxCaptures]Span

	work int
}

// Find looks for the first match that starts at or after from; only at from, if
// the pattern is anchored.
func (m *Matcher) Find(from int) bool {
	found, items := false, m.Pattern.items
	for ; from <= len(m.Subject); from++ {
		m.Whole = Span{from, m.match(items, from)}
		if found = m.Whole.End >= 0; found || m.Pattern.Anchored {
			break
		}
		// A leading repetition has now tried every end that a later start in the
		// same run could. Skipping those starts makes "%s+$" linear.
		if startsWithRun(items) {
			from = m.run(&items[0].set, from)
		}
	}
	m.report()
	return found
}

func startsWithRun(items []item) bool {
	if len(items) > 1 && items[0].kind == one && items[0].set == items[1].set {
		items = items[1:]
	}
	return len(items) > 0 && (items[0].kind == greedy || items[0].kind == lazy)
}

// Next returns where to look for the match after this one.
func (m *Matcher) Next() int { return max(m.Whole.End, m.Whole.Start+1) }

func (m *Matcher) count(work int) {
	if m.work += work; m.work >= reportEvery {
		m.report()
	}
}

func (m *Matcher) report() {
	steps := m.work / workPerStep
	m.work = 0
	m.Meter.Spend(steps + 1)
}

// run returns where the bytes of s that start at i end.
func (m *Matcher) run(s *set, i int) int {
	j := i
	for m.at(s, j) {
		j++
	}
	m.count(j - i)
	return j
}

func (m *Matcher) at(s *set, i int) bool { return i < len(m.Subject) && s.has(m.Subject[i]) }

// match returns where items end if they match at i, or -1. Every path to a match
// sets every capture, so backtracking has nothing to undo.
func (m *Matcher) match(items []item, i int) int {
	for len(items) > 0 && i >= 0 {
		m.count(attemptWork)
		it := &items[0]
		items = items[1:]
		switch it.kind {
		case one:
			if !m.at(&it.set, i) {
				return -1
			}
			i++
		case optional:
			if m.at(&it.set, i) {
				if stop := m.match(items, i+1); stop >= 0 {
					return stop
				}
			}
		case greedy:
			longest := m.run(&it.set, i)
			if len(items) == 1 && items[0].kind == end {
				i = longest // nothing shorter can reach the end
			}
			for ; longest > i; longest-- {
				if stop := m.match(items, longest); stop >= 0 {
					return stop
				}
			}
		case lazy:
			for ; m.at(&it.set, i); i++ {
				if stop := m.match(items, i); stop >= 0 {
					return stop
				}
			}
		default:
			i = m.special(it, i)
		}
	}
	return i
}

// special matches an item that leaves no choice to come back to.
func (m *Matcher) special(it *item, i int) int {
	s := m.Subject
	switch it.kind {
	case opening:
		m.Captures[it.a].Start = i
	case closing:
		m.Captures[it.a].End = i
	case position:
		m.Captures[it.a] = Span{i, Position}
	case repeated:
		c := m.Captures[it.a]
		if c.End == Position {
			return -1
		}
		if m.count((c.End - c.Start) / 16); !strings.HasPrefix(s[i:], s[c.Start:c.End]) {
			return -1
		}
		return i + c.End - c.Start
	case balanced:
		return m.balance(it.a, it.b, i)
	case frontier:
		if it.set.has(m.byteAt(i-1)) || !it.set.has(m.byteAt(i)) {
			return -1
		}
	case end:
		if i != len(s) {
			return -1
		}
	}
	return i
}

// byteAt is 0 outside the subject, as a frontier needs.
func (m *Matcher) byteAt(i int) byte {
	if i < 0 || i >= len(m.Subject) {
		return 0
	}
	return m.Subject[i]
}

func (m *Matcher) balance(left, right byte, i int) int {
	s := m.Subject
	if i >= len(s) || s[i] != left {
		return -1
	}
	for depth, j := 1, i+1; j < len(s); j++ {
		m.count(2)
		switch s[j] {
		case right:
			if depth--; depth == 0 {
				return j + 1
			}
		case left:
			depth++
		}
	}
	return -1
}
