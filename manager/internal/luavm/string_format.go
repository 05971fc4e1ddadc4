package luavm

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// directive is one % item of string.format, which follows C's printf.
type directive struct {
	flags     string
	width     int
	precision int // -1 if absent
	verb      byte
}

func (d directive) has(flag byte) bool { return strings.IndexByte(d.flags, flag) >= 0 }

func stringFormat(c call) int {
	var out strings.Builder
	rest, arg := c.string(1), 1
	for {
		text, after, found := strings.Cut(rest, "%")
		out.WriteString(text)
		c.vm.checkLength(out.Len())
		if !found {
			return c.text(out.String())
		}
		c.vm.spend(12)
		if strings.HasPrefix(after, "%") {
			out.WriteByte('%')
			rest = after[1:]
			continue
		}
		if arg++; arg > c.L.GetTop() {
			c.badArgument(arg, "no value")
		}
		var d directive
		d, rest = c.directive(after)
		out.WriteString(c.formatted(d, arg))
	}
}

func (c call) directive(s string) (d directive, rest string) {
	rest = strings.TrimLeft(s, "-+ #0")
	if d.flags = s[:len(s)-len(rest)]; len(d.flags) > 5 {
		c.raise("invalid format (repeated flags)")
	}
	digits := func() (n int) {
		for i := 0; rest != "" && isDigit(rest[0]); i++ {
			if i == 2 {
				c.raise("invalid format (width or precision too long)")
			}
			n, rest = n*10+int(rest[0]-'0'), rest[1:]
		}
		return n
	}
	d.width, d.precision = digits(), -1
	if strings.HasPrefix(rest, ".") {
		rest = rest[1:]
		d.precision = digits()
	}
	if rest == "" {
		c.raise("invalid option '%' to 'format'")
	}
	d.verb = rest[0]
	return d, rest[1:]
}

func (c call) formatted(d directive, arg int) string {
	switch d.verb {
	case 'c':
		return d.pad("", string([]byte{byte(c.integer(arg))}), false)
	case 'd', 'i', 'o', 'u', 'x', 'X':
		x := c.number(arg)
		if math.IsNaN(x) || x < math.MinInt64 || x >= math.MaxInt64 {
			c.badArgument(arg, "number has no integer representation")
		}
		return d.integer(int64(x))
	case 'e', 'E', 'f', 'g', 'G':
		return d.float(c.number(arg))
	case 'q':
		return quote(c.string(arg))
	case 's':
		s := c.string(arg)
		if d.precision >= 0 {
			s = s[:min(len(s), d.precision)]
		}
		return d.pad("", s, false)
	}
	c.raise(fmt.Sprintf("invalid option '%%%c' to 'format'", d.verb))
	return ""
}

// pad fills the width; zeros says whether the 0 flag applies.
func (d directive) pad(prefix, body string, zeros bool) string {
	gap := max(d.width-len(prefix)-len(body), 0)
	switch {
	case d.has('-'):
		return prefix + body + strings.Repeat(" ", gap)
	case zeros && d.has('0'):
		return prefix + strings.Repeat("0", gap) + body
	}
	return strings.Repeat(" ", gap) + prefix + body
}

func (d directive) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case d.has('+'):
		return "+"
	case d.has(' '):
		return " "
	}
	return ""
}

func (d directive) integer(n int64) string {
	size, base, prefix := uint64(n), 10, ""
	switch d.verb {
	case 'd', 'i':
		if prefix = d.sign(n < 0); n < 0 {
			size = -size
		}
	case 'o':
		base = 8
	case 'x', 'X':
		if base = 16; d.has('#') && n != 0 {
			prefix = "0x"
		}
	}
	digits := strconv.FormatUint(size, base)
	if d.precision >= 0 {
		digits = strings.TrimPrefix(digits, "0")
		digits = strings.Repeat("0", max(d.precision-len(digits), 0)) + digits
	}
	if d.verb == 'o' && d.has('#') && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	}
	return d.cased(d.pad(prefix, digits, d.precision < 0))
}

func (d directive) float(x float64) string {
	sign := d.sign(x < 0)
	if x = math.Abs(x); math.IsInf(x, 0) || math.IsNaN(x) {
		return d.cased(d.pad(sign, formatNumber(x), false))
	}
	verb, precision := d.verb|0x20, d.precision
	if precision < 0 {
		precision = 6
	}
	if verb == 'g' && d.has('#') { // as %e or %f, which keep their trailing zeros
		verb, precision = 'e', max(precision, 1)-1
		_, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', precision, 64), "e")
		if e, _ := strconv.Atoi(exponent); e >= -4 && e <= precision {
			verb, precision = 'f', precision-e
		}
	}
	digits := strconv.FormatFloat(x, verb, precision, 64)
	if d.has('#') && precision == 0 {
		end := strings.IndexByte(digits+"e", 'e')
		digits = digits[:end] + "." + digits[end:]
	}
	return d.cased(d.pad(sign, digits, true))
}

func (d directive) cased(s string) string {
	if d.verb < 'a' {
		return strings.ToUpper(s)
	}
	return s
}

func quote(s string) string {
	out := append(make([]byte, 0, len(s)+2), '"')
	for i := range len(s) {
		switch b := s[i]; b {
		case '"', '\\', '\n':
			out = append(out, '\\', b)
		case '\r':
			out = append(out, `\r`...)
		case 0:
			out = append(out, `\000`...)
		default:
			out = append(out, b)
		}
	}
	return string(append(out, '"'))
}
