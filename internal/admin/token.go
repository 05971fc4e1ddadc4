package admin

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/superserver/superserver/internal/text/textfile"
)

// minToken is in characters. It refuses a file that was emptied, or set to a word.
const minToken = 16

// TokenFile is the admin token's file in a data folder.
func TokenFile(data string) string { return filepath.Join(data, "admin.token") }

// ReadToken returns the admin token of a data folder.
func ReadToken(data string) (string, error) {
	content, err := os.ReadFile(TokenFile(data))
	if err != nil {
		return "", fmt.Errorf("cannot read the admin token: %w", err)
	}
	if content, err = textfile.Decode(content); err != nil {
		return "", fmt.Errorf("cannot read the admin token: %s: %w", TokenFile(data), err)
	}
	token := strings.TrimSpace(string(content))
	if len(token) < minToken {
		return "", fmt.Errorf("%s holds fewer than %d characters: delete it, and the server makes a new token", TokenFile(data), minToken)
	}
	return token, nil
}

func ensureToken(data string) (string, error) {
	token, err := ReadToken(data)
	if !errors.Is(err, fs.ErrNotExist) {
		return token, err
	}
	if err := writeToken(data); err != nil {
		return "", fmt.Errorf("cannot write the admin token (%w): choose another folder with --data DIR", err)
	}
	return ReadToken(data)
}

// writeToken goes by way of another name, so that a crash cannot leave an empty
// token. Of processes that start together on one folder, the first one's stands.
func writeToken(data string) error {
	file, err := os.CreateTemp(data, ".new-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = fmt.Fprintln(file, rand.Text())
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	if err = os.Link(file.Name(), TokenFile(data)); err == nil || errors.Is(err, fs.ErrExist) {
		return nil
	}
	return os.Rename(file.Name(), TokenFile(data)) // a file system without links
}
