// Package acceptance_test proves the server's promises from outside: the real
// command as a child process, real databases and real clients.
package acceptance_test

import (
	"flag"
	"os"
	"testing"

	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/testdb"
)

func TestMain(m *testing.M) {
	// These tests mostly wait for leases and deadlines, so more can run at once
	// than there are processors. A -parallel on the command line still wins.
	if err := flag.Set("test.parallel", "12"); err != nil {
		panic(err)
	}
	status := testdb.Main(m)
	proctest.Remove()
	os.Exit(status)
}
