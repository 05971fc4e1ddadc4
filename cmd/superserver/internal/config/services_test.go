package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

func loadText(t *testing.T, text string) (*File, error) {
	path := filepath.Join(t.TempDir(), "s.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path, []string{"view"})
}

func TestAServiceIsReadInEachWayThatTOMLHas(t *testing.T) {
	for _, text := range []string{
		"\ufeffview = 1\r\n[services.pay]\r\nURL-File = 'u'\r\ntimeout = '5s'\r\nheader_files = { X-Key = 'k' }\r\n",
		"view = 1\n[services.pay]\nurl_file = 'u'\ntimeout = '5s'\n[services.pay.header_files]\nX-Key = 'k'",
		"view = 1\n[services]\npay = { url_file = 'u', timeout = '5s', header_files.X-Key = 'k' }",
		"\nservices.pay = { url_file = 'u', timeout = '5s', header_files.X-Key = 'k' }\nview = 1",
	} {
		f, err := loadText(t, text)
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		in := func(name string) string { return filepath.Join(f.Dir, name) }
		want := []Service{{Name: "pay", Where: in("s.toml:2"), URLFile: in("u"), HeaderFiles: map[string]string{"X-Key": in("k")}, Timeout: 5 * time.Second}}
		if !reflect.DeepEqual(f.Services, want) || len(f.Settings) != 1 {
			t.Errorf("%q: %+v", text, f)
		}
	}
}

func TestAMistakeInAServiceNamesItsSectionAndNoValue(t *testing.T) {
	for text, says := range map[string]string{
		"[services.a]": "url or url_file",
		"[services.a]\nurl = 'hunter2'\nurl_file = 'b'":      "not both",
		"[services.a]\nurl_fiel = 'hunter2'":                 `did you mean "url_file"`,
		"[services.a]\nurl = 'hunter2'\nview = 1":            "above the first section",
		"[services.a]\nurl = 'a'\ntimeout = 5":               `"5s"`,
		"[services.a]\nurl = 'a'\nheader_files = 'hunter2'":  "header_files = {",
		"[services.a]\nurl = 'a'\nheaders = {A = 'hunter2'}": "header_files",
		"[services]\na = 'hunter2'":                          "[services.a]",
		"[[services]]\nurl = 'hunter2'":                      "a section of its own",
		"[service.a]\nurl = 'hunter2'":                       "[services.NAME]",
	} {
		if _, err := loadText(t, "\n"+text); err == nil || !strings.Contains(err.Error(), "s.toml:2: ") || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: %v; want %q", text, err, says)
		}
	}
}
