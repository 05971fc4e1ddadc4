package admin

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestTheTokenAndRequestsMayBeUTF16(t *testing.T) {
	t.Parallel()
	wide := func(text string) string {
		text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return text
	}
	const token = "0123456789abcdef"
	data := t.TempDir()
	if err := os.WriteFile(TokenFile(data), []byte(wide(token+"\r\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, err := ReadToken(data); got != token {
		t.Errorf("the token is %q, %v", got, err)
	}
	var text string
	if err := readJSON(httptest.NewRequest(http.MethodPost, "/", strings.NewReader(wide(`"é"`))), &text, ""); text != "é" {
		t.Errorf("the body is %q, %v", text, err)
	}
}
