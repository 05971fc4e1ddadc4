// Package config reads the operator's settings file and the secrets that it
// points to. It knows the form of a setting, and is told the names. It has no state.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/superserver/superserver/internal/text/suggest"
	"github.com/superserver/superserver/internal/text/textfile"
)

// maxFileBytes is some fifty times the annotated example.
const maxFileBytes = 256 << 10

// File is a settings file.
type File struct {
	Dir      string    // absolute; where its relative paths start
	Settings []Setting // in the file's order
	Services []Service // by name

	known []string
}

// Setting is one line of a file.
type Setting struct {
	Key   string // as [Key] spells it
	Value string // as it would follow a flag; a list's items are joined by commas
	List  bool
	Where string // file:line
}

// Key spells a flag's name, or a key as someone typed it, the way files do.
func Key(name string) string { return strings.ReplaceAll(strings.ToLower(name), "-", "_") }

// Load reads a TOML file whose keys must be among known. Its errors name the
// line and never repeat a value, which may be a secret.
func Load(path string, known []string) (*File, error) {
	text, err := readText(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the settings: %w", err)
	}
	// Bytes that are not UTF-8 are harmless in a comment. In a value, Setting.set refuses their stand-in.
	text = strings.ToValidUTF8(text, string(utf8.RuneError))
	var values map[string]any
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		return nil, explain(path, text, err)
	}
	f := &File{known: known}
	if f.Dir, err = filepath.Abs(filepath.Dir(path)); err != nil {
		return nil, err
	}
	var parser unstable.Parser // only this knows a key's line
	servicesAt, serviceLines, inSection := "", map[string]string{}, false
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		keys := parser.Expression().Key()
		keys.Next()
		typed := string(keys.Node().Data)
		s := Setting{Key: Key(typed), Where: fmt.Sprintf("%s:%d", path, parser.Shape(keys.Node().Raw).Start.Line)}
		isSection := parser.Expression().Kind != unstable.KeyValue
		switch _, twice := f.Find(s.Key); {
		case inSection && !isSection: // readServices checks it
		case typed == "services":
			if servicesAt, inSection = cmp.Or(servicesAt, s.Where), isSection; keys.Next() {
				name := string(keys.Node().Data)
				serviceLines[name] = cmp.Or(serviceLines[name], s.Where)
			}
		case isSection || !keys.IsLast():
			err = errors.New(`this file has no sections but [services.NAME]: write each setting by its whole name, as in tls_cert = "…"`)
		case !slices.Contains(known, s.Key):
			hint := suggest.Hint(s.Key, known)
			if hint == "" {
				hint = "; `superserver config` lists them all"
			}
			err = fmt.Errorf("there is no setting %q%s", typed, hint)
		case twice:
			err = fmt.Errorf("%s is set twice: remove one", s.Key)
		default:
			err = s.set(values[typed])
			f.Settings = append(f.Settings, s)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Where, err)
		}
	}
	if err = parser.Error(); err == nil && servicesAt != "" {
		err = f.readServices(values["services"], servicesAt, serviceLines)
	}
	return f, err
}

// Find returns the setting with that key.
func (f *File) Find(key string) (Setting, bool) {
	if i := slices.IndexFunc(f.Settings, func(s Setting) bool { return s.Key == key }); i >= 0 {
		return f.Settings[i], true
	}
	return Setting{}, false
}

// Path makes a path in the file independent of the working folder.
func (f *File) Path(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(f.Dir, path)
}

func (s *Setting) set(value any) error {
	items, isList := value.([]any)
	if s.List = isList; !isList {
		items = []any{value}
	}
	texts := make([]string, len(items))
	for i, item := range items {
		switch item.(type) {
		case string, int64, float64, bool:
			texts[i] = fmt.Sprint(item)
		default:
			return fmt.Errorf("%s needs text in quotes, a number, true or false", s.Key)
		}
	}
	switch s.Value = strings.Join(texts, ","); {
	case strings.ContainsFunc(s.Value, unicode.IsControl):
		return fmt.Errorf("%s holds a control character: %s", s.Key, backslashAdvice)
	case strings.ContainsRune(s.Value, utf8.RuneError):
		return fmt.Errorf("%s is not UTF-8: save the file in that encoding", s.Key)
	}
	return nil
}

const backslashAdvice = `put a value with backslashes in single quotes, as in 'C:\data'`

func explain(path, text string, err error) error {
	syntax, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s is not TOML: %w", path, err)
	}
	row, column := syntax.Position()
	lines := strings.Split(text, "\n")
	line := lines[min(max(row, 1), len(lines))-1]
	cause, advice := strings.TrimPrefix(err.Error(), "toml: "), `write name = "text", name = 12 or name = true`
	// The parser names a character by its first byte alone.
	for at, r := range line {
		if at >= column-1 && r >= utf8.RuneSelf {
			cause = strings.Replace(cause, fmt.Sprintf("%#U", line[at]), fmt.Sprintf("%#U", r), 1)
			break
		}
	}
	switch {
	case strings.Contains(cause, "already"):
		advice = "remove one of the two"
	case strings.ContainsAny(line, "“”‘’„"):
		advice = `replace the curly quotes with plain ones (")`
	case strings.Contains(line, "\u00a0"):
		advice = "replace its no-break spaces with plain ones"
	case strings.Contains(line, `\`):
		advice = backslashAdvice
	}
	return fmt.Errorf("%s:%d: %s; %s", path, row, cause, advice)
}

// readText reads a text file with any system's line ends.
func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := textfile.Read(file, maxFileBytes)
	switch {
	case errors.Is(err, textfile.ErrTooLarge):
		err = fmt.Errorf("%s is over %d KiB: check that it is the right file", path, maxFileBytes>>10)
	case errors.Is(err, textfile.ErrEncoding):
		err = fmt.Errorf("%s: %w", path, err)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), err
}
