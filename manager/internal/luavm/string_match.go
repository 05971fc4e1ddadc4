package luavm

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/luavm/pattern"
)

// Scripts use a few short patterns again and again, so a VM keeps them compiled.
const (
	maxCachedPatterns = 256
	maxCachedPattern  = 128 // bytes
)

// matcher prepares a search whose work counts against the budget.
func (c call) matcher(source, subject string) pattern.Matcher {
	vm := c.vm
	p := vm.patterns[source]
	if p == nil {
		var err error
		if p, err = pattern.Compile(source); err != nil {
			c.raise(err.Error())
		}
		vm.allocate(128 * len(source))
		if len(vm.patterns) == maxCachedPatterns {
			clear(vm.patterns)
		}
		if len(source) <= maxCachedPattern {
			vm.patterns[source] = p
		}
	}
	vm.spend(8)
	return pattern.Matcher{Pattern: p, Subject: subject, Meter: (*meter)(vm)}
}

type meter VM

func (m *meter) Spend(steps int) { (*VM)(m).spend(steps) }

// capture returns capture i, or the whole match if the pattern has none.
func (c call) capture(m *pattern.Matcher, i int) lua.LValue {
	span := m.Whole
	if m.Pattern.Captures > 0 {
		span = m.Captures[i]
	}
	if span.End == pattern.Position {
		return lua.LNumber(span.Start + 1)
	}
	return c.part(m.Subject[span.Start:span.End], m.Subject)
}

// pushCaptures pushes every capture, and no fewer than least values.
func (c call) pushCaptures(m *pattern.Matcher, least int) int {
	n := max(m.Pattern.Captures, least)
	for i := range n {
		c.L.Push(c.capture(m, i))
	}
	return n
}

// searchArguments reads the arguments of find and match.
func (c call) searchArguments() (subject, source string, from int) {
	subject, source = c.string(1), c.string(2)
	return subject, source, min(max(fromEnd(c.integerOr(3, 1), subject)-1, 0), len(subject))
}

func stringFind(c call) int {
	subject, source, from := c.searchArguments()
	if lua.LVAsBool(c.L.Get(4)) || !strings.ContainsAny(source, "^$*+?.([%-") {
		at := strings.Index(subject[from:], source)
		if at < 0 {
			c.vm.spend((len(subject) - from + len(source)) / 16)
			return c.result(lua.LNil)
		}
		c.vm.spend((at + len(source)) / 16)
		return c.count(from+at+1) + c.count(from+at+len(source))
	}
	m := c.matcher(source, subject)
	if !m.Find(from) {
		return c.result(lua.LNil)
	}
	return c.count(m.Whole.Start+1) + c.count(m.Whole.End) + c.pushCaptures(&m, 0)
}

func stringMatch(c call) int {
	subject, source, from := c.searchArguments()
	m := c.matcher(source, subject)
	if !m.Find(from) {
		return c.result(lua.LNil)
	}
	return c.pushCaptures(&m, 1)
}

func stringGmatch(c call) int {
	subject, source, from := c.string(1), c.string(2), 0
	if strings.HasPrefix(source, "^") {
		source = "%" + source // not an anchor here
	}
	m := c.matcher(source, subject)
	c.vm.allocate(tableBytes + closureBytes)
	return c.result(function(func(c call) int {
		if !m.Find(from) {
			from = len(subject) + 1
			return 0
		}
		from = m.Next()
		return c.pushCaptures(&m, 1)
	}))
}

func stringGsub(c call) int {
	subject, with := c.string(1), c.L.Get(3)
	m, limit := c.matcher(c.string(2), subject), c.integerOr(4, len(subject)+1)
	template, isTemplate := asString(with)
	if !isTemplate && with.Type() != lua.LTTable && with.Type() != lua.LTFunction {
		c.badArgument(3, "string/function/table expected")
	}
	var out strings.Builder
	count, copied := 0, 0
	for from := 0; count < limit && m.Find(from); from = m.Next() {
		out.WriteString(subject[copied:m.Whole.Start])
		if isTemplate {
			c.expand(&out, template, &m)
		} else {
			out.WriteString(c.replacement(with, &m))
		}
		c.vm.checkLength(out.Len())
		copied = m.Whole.End
		if count++; m.Pattern.Anchored {
			break
		}
	}
	out.WriteString(subject[copied:])
	return c.text(out.String()) + c.count(count)
}

func (c call) expand(out *strings.Builder, template string, m *pattern.Matcher) {
	for {
		text, rest, found := strings.Cut(template, "%")
		out.WriteString(text)
		c.vm.checkLength(out.Len())
		c.vm.spend(2)
		switch {
		case !found:
			return
		case rest == "":
			c.raise("invalid use of '%' in replacement string: write '%%' for a percent sign")
		case rest[0] == '0':
			out.WriteString(m.Subject[m.Whole.Start:m.Whole.End])
		case !isDigit(rest[0]):
			out.WriteByte(rest[0])
		case int(rest[0]-'0') > max(m.Pattern.Captures, 1):
			c.raise("invalid capture index")
		default:
			out.WriteString(c.asText(c.capture(m, int(rest[0]-'1'))))
		}
		template = rest[1:]
	}
}

// replacement asks a table or a function what a match becomes.
func (c call) replacement(with lua.LValue, m *pattern.Matcher) string {
	var v lua.LValue
	if with.Type() == lua.LTTable {
		v = c.index(with, c.capture(m, 0), false)
	} else {
		c.vm.spend(6)
		c.L.Push(with)
		c.L.Call(c.pushCaptures(m, 1), 1)
		v = c.L.Get(-1)
		c.L.Pop(1)
	}
	if lua.LVIsFalse(v) {
		return m.Subject[m.Whole.Start:m.Whole.End]
	}
	if !lua.LVCanConvToString(v) {
		c.raise("invalid replacement value (a " + v.Type().String() + ")")
	}
	return c.asText(v)
}
