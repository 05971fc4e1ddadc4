package luavm

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"
)

// gopher-lua's parser says only "syntax error", and gives no line at the end of a
// file. This file works out what was expected, and what was probably meant.

// token is a token with its place in the text.
type token struct {
	ast.Token
	offset int
	indent int // of its line
}

// word is the token's text, unless it is a string's contents.
func (t token) word() string {
	if t.Type == parse.TString {
		return `"`
	}
	return t.Str
}

func explainSyntax(text string, err error) *Error {
	cause, ok := errors.AsType[*parse.Error](err)
	if !ok {
		return &Error{Line: 1, Message: err.Error()}
	}
	tokens := scanUntil(text, cause.Pos)
	before, bad := tokens[:len(tokens)-1], tokens[len(tokens)-1]
	near := "'" + bad.Str + "'"
	switch {
	case bad.Type == parse.EOF:
		near = "the end of the file"
	case bad.Type == parse.TString:
		near = fmt.Sprintf("%.30q", bad.Str)
	case text[bad.offset] >= utf8.RuneSelf || text[bad.offset] < ' ':
		r, _ := utf8.DecodeRuneInString(text[bad.offset:])
		return &Error{Line: bad.Pos.Line, Message: fmt.Sprintf(
			"unexpected character %#U: outside strings and comments, use only ASCII letters, spaces and straight quotes", r)}
	}
	if hint := syntaxHint(text, before, bad); hint != "" {
		return &Error{Line: bad.Pos.Line, Message: "syntax error near " + near + ": " + hint}
	}
	return &Error{Line: bad.Pos.Line, Message: expectation(text[:bad.offset], before, near)}
}

// scanUntil returns the tokens up to the one at stop, and at least one.
func scanUntil(text string, stop ast.Position) (tokens []token) {
	scanner, lexer := parse.NewScanner(strings.NewReader(text), ""), &parse.Lexer{}
	line, lineStart, indent := 1, 0, 0
	for {
		t, err := scanner.Scan(lexer)
		if t.Type == parse.EOF || t.Pos.Line == parse.EOF {
			t.Type, t.Pos.Line = parse.EOF, line
			return append(tokens, token{Token: t, offset: len(text)})
		}
		if len(tokens) == 0 || line < t.Pos.Line {
			indent = t.Pos.Column
		}
		for ; line < t.Pos.Line; line++ {
			lineStart += strings.IndexByte(text[lineStart:], '\n') + 1
		}
		offset := min(lineStart+t.Pos.Column-1, len(text)-1)
		if t.Str == "" && t.Type != parse.TString {
			t.Str = text[offset : offset+1]
		}
		tokens = append(tokens, token{t, offset, indent})
		if err != nil || scanner.Pos.Line == stop.Line && scanner.Pos.Column == stop.Column {
			return tokens
		}
	}
}

