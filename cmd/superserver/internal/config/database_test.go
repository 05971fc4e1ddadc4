package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/superserver/superserver/cmd/superserver/internal/config"
)

func secret(t *testing.T, content string) (string, error) {
	path := filepath.Join(t.TempDir(), "password")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return config.Secret(path)
}

func TestSecretIsTheSameHoweverItWasSaved(t *testing.T) {
	for _, content := range []string{"p w", "p w\n", "\ufeffp w\r\n", "\n p w \t\n  \n", "\xff\xfep\x00 \x00w\x00\r\x00\n\x00"} {
		if got, err := secret(t, content); got != "p w" || err != nil {
			t.Errorf("%q gives %q, %v", content, got, err)
		}
	}
}

func TestSecretOfNoLineOrTwoIsRefusedUnprinted(t *testing.T) {
	for _, content := range []string{"", " \n", "hunter2\nhunter3\n"} {
		if _, err := secret(t, content); err == nil || !strings.Contains(err.Error(), "one line") || strings.Contains(err.Error(), "hunter") {
			t.Errorf("%q gives %v", content, err)
		}
	}
}

func TestSecretInAnotherEncodingIsRefusedAndNotAltered(t *testing.T) {
	for content, cause := range map[string]string{"caf\xe9": "password is not UTF-8", "p\x00w\x00": "without a byte-order mark"} {
		if got, err := secret(t, content); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gives %q, %v", content, got, err)
		}
	}
}

func TestLatin1IsAllowedInACommentAndRefusedInAValue(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings.toml")
	if err := os.WriteFile(path, []byte("# caf\xe9\ndata = 'caf\xe9'"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := config.Load(path, []string{"data"}); err == nil || !strings.Contains(err.Error(), "settings.toml:2: data is not UTF-8") {
		t.Error(err)
	}
}
