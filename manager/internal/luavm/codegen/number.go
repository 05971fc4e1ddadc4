package codegen

import (
	"errors"
	"strconv"
	"strings"
)

// maxNumeral is far above the 17 digits that matter, and keeps a conversion quick.
const maxNumeral = 1100

// ParseNumber reads a decimal or hexadecimal numeral, with an optional sign and
// white space round it. Unlike C, it takes neither "nan" nor "inf": players type those.
func ParseNumber(s string) (float64, bool) {
	if len(s) > maxNumeral {
		return 0, false
	}
	s = strings.Trim(s, " \t\n\v\f\r")
	if strings.ContainsAny(s, "_nN") {
		return 0, false
	}
	if strings.ContainsAny(s, "xX") && !strings.ContainsAny(s, "pP") {
		s += "p0"
	}
	x, err := strconv.ParseFloat(s, 64)
	return x, err == nil || errors.Is(err, strconv.ErrRange)
}
