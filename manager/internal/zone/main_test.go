package zone

import (
	"flag"
	"os"
	"testing"
)

// TestMain fixes rapid's seed. -rapid.seed=N replays a failure, and -rapid.seed=0 explores.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}
