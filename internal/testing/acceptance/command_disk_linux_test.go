package acceptance_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/superserver/superserver/internal/testing/proctest"
)

// serveAfter starts a server from a shell, on the folder $DISK/data, after a command has run there.
func serveAfter(t *testing.T, shell []string, command string) (result proctest.Result, data string) {
	t.Helper()
	disk, err := filepath.EvalSymlinks(t.TempDir())
	noError(t, err)
	script := command + ` && exec "$0" serve --data "$DISK/data" --log-level error` +
		" --login 127.0.0.1:0 --events 127.0.0.1:0 --feed 127.0.0.1:0 --admin 127.0.0.1:0"
	args := append(shell[1:len(shell):len(shell)], "-c", script, proctest.Binary(t))
	return proctest.Command{Program: shell[0], Args: args, Env: []string{"DISK=" + disk}}.Run(t), disk + "/data"
}

func TestAFullDiskAtStartIsNamed(t *testing.T) {
	t.Parallel()
	// The small disks are mounted where only the one process sees them.
	private := []string{"unshare", "--map-root-user", "--mount", "sh"}
	if out, err := exec.Command(private[0], append(private[1:], "-c", `mount -t tmpfs none "$0"`, t.TempDir())...).CombinedOutput(); err != nil {
		t.Skipf("this user cannot mount a small disk: %v %s", err, out)
	}
	for lacks, size := range map[string]string{
		"the CA": "size=4k", "the database": "size=16k", "the log's index": "size=24k", "the tables": "size=64k",
		"the log": "nr_inodes=7", "the lease's lock": "nr_inodes=9", "the admin token": "nr_inodes=10",
	} {
		t.Run(lacks, func(t *testing.T) {
			result, data := serveAfter(t, private, `mount -t tmpfs -o `+size+` none "$DISK"`)
			failsInOneLine(t, result, 1, "the disk that holds "+data+" is full", "free some space")
		})
	}
}

func TestALimitOnTheSizeOfFilesIsNamed(t *testing.T) {
	t.Parallel()
	for _, blocks := range []string{"0", "100"} {
		result, data := serveAfter(t, []string{"sh"}, "ulimit -f "+blocks)
		failsInOneLine(t, result, 1, "files in "+data+" may not grow", "LimitFSIZE")
	}
}
