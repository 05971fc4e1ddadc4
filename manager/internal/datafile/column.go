package datafile

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type column struct {
	name   string
	key    string // the name as JSON
	cells  []cell // those that are not empty
	encode func(cell string) string
}

type cell struct {
	line int
	text string
}

var (
	// A plain number has no leading zero, and no more whole digits than a spreadsheet
	// keeps. Its exponent has a sign, as spreadsheets write it. So 007 and 1E5 are codes.
	plainNumber = regexp.MustCompile(`^[-+]?((0|[1-9]\d{0,14})([.,]\d+)?|\.\d+)([eE][-+]\d\d?)?$`)
	// grouped is a number with thousands separators. Some, such as 1,250, are plain numbers too.
	grouped = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([.,'’ \x{A0}\x{202F}]\d{3})+([.,]\d+)?$`)
	digits  = regexp.MustCompile(`^\d+$`)
	// money is an amount as a spreadsheet's currency format saves it, such as $1,200.00 or 40 €.
	money = regexp.MustCompile(`^[-(]?(\p{Sc}[-\p{Zs}]*\d[\d.,'’\p{Zs}]*|\d[\d.,'’\p{Zs}]*\p{Sc})\)?$`)
	// translatedBoolean is TRUE or FALSE as a spreadsheet in another language saves it.
	translatedBoolean = regexp.MustCompile(`^(WAHR|FALSCH|VRAI|FAUX|VERDADERO|VERDADEIRO|VERO|FALSO|WAAR|ONWAAR|PRAWDA|FAŁSZ|ИСТИНА|ЛОЖЬ)$`)
)

func quote(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}

func encodeNumber(text string) string {
	x, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64) // it matches plainNumber
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// chooseType makes a column booleans or numbers if all its cells are, and otherwise text.
func (f *file) chooseType(c *column) error {
	var others []cell
	for _, cell := range c.cells {
		if !plainNumber.MatchString(cell.text) {
			others = append(others, cell)
		}
	}
	all := func(fits func(string) bool) bool {
		return !slices.ContainsFunc(others, func(c cell) bool { return !fits(c.text) })
	}
	c.encode = quote
	switch {
	case len(others) == 0:
		c.encode = encodeNumber
		return f.checkDecimalMarks(c)
	case len(others) == len(c.cells) && all(isBoolean):
		c.encode = strings.ToLower
	case all(grouped.MatchString):
		return f.errorf(others[0].line, "%q in the column %.40q has thousands separators; format the column without them, "+
			"or write a list as 100, 200", others[0].text, c.name)
	case all(money.MatchString):
		f.warnings = append(f.warnings, f.errorf(others[0].line, "%.40q has a currency sign, so the whole column %.40q is text; "+
			"format the column as plain numbers", others[0].text, c.name))
	case 2*len(others) < len(c.cells) && !all(digits.MatchString):
		f.warnings = append(f.warnings, f.errorf(others[0].line, "%.40q is not a plain number, so the whole column %.40q is text; "+
			"for no value, leave the cell empty", others[0].text, c.name))
	default:
		f.checkBooleans(c)
	}
	return nil
}

// checkBooleans warns of a text column that seems meant as booleans. In Lua, the text "FALSE" counts as true.
func (f *file) checkBooleans(c *column) {
	odd := slices.DeleteFunc(slices.Clone(c.cells), func(c cell) bool { return isBoolean(c.text) })
	allTranslated := !slices.ContainsFunc(odd, func(c cell) bool { return !translatedBoolean.MatchString(c.text) })
	if allTranslated || len(c.cells) > 2 && 2*len(odd) <= len(c.cells) {
		f.warnings = append(f.warnings, f.errorf(odd[0].line, "%.40q is not true or false, so the whole column %.40q is text, "+
			"and in Lua every text counts as true; write true or false in each cell", odd[0].text, c.name))
	}
}

func isBoolean(text string) bool {
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
}

// checkDecimalMarks refuses a number such as 1,250 if its mark may be a thousands separator. The column's
// decimal mark is taken from its first cell that leaves no doubt, such as 0,5. Without such a cell, it is a
// comma in a file separated by semicolons, and otherwise a point.
func (f *file) checkDecimalMarks(c *column) error {
	other := ","
	if f.separator == ';' {
		other = "."
	}
	if i := slices.IndexFunc(c.cells, func(c cell) bool { return strings.ContainsAny(c.text, ".,") && !grouped.MatchString(c.text) }); i >= 0 {
		if other = ","; strings.Contains(c.cells[i].text, ",") {
			other = "."
		}
	}
	for _, cell := range c.cells {
		if strings.Contains(cell.text, other) && grouped.MatchString(cell.text) {
			return f.errorf(cell.line, "cannot tell whether the %q of %s in the column %.40q marks thousands or decimals; write %s, or %s for a fraction",
				other, cell.text, c.name, strings.Replace(cell.text, other, "", 1), strings.NewReplacer(",", ".", ".", ",").Replace(cell.text))
		}
	}
	return nil
}
