package systemd

import (
	"fmt"
	"os"
	"path/filepath"
)

// Credential returns where this process can read a secret file. Given
// LoadCredential=secrets:/etc/superserver/secrets, systemd copies the file
// secrets/NAME to the credential secrets_NAME. So one settings file serves both
// the service, which cannot read the original, and root's commands.
func Credential(path string) string {
	dir := os.Getenv("CREDENTIALS_DIRECTORY")
	if dir == "" || path == "" {
		return path
	}
	copied := filepath.Join(dir, filepath.Base(filepath.Dir(path))+"_"+filepath.Base(path))
	if _, err := os.Stat(copied); err != nil {
		return path
	}
	return copied
}

// Renewable is [Credential] for a file that may change while the service runs.
// A credential cannot, so it returns a link to it in the runtime folder, which
// root can replace with a newer copy. Call it only at start.
func Renewable(path string) (string, error) {
	copied, dir := Credential(path), os.Getenv("RUNTIME_DIRECTORY")
	if copied == path || dir == "" {
		return copied, nil
	}
	link := filepath.Join(filepath.SplitList(dir)[0], filepath.Base(path))
	_ = os.Remove(link) // one left by the last run is older than the credential
	if err := os.Symlink(copied, link); err != nil {
		return "", fmt.Errorf("cannot use the service's RuntimeDirectory: %w", err)
	}
	return link, nil
}
