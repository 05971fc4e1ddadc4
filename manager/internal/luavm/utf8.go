package luavm

import (
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

const (
	charPattern = "[\x00-\x7F\xC2-\xF4][\x80-\xBF]*"
	// decodedPerStep is how many bytes are decoded in the time of an instruction.
	decodedPerStep = 4
	invalidUTF8    = "invalid UTF-8 code"
)

// utf8Library is Lua 5.3's, with sub, upper and lower.
func utf8Library() library {
	nextCode := function(utf8Next)
	return library{
		"char":      utf8Char,
		"codepoint": utf8Codepoint,
		"codes":     func(c call) int { return c.results(nextCode, lua.LString(c.string(1)), lua.LNumber(0)) },
		"len":       utf8Len,
		"lower":     recasing(cases.Lower),
		"offset":    utf8Offset,
		"sub":       utf8Sub,
		"upper":     recasing(cases.Upper),
	}
}

// continues reports whether byte i, from 0, is inside a character and not its first.
func continues(s string, i int) bool { return i < len(s) && !utf8.RuneStart(s[i]) }

// firstCode decodes the character that a string begins with. Its size is 0 if there is none.
func firstCode(s string) (code rune, size int) {
	if code, size = utf8.DecodeRuneInString(s); code == utf8.RuneError && size == 1 {
		return 0, 0
	}
	return code, size
}

// validText reads an argument that must be UTF-8 throughout.
func (c call) validText(n int) string {
	s := c.string(n)
	c.vm.spend(len(s) / decodedPerStep)
	if !utf8.ValidString(s) {
		c.badArgument(n, invalidUTF8)
	}
	return s
}

func utf8Char(c call) int {
	c.vm.spend(c.L.GetTop())
	var out []byte
	for n := 1; n <= c.L.GetTop(); n++ {
		code := c.integer(n)
		if code < 0 || code > utf8.MaxRune || !utf8.ValidRune(rune(code)) {
			c.badArgument(n, "value out of range")
		}
		out = utf8.AppendRune(out, rune(code))
	}
	return c.text(string(out))
}

func utf8Codepoint(c call) int {
	s := c.string(1)
	first := fromEnd(c.integerOr(2, 1), s)
	last := fromEnd(c.integerOr(3, first), s)
	if first < 1 {
		c.badArgument(2, "out of range")
	}
	if last > len(s) {
		c.badArgument(3, "out of range")
	}
	n := 0
	for at := first - 1; at < last; n++ {
		code, size := firstCode(s[at:])
		if size == 0 {
			c.raise(invalidUTF8)
		}
		if n == maxResults {
			c.raise("string slice too long")
		}
		c.vm.spend(2)
		c.count(int(code))
		at += size
	}
	return n
}

// utf8Next gives the position and code of the character after the one at a position.
func utf8Next(c call) int {
	s, at := c.string(1), max(c.integer(2), 0)
	for at > 0 && continues(s, at) {
		c.vm.spend(1)
		at++
	}
	if at >= len(s) {
		return 0
	}
	code, size := firstCode(s[at:])
	if size == 0 || continues(s, at+size) {
		c.raise(invalidUTF8)
	}
	return c.results(lua.LNumber(at+1), lua.LNumber(code))
}

func utf8Len(c call) int {
	s := c.string(1)
	at, last := fromEnd(c.integerOr(2, 1), s)-1, fromEnd(c.integerOr(3, -1), s)
	if at < 0 || at > len(s) {
		c.badArgument(2, "initial position out of string")
	}
	if last > len(s) {
		c.badArgument(3, "final position out of string")
	}
	c.vm.spend(max(last-at, 0) / decodedPerStep)
	n := 0
	for ; at < last; n++ {
		_, size := firstCode(s[at:])
		if size == 0 {
			return c.results(lua.LNil, lua.LNumber(at+1))
		}
		at += size
	}
	return c.count(n)
}

func utf8Offset(c call) int {
	s, n, from := c.string(1), c.integer(2), 1
	if n < 0 {
		from = len(s) + 1
	}
	start := fromEnd(c.integerOr(3, from), s) - 1
	if start < 0 || start > len(s) {
		c.badArgument(3, "position out of range")
	}
	at := start
	switch {
	case n == 0:
		for at > 0 && continues(s, at) {
			at--
		}
	case continues(s, at):
		c.raise("initial position is a continuation byte")
	case n > 0:
		at, n = skipCharacters(s, at, n-1)
	default:
		at, n = skipCharacters(s, at, n)
	}
	c.vm.spend(max(at-start, start-at) / decodedPerStep)
	if n != 0 {
		return c.result(lua.LNil)
	}
	return c.count(at + 1)
}

// skipCharacters moves n characters on from a byte, or back if n is negative. It
// also returns how much of n was left when it met an end of the string.
func skipCharacters(s string, at, n int) (to, left int) {
	for ; n > 0 && at < len(s); n-- {
		for at++; continues(s, at); {
			at++
		}
	}
	for ; n < 0 && at > 0; n++ {
		for at--; at > 0 && continues(s, at); {
			at--
		}
	}
	return at, n
}

// utf8Sub is string.sub, counting in characters.
func utf8Sub(c call) int {
	s, first, last := c.validText(1), c.integer(2), c.integerOr(3, -1)
	var start, end int
	if first < 0 {
		start, _ = skipCharacters(s, len(s), first)
	} else {
		start, _ = skipCharacters(s, 0, first-1)
	}
	if last < 0 {
		end, _ = skipCharacters(s, len(s), last+1)
	} else {
		end, _ = skipCharacters(s, 0, last)
	}
	return c.result(c.part(s[start:max(start, end)], s))
}

func recasing(caser func(language.Tag, ...cases.Option) cases.Caser) func(call) int {
	return func(c call) int {
		s := c.validText(1)
		c.vm.spend(32 + len(s))
		return c.text(caser(language.Und).String(s))
	}
}
