package datafile

import (
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/superserver/superserver/manager/internal/luavm"
)

// sampleRows is how many rows are read to tell the separator.
const sampleRows = 100

// totalLabel begins the row that a spreadsheet adds below a table.
var totalLabel = regexp.MustCompile(`(?i)^((grand )?totals?|sum):?$`)

// row is a row that is not empty. Its cells are trimmed.
type row struct {
	line  int
	cells []string
}

func (r row) filled() (n int) {
	for _, cell := range r.cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// readCSV returns the JSON of a list of rows, each keyed by the header's names.
func (f *file) readCSV(text string) (string, error) {
	text, err := f.findSeparator(text)
	if err != nil {
		return "", err
	}
	rows, err := f.readRows(text)
	if err == nil {
		rows, err = f.dropTitle(rows)
	}
	if err != nil {
		return "", err
	}
	columns, err := f.readColumns(rows[0], rows[1:])
	if err != nil {
		return "", err
	}
	if last := rows[len(rows)-1]; len(rows) > 2 && len(columns) > 1 && totalLabel.MatchString(last.cells[0]) {
		f.warnings = append(f.warnings, f.errorf(last.line, "the row %q is read like any other; remove it if it adds up the rest", last.cells[0]))
	}
	out := []byte("[")
	for n, r := range rows[1:] {
		if n > 0 {
			out = append(out, ',')
		}
		var fields []string
		for i, cell := range r.cells {
			if cell != "" {
				fields = append(fields, columns[i].key+":"+columns[i].encode(cell))
			}
		}
		if out = append(out, "{"+strings.Join(fields, ",")+"}"...); len(out) >= luavm.MaxJSONText {
			return "", f.errorf(r.line, "the table is too large from here on: the limit is %d MiB, "+
				"with each cell's column name counted; split the file", luavm.MaxJSONText>>20)
		}
	}
	return string(out) + "]", nil
}

func newReader(text string, separator rune) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord = separator, -1
	r.TrimLeadingSpace = separator != '\t' // it would swallow an empty cell's tab
	return r
}

// separatorLine is Excel's way for a file to name its separator.
var separatorLine = regexp.MustCompile(`(?i)^"?sep=([,;\t|])"?[,;]*(?m:$)`)

// findSeparator takes the separator that splits the most rows, unless the first
// line names one. It returns the text with that line left empty.
func (f *file) findSeparator(text string) (string, error) {
	if named := separatorLine.FindStringSubmatch(text); named != nil {
		f.separator = rune(named[1][0])
		return text[len(named[0]):], nil
	}
	f.separator = ','
	most, rival := 0, rune(0)
	for _, separator := range ",;\t" {
		r, split := newReader(text, separator), 0
		for range sampleRows {
			if cells, err := r.Read(); err == nil && len(cells) > 1 {
				split++
			}
		}
		if split > most {
			f.separator, most, rival = separator, split, 0
		} else if split == most && split > 0 {
			rival = separator
		}
	}
	if rival != 0 {
		return "", f.errorf(1, "cannot tell whether %q or %q separates the cells; name it in a new first line, such as sep=%c",
			f.separator, rival, rival)
	}
	return text, nil
}

func (f *file) readRows(text string) (rows []row, _ error) {
	for reader := newReader(text, f.separator); ; {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, f.errorf(bad.StartLine, `a quote (") in this row is stray or never closed; `+
				`a cell with a quote in it is written like "a 12"" blade"`)
		} else if err != nil {
			return nil, f.errorf(1, "%v", err)
		}
		r := row{cells: cells}
		r.line, _ = reader.FieldPos(0)
		for i, cell := range cells {
			cells[i] = strings.TrimSpace(cell)
		}
		if r.filled() > 0 {
			rows = append(rows, r)
		}
	}
}

// dropTitle returns the rows from the header on. The header is the first row with two filled cells. If the
// first row could be either a title or the header of a single column, that is an error.
func (f *file) dropTitle(rows []row) ([]row, error) {
	if len(rows) == 0 {
		return nil, f.errorf(1, "the file is empty; its first row must name the columns")
	}
	top, header := rows[0], slices.IndexFunc(rows, func(r row) bool { return r.filled() > 1 })
	setApart := len(rows) > 1 && rows[1].line > top.line+1
	switch {
	case header < 0 && setApart:
		return nil, f.errorf(top.line, "cannot tell whether %.40q is a title or the name of the only column; "+
			"remove it, or else the empty row below it", strings.Join(top.cells, ""))
	case header > 0 && !setApart && len(top.cells) == 1 && !strings.Contains(top.cells[0], " "):
		return nil, f.errorf(top.line, "cannot tell whether %.40q is a title or the name of the only column; "+
			"put an empty row below a title, or else put line %d in quotes", top.cells[0], rows[header].line)
	}
	return rows[max(header, 0):], nil
}

func (f *file) readColumns(header row, rows []row) ([]column, error) {
	columns, taken := make([]column, len(header.cells)), map[string]bool{}
	for i, name := range header.cells {
		if name != "" && taken[name] {
			return nil, f.errorf(header.line, "two columns are named %.40q; rename one", name)
		}
		columns[i].name, columns[i].key, taken[name] = name, quote(name), true
	}
	for _, r := range rows {
		if slices.Equal(r.cells, header.cells) {
			return nil, f.errorf(r.line, "this row repeats the header; remove it")
		}
		for i, text := range r.cells {
			if text == "" {
				continue
			}
			if i >= len(columns) || columns[i].name == "" {
				return nil, f.errorf(r.line, "%.40q is in column %d, which has no name in the header on line %d; name that column, "+
					"put quotes round a cell that has %s in it, or remove line %[3]d if it is a title",
					text, i+1, header.line, strconv.QuoteRune(f.separator))
			}
			columns[i].cells = append(columns[i].cells, cell{r.line, text})
		}
	}
	for i := range columns {
		if err := f.chooseType(&columns[i]); err != nil {
			return nil, err
		}
	}
	return columns, nil
}
