package conformance_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/superserver/superserver/internal/testing/testtool"
)

var _ = register(&sdk{name: "typescript", webSocket: true, command: func(t *testing.T, folder, ca string) *exec.Cmd {
	node := testtool.Need(t, "node", "install Node.js 20.19 or later")
	tsc := testtool.Need(t, "tsc", "npm install --global typescript@7")
	// The driver imports the SDK by the name in package.json. Copying also shows the sources to Go's test cache.
	for _, name := range []string{"package.json", "tsconfig.json"} {
		content, err := os.ReadFile(filepath.Join("../typescript", name))
		must(t, err)
		must(t, os.WriteFile(filepath.Join(folder, name), content, 0o644))
	}
	for _, name := range []string{"src", "test"} {
		must(t, os.CopyFS(filepath.Join(folder, name), os.DirFS(filepath.Join("../typescript", name))))
	}
	build(t, exec.Command(tsc, "-p", folder))
	cmd := exec.Command(node, "--experimental-websocket", "--no-warnings", filepath.Join(folder, "test", "driver.js"))
	cmd.Env = append(os.Environ(), "NODE_EXTRA_CA_CERTS="+ca)
	return cmd
}})
