// Package pattern matches Lua 5.1 patterns and reports the work that it does. A
// Pattern is immutable; a Matcher belongs to its caller.
package pattern

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	maxCaptures = 32 // as in Lua
	// maxLength bounds the matcher's recursion, which is a level for each item.
	maxLength = 10_000
)

// Pattern is a compiled pattern.
type Pattern struct {
	Anchored bool
	Captures int
	items    []item
}

type kind uint8

const (
	one      kind = iota // a byte of set
	optional             // ?
	greedy               // *, and + after a one
	lazy                 // -
	opening              // capture a starts
	closing              // capture a ends
	position             // capture a is ()
	repeated             // the text of capture a again
	balanced             // from byte a to its matching b
	frontier
	end
)

type item struct {
	set  set
	kind kind
	a, b byte
}

type set [4]uint64

func (s *set) has(b byte) bool { return s[b>>6]>>(b&63)&1 != 0 }

func (s *set) add(from, to byte) {
	for b := int(from); b <= int(to); b++ {
		s[b>>6] |= 1 << (b & 63)
	}
}

func (s *set) invert() { *s = set{^s[0], ^s[1], ^s[2], ^s[3]} }

// classRanges returns the pairs of bytes that bound %letter, or "".
func classRanges(letter byte) string {
	switch letter {
	case 'a':
		return "azAZ"
	case 'c':
		return "\x00\x1f\x7f\x7f"
	case 'd':
		return "09"
	case 'l':
		return "az"
	case 'p':
		return "!/:@[`{~"
	case 's':
		return "\t\r  "
	case 'u':
		return "AZ"
	case 'w':
		return "azAZ09"
	case 'x':
		return "afAF09"
	case 'z':
		return "\x00\x00"
	}
	return ""
}

// addEscape adds what % and b stand for.
func (s *set) addEscape(b byte) {
	ranges := classRanges(b | 0x20)
	if ranges == "" {
		s.add(b, b)
		return
	}
	var class set
	for i := 0; i < len(ranges); i += 2 {
		class.add(ranges[i], ranges[i+1])
	}
	if b < 'a' {
		class.invert()
	}
	for i := range s {
		s[i] |= class[i]
	}
}

// Compile checks the whole pattern, where Lua checks only as far as it matches.
func Compile(source string) (*Pattern, error) {
	if len(source) > maxLength {
		return nil, fmt.Errorf("pattern too long: the limit is %d bytes", maxLength)
	}
	var c compiler
	c.rest, c.Anchored = strings.CutPrefix(source, "^")
	for c.rest != "" {
		if err := c.item(); err != nil {
			return nil, err
		}
	}
	if len(c.open) > 0 {
		return nil, errors.New("unfinished capture")
	}
	return &c.Pattern, nil
}

type compiler struct {
	Pattern
	rest string
	open []byte // captures
}

func (c *compiler) skip(prefix string) (found bool) {
	c.rest, found = strings.CutPrefix(c.rest, prefix)
	return found
}

func (c *compiler) item() (err error) {
	var it item
	switch {
	case c.skip("("):
		if c.Captures == maxCaptures {
			return errors.New("too many captures")
		}
		it = item{kind: position, a: byte(c.Captures)}
		if c.Captures++; !c.skip(")") {
			it.kind, c.open = opening, append(c.open, it.a)
		}
	case c.skip(")"):
		last := len(c.open) - 1
		if last < 0 {
			return errors.New("invalid pattern capture")
		}
		it, c.open = item{kind: closing, a: c.open[last]}, c.open[:last]
	case c.rest == "$":
		it.kind, c.rest = end, ""
	case c.skip("%b"):
		if len(c.rest) < 2 {
			return errors.New("unbalanced pattern")
		}
		it, c.rest = item{kind: balanced, a: c.rest[0], b: c.rest[1]}, c.rest[2:]
	case c.skip("%f"):
		if !c.skip("[") {
			return errors.New("missing '[' after '%f' in pattern")
		}
		it.kind = frontier
		it.set, err = c.brackets()
	case len(c.rest) > 1 && c.rest[0] == '%' && c.rest[1]-'0' <= 9:
		it, c.rest = item{kind: repeated, a: c.rest[1] - '1'}, c.rest[2:]
		if int(it.a) >= c.Captures || slices.Contains(c.open, it.a) {
			return errors.New("invalid capture index")
		}
	default:
		it.set, err = c.single()
		switch {
		case c.skip("?"):
			it.kind = optional
		case c.skip("*"):
			it.kind = greedy
		case c.skip("-"):
			it.kind = lazy
		case c.skip("+"):
			c.items = append(c.items, it)
			it.kind = greedy
		}
	}
	c.items = append(c.items, it)
	return err
}

func (c *compiler) single() (s set, err error) {
	switch {
	case c.skip("["):
		return c.brackets()
	case c.skip("."):
		s.invert()
		return s, nil
	case c.rest == "%":
		return s, errors.New("malformed pattern (ends with '%')")
	case c.skip("%"):
		s.addEscape(c.rest[0])
	default:
		s.add(c.rest[0], c.rest[0])
	}
	c.rest = c.rest[1:]
	return s, nil
}

// brackets reads a set after its '['. A ']' that comes first is a member.
func (c *compiler) brackets() (s set, err error) {
	negated, size := c.skip("^"), 0
	for ; size < len(c.rest) && (size == 0 || c.rest[size] != ']'); size++ {
		if c.rest[size] == '%' {
			size++
		}
	}
	if size >= len(c.rest) {
		return s, errors.New("malformed pattern (missing ']')")
	}
	for i := 0; i < size; i++ {
		switch b := c.rest[i]; {
		case b == '%':
			i++
			s.addEscape(c.rest[i])
		case i+2 < size && c.rest[i+1] == '-':
			i += 2
			s.add(b, c.rest[i])
		default:
			s.add(b, b)
		}
	}
	if c.rest = c.rest[size+1:]; negated {
		s.invert()
	}
	return s, nil
}
