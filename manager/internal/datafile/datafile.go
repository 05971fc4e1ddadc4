// Package datafile reads the JSON and CSV files that scripts require. Both come
// out as JSON text, which each zone decodes for itself. It has no state.
package datafile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/superserver/superserver/internal/text/textfile"
	"github.com/superserver/superserver/manager/internal/luavm"
)

// Data is what a file holds.
type Data struct {
	JSON     string
	Warnings []error
}

// Parse reads a file as CSV or as JSON, by the ending of its name. The error and
// each warning begin with "name:line: ".
func Parse(name string, source []byte) (Data, error) {
	f := &file{name: name}
	text, err := f.text(source)
	if err != nil {
		return Data{}, err
	}
	if strings.EqualFold(path.Ext(name), ".csv") {
		text, err = f.readCSV(text)
	} else {
		err = f.checkJSON(text)
	}
	if err != nil {
		return Data{}, err
	}
	// Valid JSON can still be past one of Lua's limits.
	vm := luavm.New(luavm.Config{})
	defer vm.Close()
	if _, err := vm.Decode(text); err != nil {
		return Data{}, f.errorf(1, "%v", err)
	}
	return Data{text, f.warnings}, nil
}

// file is one call of Parse.
type file struct {
	name      string
	separator rune // of a CSV file
	warnings  []error
}

func (f *file) errorf(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", f.name, line, fmt.Sprintf(format, args...))
}

// text returns the file as UTF-8 with \n line ends.
func (f *file) text(source []byte) (string, error) {
	if len(source) > luavm.MaxSource {
		return "", f.errorf(1, "file is too large: the limit is %d MiB; split it up", luavm.MaxSource>>20)
	}
	if bytes.HasPrefix(source, []byte("PK\x03\x04")) {
		return "", f.errorf(1, "this is a workbook or an archive under another name; export it as text, such as CSV UTF-8")
	}
	decoded, err := textfile.Decode(source)
	if err != nil {
		return "", f.errorf(1, "%v", err)
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded))
	number := 0
	for line := range strings.Lines(text) {
		if number++; !utf8.ValidString(line) {
			return "", f.errorf(number, "this line is not UTF-8; the file seems to be in a Windows code page (ANSI): "+
				"save it as UTF-8, which Excel calls CSV UTF-8")
		}
	}
	return text, nil
}

func (f *file) checkJSON(text string) error {
	if strings.TrimSpace(text) == "" {
		return f.errorf(1, "the file is empty; write {} or [] for no data")
	}
	bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage)))
	if !ok {
		return nil
	}
	at := max(int(bad.Offset)-1, 0)
	before, hint := strings.TrimSpace(text[:at]), ""
	switch r, _ := utf8.DecodeRuneInString(text[at:]); {
	case strings.Contains(bad.Error(), "end of JSON"):
		hint = "; is a closing bracket or quote missing?"
	case r == '/' || r == '#':
		hint = "; JSON has no comments"
	case strings.ContainsRune("'‘’“”", r):
		hint = `; JSON's strings are in straight double quotes (")`
	case (r == '}' || r == ']') && strings.HasSuffix(before, ","):
		hint = "; remove the comma after the last item"
	case strings.Contains(bad.Error(), "after top-level"):
		hint = "; a file holds one value, so put several in a list: [a, b]"
	}
	return f.errorf(1+strings.Count(text[:at], "\n"), "invalid JSON: %v%s", bad, hint)
}
