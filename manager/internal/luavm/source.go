package luavm

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/superserver/superserver/internal/text/textfile"
)

// readSource returns a file as UTF-8 with \n line ends, fit for gopher-lua's lexer.
func readSource(source []byte, odd *oddEscapes) (string, *Error) {
	if len(source) > MaxSource {
		return "", &Error{Message: fmt.Sprintf("file is too large: the limit is %d MiB; split it up", MaxSource>>20)}
	}
	if bytes.HasPrefix(source, []byte("\x1bLua")) || bytes.HasPrefix(source, []byte("\x1bLJ")) {
		return "", &Error{Line: 1, Message: "file is compiled Lua: use its source"}
	}
	text, err := textfile.Decode(source)
	if err != nil {
		return "", &Error{Line: 1, Message: err.Error()}
	}
	text = []byte(strings.NewReplacer("\r\n", "\n", "\n\r", "\n", "\r", "\n").Replace(string(text)))
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRune(text[at:])
		if r == utf8.RuneError && size == 1 {
			return "", errorAt(text, at, fmt.Sprintf(
				"byte 0x%02X is not UTF-8; the file seems to be in a Windows code page (ANSI): save it as UTF-8", text[at]))
		}
		at += size
	}
	if bytes.HasPrefix(text, []byte("#")) { // a shebang
		text = text[lineEnd(text, 0):]
	}
	if problem := tidy(text, odd); problem != nil {
		return "", problem
	}
	return string(text), nil
}

func errorAt(text []byte, at int, message string) *Error {
	return &Error{Line: 1 + bytes.Count(text[:at], []byte("\n")), Message: message}
}

func lineEnd(text []byte, at int) int {
	if n := bytes.IndexByte(text[at:], '\n'); n >= 0 {
		return at + n
	}
	return len(text)
}

// tidy blanks what Lua skips but the lexer refuses, such as the comment "--[==".
// It finds unfinished strings and comments too, to report the line where they start.
func tidy(text []byte, odd *oddEscapes) *Error {
	for at := 0; at < len(text); {
		end, problem := at+1, ""
		switch b := text[at]; {
		case b == '\f' || b == '\v':
			text[at] = ' '
		case b == '"' || b == '\'':
			end, problem = skipQuoted(text, at, odd)
		case b == '[':
			if end = skipLong(text, at); end < 0 {
				problem = "unfinished long string: it has no closing ]]"
			}
		case bytes.HasPrefix(text[at:], []byte("--")):
			if end = skipLong(text, at+2); end < 0 {
				problem = "unfinished long comment: it has no closing ]]"
			} else if end == at+3 {
				end = lineEnd(text, at)
				copy(text[at:end], bytes.Repeat([]byte(" "), end-at))
			}
		}
		if problem != "" {
			return errorAt(text, at, problem)
		}
		at = end
	}
	return nil
}

// skipLong returns the end of the long bracket that opens at text[at]: at+1 if none
// does, and -1 if it never closes.
func skipLong(text []byte, at int) int {
	rest, found := bytes.CutPrefix(text[at:], []byte("["))
	body := bytes.TrimLeft(rest, "=")
	if !found || !bytes.HasPrefix(body, []byte("[")) {
		return at + 1
	}
	closer := []byte("]" + string(rest[:len(rest)-len(body)]) + "]")
	n := bytes.Index(body, closer)
	if n < 0 {
		return -1
	}
	return len(text) - len(body) + n + len(closer)
}

func skipQuoted(text []byte, start int, odd *oddEscapes) (end int, problem string) {
	for at := start + 1; at < len(text) && text[at] != '\n'; at++ {
		switch text[at] {
		case text[start]:
			return at + 1, ""
		case '\\':
			odd.note(text, at)
			at++
			if code, err := strconv.ParseUint(string(text[at:min(at+3, len(text))]), 10, 16); err == nil && code > 255 {
				return at, fmt.Sprintf("escape sequence \\%d is too large: the limit is \\255", code)
			}
		}
	}
	return start, "unfinished string: it has no closing " + string(text[start]) + " on its line"
}
