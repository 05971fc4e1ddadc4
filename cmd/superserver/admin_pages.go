package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/superserver/superserver/internal/text/printable"
)

// How many characters of a value a table shows: between other columns, and as the last one.
const narrowCell, wideCell = 40, 200

// printPage prints an answer as JSON or as a table, and tells how to get the next page.
func printPage[Cursor comparable](asJSON bool, answer any, rows [][]any, next Cursor) error {
	if asJSON {
		return printJSON(answer)
	}
	err := printRows(rows)
	if next != *new(Cursor) {
		fmt.Fprintf(os.Stderr, "There may be more: add --after %s\n", strconv.Quote(fmt.Sprint(next)))
	}
	return err
}

// printJSON escapes what JSON allows as it is, but a terminal would act on.
func printJSON(value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	var line strings.Builder
	for _, r := range string(encoded) {
		if r < utf8.RuneSelf-1 || printable.Text(string(r)) == string(r) {
			line.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&line, `\u%04x`, unit)
		}
	}
	_, err = fmt.Println(line.String())
	return err
}

// shortJSON cuts a value for a table. --json has it whole.
func shortJSON(value json.RawMessage, width int) string {
	if utf8.RuneCount(value) <= width {
		return string(value)
	}
	return fmt.Sprintf("%.*s… (%d bytes)", width, string(value), len(value))
}
