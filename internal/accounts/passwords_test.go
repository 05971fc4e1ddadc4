package accounts

import (
	"bytes"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func ruleOf(t *testing.T, list string) (r PasswordRule, logged string, err error) {
	file := filepath.Join(t.TempDir(), "list.txt")
	if err := os.WriteFile(file, []byte(list), 0o600); err != nil {
		t.Fatal(err)
	}
	var log bytes.Buffer
	r, err = NewPasswordRule(0, file, slog.New(slog.NewTextHandler(&log, nil)))
	return r, log.String(), err
}

func TestABlocklistIsReadAsPeopleSaveIt(t *testing.T) {
	const list = "password1\ncontraseña\n#1 fan, really\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(list)
	for name, text := range map[string]string{
		"plain": list, "a byte-order mark": "\ufeff" + list, "UTF-16": utf16, "no last line end": strings.TrimSpace(list),
		"CRLF": strings.ReplaceAll(list, "\n", "\r\n"), "CR": strings.ReplaceAll(list, "\n", "\r"),
		"spaces and empty lines": strings.ReplaceAll(list, "\n", " \t\n\n "), "capitals": strings.ToUpper(list), "twice": list + list,
		"decomposed": strings.ReplaceAll(list, "ñ", "n\u0303"),
	} {
		r, logged, err := ruleOf(t, text)
		if err != nil || !strings.Contains(logged, "passwords=3") || r.check("password12") != nil {
			t.Errorf("%s: %v, %s", name, err, logged)
		}
		for _, password := range []string{"Password1", " contraseña", "#1 fan, really"} {
			if r.check(password) == nil {
				t.Errorf("%s: %q is allowed", name, password)
			}
		}
	}
}

func TestABlocklistThatWouldBlockNothingIsRefused(t *testing.T) {
	for text, cause := range map[string]string{
		"\n\n":                 "no passwords",
		"p\x00a\x00s\x00s\x00": "zero bytes",
		"7C4A8D09CA3762AF61E59520943DC26494F8941B:37359195\n": "hashes",
		"short\r\n" + strings.Repeat("password,", 8000):       "line 2 has over 64 KiB",
	} {
		if _, _, err := ruleOf(t, text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.20q gave %v, not %q", text, err, cause)
		}
	}
	if r, logged, err := ruleOf(t, "password1\r\ncontrase\xf1a\r\n"); err != nil || r.check("password1") == nil || !strings.Contains(logged, "lines=1 first=2") {
		t.Errorf("a line in Latin-1 gave %v, %s", err, logged)
	}
	for _, least := range []int{-1, 7, 257} {
		if _, err := NewPasswordRule(least, "", nil); err == nil {
			t.Errorf("a least length of %d is allowed", least)
		}
	}
}
