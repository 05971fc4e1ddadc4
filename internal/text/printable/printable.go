// Package printable makes other people's text safe for a terminal. It has no state.
package printable

import (
	"strconv"
	"strings"
	"unicode"
)

// Text escapes what a terminal would act on.
func Text(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}