// syntaxHint recognises habits from other languages.
func syntaxHint(text string, before []token, bad token) string {
	var previous token
	if len(before) > 0 {
		previous = before[len(before)-1]
	}
	starts := []int{bad.offset}
	if previous.offset+len(previous.Str) == bad.offset && previous.Type != parse.TString {
		starts = []int{previous.offset, bad.offset}
	}
	for _, habit := range [][2]string{
		{"!=", "write ~= for 'not equal'"},
		{"<>", "write ~= for 'not equal'"},
		{"===", "write == to compare"},
		{"&&", "write 'and' for &&"},
		{"||", "write 'or' for ||"},
		{"!", "write 'not' for !"},
		{"+= -= *= /= %= ..= ^=", "Lua has no compound assignment such as +=; write x = x + 1"},
		{"++", "Lua has no ++; write x = x + 1"},
		{"//", "a comment starts with --, and whole division is math.floor(a / b)"},
		{"/*", "a long comment is written --[[ like this ]]"},
		{"**", "write ^ for a power"},
		{"=> ->", "a function is written function(x) return x end"},
		{"<< >> & | ~", "Lua 5.1 has no bitwise operators"},
		{"?", "Lua has no ?: or ?. operator; write condition and a or b"},
		{"`", "a string is written in \" or ' quotes, and joined with .."},
	} {
		for _, symbol := range strings.Fields(habit[0]) {
			if slices.ContainsFunc(starts, func(at int) bool { return strings.HasPrefix(text[at:], symbol) }) {
				return habit[1]
			}
		}
	}
	accepts := func(s string) bool { return canContinue(text[:bad.offset], s) }
	switch last := previous.word(); {
	case last == "continue":
		return "Lua has no continue; write 'goto continue', and put ::continue:: at the end of the loop"
	case last == "elif" || last == "elsif":
		return "write 'elseif'"
	case slices.Contains([]string{"var", "let", "const"}, last) && bad.Type == parse.TIdent:
		return "write 'local' to declare a variable"
	case bad.word() == "=" && (accepts("then") || accepts("do")):
		return "write == to compare"
	case bad.word() == "[" && accepts("nil"):
		return "a list is written in braces, as in {1, 2}"
	case isKeyword(bad) && slices.Contains([]string{".", ":", "{", ",", "local"}, last) && accepts("x") &&
		(!accepts("nil") || strings.HasPrefix(strings.TrimLeft(text[bad.offset+len(bad.Str):], " "), "=")):
		return fmt.Sprintf("'%s' is a reserved word; choose another name, or write [%[1]q]", bad.Str)
	}
	return ""
}

func isKeyword(t token) bool {
	return t.Type != parse.TIdent && t.Type != parse.TString && t.Type != parse.TNumber && t.Str != "" && isWord(t.Str[0])
}

// canContinue reports whether the parser takes the token next after prefix.
func canContinue(prefix, next string) bool {
	_, err := parse.Parse(strings.NewReader(prefix+"\n"+next+" "), "")
	cause, ok := errors.AsType[*parse.Error](err)
	return err == nil || ok && cause.Pos.Line == parse.EOF
}

func expectation(prefix string, before []token, near string) string {
	opener, suspect := unclosed(before)
	for _, next := range []string{"then", "do", "in", "end", "until", ")", "]", "}", "=", "nil", "x", "("} {
		if next == "do" && opener.Type != parse.TFor && opener.Type != parse.TWhile || !canContinue(prefix, next) {
			continue
		}
		switch next {
		case "nil":
			return "expression expected near " + near
		case "x":
			if canContinue(prefix, "while") {
				return "unexpected symbol near " + near
			}
			return "name expected near " + near
		case "end", "until", ")", "]", "}":
			message := fmt.Sprintf("'%s' expected (to close '%s' at line %d) near %s", next, opener.Str, opener.Pos.Line, near)
			if next == "}" || next == ")" {
				return message + ": is a comma missing?"
			}
			if suspect.Pos.Line > opener.Pos.Line {
				message += fmt.Sprintf(": by its indentation, the '%s' at line %d lacks its 'end'", suspect.Str, suspect.Pos.Line)
			}
			return message
		}
		return "'" + next + "' expected near " + near
	}
	return "unexpected symbol near " + near
}

// unclosed returns the innermost open block or bracket, and the first block in it
// that was closed by an "end" to the left of its own line.
func unclosed(tokens []token) (opener, suspect token) {
	var open []token
	for _, t := range tokens {
		switch t.word() {
		case "function", "if", "for", "while", "repeat", "(", "[", "{":
			open = append(open, t)
		case "do":
			if n := len(open) - 1; n >= 0 && (open[n].Type == parse.TFor || open[n].Type == parse.TWhile) {
				open[n].Type = parse.TDo // the loop's own
			} else {
				open = append(open, t)
			}
		case "end", "until", ")", "]", "}":
			if len(open) == 0 {
				continue
			}
			closed := open[len(open)-1]
			open = open[:len(open)-1]
			if t.Type == parse.TEnd && t.indent < closed.indent && suspect.Str == "" {
				suspect = closed
			}
		}
	}
	if len(open) > 0 {
		opener = open[len(open)-1]
	}
	return opener, suspect
}
