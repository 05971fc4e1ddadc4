package terminal

import (
	"iter"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// harmless maps a rune to one that neither commands a terminal nor reverses the direction of text.
func harmless(r rune) rune {
	const nonJoiner, joiner, firstTag = 0x200c, 0x200d, 0xe0020
	switch {
	case r == '\t' || r == '\n' || r == '\u2028' || r == '\u2029':
		return ' '
	case r == nonJoiner || r == joiner || r >= firstTag: // scripts and emoji need these
		return r
	case unicode.IsControl(r) || unicode.Is(unicode.Cf, r):
		return -1
	}
	return r
}

// zoneTitle drops the serial number from an instance's id, which tells a player nothing.
func zoneTitle(zone string) string {
	title, _, _ := strings.Cut(zone, "#")
	return title
}

func clean(text string) string { return strings.Map(harmless, text) }

// clusters yields a text's grapheme clusters, each harmless and 1 or 2 columns wide.
func clusters(text string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for rest, state := clean(text), -1; rest != ""; {
			var cluster string
			var columns int
			cluster, rest, columns, state = uniseg.FirstGraphemeClusterInString(rest, state)
			if columns > 2 || len(cluster) > maxCluster {
				cluster, columns = "\ufffd", 1
			}
			if columns > 0 && !yield(cluster, columns) {
				return
			}
		}
	}
}

func width(text string) (total int) {
	for _, columns := range clusters(text) {
		total += columns
	}
	return total
}

// clip shortens text to a number of columns, and marks the cut.
func clip(text string, room int) string {
	var kept []byte
	used, cut := 0, 0
	for cluster, columns := range clusters(text) {
		if used += columns; used > room {
			return string(kept[:cut]) + "…"
		}
		if kept = append(kept, cluster...); used < room {
			cut = len(kept)
		}
	}
	return string(kept)
}

// wrap breaks text into rows, at spaces where it can. All rows but the first are
// indented, so that no text can pose as a message from someone else.
func wrap(text string, room int) (rows []string) {
	indent := "  "[:min(max(room-2, 0), 2)]
	var row []byte
	used := 0
	for paragraph := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n") {
		cut, usedAtCut := 0, 0 // just after the last space
		for cluster, columns := range clusters(paragraph) {
			full := used+columns > room
			if full && (cut == 0 || cluster == " " || len(indent)+used-usedAtCut+columns > room) {
				cut, usedAtCut = len(row), used
			}
			if full {
				rows = append(rows, string(row[:cut]))
				row, used, cut = append([]byte(indent), row[cut:]...), len(indent)+used-usedAtCut, 0
				if cluster == " " {
					continue
				}
			}
			if row, used = append(row, cluster...), used+columns; cluster == " " {
				cut, usedAtCut = len(row), used
			}
		}
		rows = append(rows, string(row))
		row, used = []byte(indent), len(indent)
	}
	return rows
}
