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

func printJSON(value any) error { return printEncoded(json.Marshal(value)) }

// printEncoded prints JSON, and escapes the characters that JSON allows but a terminal would act on.
func printEncoded(encoded []byte, err error) error {
	if err != nil {
		return err
	}
	var safe strings.Builder
	for _, r := range string(encoded) {
		if r < utf8.RuneSelf-1 || printable.Text(string(r)) == string(r) {
			safe.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&safe, `\u%04x`, unit)
		}
	}
	_, err = fmt.Println(safe.String())
	return err
}

// shortJSON cuts a value for a table. --json has it whole.
func shortJSON(value json.RawMessage, width int) string {
	if utf8.RuneCount(value) <= width {
		return string(value)
	}
	return fmt.Sprintf("%.*s… (%d bytes)", width, string(value), len(value))
}
