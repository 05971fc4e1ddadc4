package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

type tokenKind int

const (
	tokenWord   tokenKind = iota // in upper case
	tokenName                    // a quoted name, without its quotes
	tokenString                  // without its quotes
	tokenSign
)

type token struct {
	kind tokenKind
	text string
}

// statement is one statement of a game's SQL. Its text has no comments, so the
// database runs just what the tokens say, whatever it takes for a comment.
type statement struct {
	text   string
	line   int
	tokens []token
}

// word returns token i if it is a word or a sign.
func (st statement) word(i int) string {
	if i < 0 || i >= len(st.tokens) || st.tokens[i].kind == tokenName || st.tokens[i].kind == tokenString {
		return ""
	}
	return st.tokens[i].text
}

// splitter cuts SQL into statements.
type splitter struct {
	rest string
	line int
	// native reads as MySQL's own client does: a backslash escapes, and
	// /*! … */ is code.
	native    bool
	delimiter string

	current statement
	text    strings.Builder
	// routine is set in a trigger or procedure, whose body has semicolons of
	// its own; classified, once it is known whether this is one.
	routine, classified bool
	depth               int
	done                []statement
}

func splitSQL(text string, native bool) ([]statement, error) {
	p := &splitter{rest: text, line: 1, native: native, delimiter: ";"}
	for p.rest != "" {
		if err := p.step(); err != nil {
			return nil, fmt.Errorf("line %d: %w", p.line, err)
		}
	}
	p.endStatement()
	return p.done, nil
}

func (p *splitter) step() error {
	rest := p.rest
	switch c := rest[0]; {
	case strings.HasPrefix(rest, p.delimiter) && (p.depth <= 0 || p.delimiter != ";"):
		p.take(len(p.delimiter))
		p.endStatement()
	case c == ' ' || c >= '\t' && c <= '\r':
		p.text.WriteString(p.take(1))
	case c == 0:
		return errors.New("there is a NUL byte; save the text as UTF-8")
	case strings.HasPrefix(rest, "\ufeff"): // counts as a space, since it stands between files that were joined
		p.skip(len("\ufeff"))
	case c == '#' || strings.HasPrefix(rest, "--"):
		line, _, _ := strings.Cut(rest, "\n")
		p.skip(len(line))
	case strings.HasPrefix(rest, "/*"):
		end := strings.Index(rest[2:], "*/")
		if end < 0 {
			return errors.New("a comment is never closed with */")
		}
		if p.native && rest[2] == '!' {
			p.emit(tokenSign, rest[:end+4], end+4)
		} else {
			p.skip(end + 4)
		}
	case c == '\'' || c == '"' || c == '`':
		return p.quoted(c)
	case isWordByte(c):
		p.readWord()
	default:
		p.emit(tokenSign, rest[:1], 1)
	}
	return nil
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

func (p *splitter) take(n int) string {
	taken := p.rest[:n]
	p.rest = p.rest[n:]
	p.line += strings.Count(taken, "\n")
	return taken
}

func (p *splitter) skip(n int) {
	p.take(n)
	p.text.WriteByte(' ')
}

func (p *splitter) emit(kind tokenKind, text string, n int) {
	if len(p.current.tokens) == 0 {
		p.current.line = p.line
	}
	p.current.tokens = append(p.current.tokens, token{kind, text})
	p.text.WriteString(p.take(n))
}

func (p *splitter) quoted(quote byte) error {
	for i := 1; i < len(p.rest); i++ {
		switch c := p.rest[i]; {
		case c == '\\' && p.native && quote != '`':
			i++
		case c != quote:
		case i+1 < len(p.rest) && p.rest[i+1] == quote:
			i++
		default:
			kind := tokenName
			if quote == '\'' {
				kind = tokenString
			}
			p.emit(kind, p.rest[1:i], i+1)
			return nil
		}
	}
	return fmt.Errorf("a %[1]c is never closed; inside quotes, write it as %[1]c%[1]c", quote)
}

func (p *splitter) readWord() {
	n := 1
	for n < len(p.rest) && isWordByte(p.rest[n]) && !strings.HasPrefix(p.rest[n:], p.delimiter) {
		n++
	}
	word := strings.ToUpper(p.rest[:n])
	if word == "DELIMITER" && len(p.current.tokens) == 0 {
		line, _, _ := strings.Cut(p.rest, "\n")
		if fields := strings.Fields(line); len(fields) >= 2 {
			p.delimiter = fields[1]
			p.take(len(line))
			return
		}
	}
	previous := p.current.word(len(p.current.tokens) - 1)
	p.emit(tokenWord, word, n)
	switch {
	case !p.classified:
		p.routine = p.current.word(0) == "CREATE" && oneOf(word, "TRIGGER", "PROCEDURE", "FUNCTION", "EVENT")
		p.classified = p.routine || p.current.word(0) != "CREATE" || oneOf(word, "TABLE", "INDEX", "VIEW")
	case !p.routine || previous == ".":
	case word == "BEGIN", word == "CASE" && previous != "END":
		p.depth++
	case word == "END":
		p.depth--
	case previous == "END" && oneOf(word, "IF", "LOOP", "WHILE", "REPEAT"):
		p.depth++ // that END closed a block which is not counted
	}
}

func (p *splitter) endStatement() {
	if len(p.current.tokens) > 0 {
		p.current.text = strings.Trim(p.text.String(), " \t\n\v\f\r")
		p.done = append(p.done, p.current)
	}
	p.current, p.routine, p.classified, p.depth = statement{}, false, false, 0
	p.text.Reset()
}

func oneOf(word string, words ...string) bool { return slices.Contains(words, word) }
