package luavm

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxOddEscapes bounds the warnings about one file.
const maxOddEscapes = 20

// oddEscapes collects the escapes that Lua 5.1 does not have, one for each line. It
// drops their backslash without a word, so "\u{e9}" is the five characters u{e9}.
type oddEscapes struct {
	warnings []*Error
	nextLine int // the offset where the line of the last warning ends
}

// note looks at the escape that begins at text[at].
func (o *oddEscapes) note(text []byte, at int) {
	if at+1 == len(text) || at < o.nextLine || len(o.warnings) == maxOddEscapes ||
		strings.IndexByte("abfnrtv\\\"'\n0123456789", text[at+1]) >= 0 {
		return
	}
	o.nextLine = lineEnd(text, at)
	escape, advice := explainEscape(text[at:o.nextLine])
	o.warnings = append(o.warnings, errorAt(text, at, fmt.Sprintf(
		"Lua 5.1 has no escape %s, and reads it as plain %q; %s", escape, strings.ReplaceAll(escape, `\`, ""), advice)))
}

var (
	codeEscape  = regexp.MustCompile(`^\\u(?:\{([[:xdigit:]]{1,6})\}|([[:xdigit:]]{4}))`)
	byteEscapes = regexp.MustCompile(`^(?:\\x[[:xdigit:]]{2}){1,8}`)
)

// explainEscape returns the escape that some text begins with, and what was probably meant.
func explainEscape(text []byte) (escape, advice string) {
	if found := codeEscape.FindSubmatch(text); found != nil {
		code, _ := strconv.ParseInt(string(found[1])+string(found[2]), 16, 32) // one of the two is empty
		advice = fmt.Sprintf("use utf8.char(0x%X)", code)
		if unicode.IsPrint(rune(code)) {
			advice = fmt.Sprintf("type %c itself, or %s", rune(code), advice)
		}
		return string(found[0]), advice
	}
	if found := byteEscapes.Find(text); found != nil {
		advice = "write bytes in decimal: "
		for _, hex := range bytes.Split(found, []byte(`\x`))[1:] {
			code, _ := strconv.ParseUint(string(hex), 16, 8) // it is two digits
			advice += fmt.Sprintf(`\%03d`, code)
		}
		return string(found), advice
	}
	r, _ := utf8.DecodeRune(text[1:])
	switch advice = `write \\ for a backslash`; {
	case r == 'z':
		advice = "join the parts of a long string with .."
	case r == 'e':
		advice = `write \027 for the escape character, or \\ for a backslash`
	case strings.ContainsRune("^$()%.[]*+-?dDsSwW", r):
		advice = fmt.Sprintf("write %%%c in a pattern, or %s", r, advice[len("write "):])
	}
	return `\` + string(r), advice
}
