// Package suggest finds the word that someone probably meant. It has no state.
package suggest

import (
	"fmt"
	"strings"
)

const (
	// One slip is forgiven for each three letters, so "hp" is not taken for "mp".
	lettersPerSlip = 3
	// Past three slips it is another word, however long.
	maxSlips = 3
	// Comparing is quadratic, and nobody types a longer name.
	maxWordBytes = 256
)

// Closest returns the known word nearest to word, if any is near enough to be
// a slip of the fingers: a letter added, dropped, changed or swapped with the
// next. Letter case is ignored, and the order of known does not matter.
func Closest(word string, known []string) (string, bool) {
	if len(word) > maxWordBytes {
		return "", false
	}
	typed := []rune(strings.ToLower(word))
	best, fewest := "", maxSlips+1
	for _, candidate := range known {
		meant := []rune(strings.ToLower(candidate))
		allowed := min(max(len(typed), len(meant))/lettersPerSlip, maxSlips)
		if max(len(typed)-len(meant), len(meant)-len(typed)) > allowed {
			continue
		}
		n := slips(typed, meant)
		if n <= allowed && (n < fewest || n == fewest && candidate < best) {
			best, fewest = candidate, n
		}
	}
	return best, fewest <= maxSlips
}

// Hint returns an ending for an error message: `; did you mean "x"?`, or
// nothing when no known word is near.
func Hint(word string, known []string) string {
	if meant, ok := Closest(word, known); ok {
		return fmt.Sprintf("; did you mean %q?", meant)
	}
	return ""
}

// slips is the optimal string alignment distance.
func slips(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			change := old[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
