package manager_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/superserver/superserver/manager"
)

func TestChainsOfMessagesInAWorldOfManyZones(t *testing.T) {
	files := fstest.MapFS{}
	for _, name := range []string{"chains.lua", "chains_test.lua"} {
		files[name] = &fstest.MapFile{Data: must(os.ReadFile("testdata/chains/" + name))}
	}
	for i := 1; i <= 33; i++ {
		files[fmt.Sprintf("zones/z%d.tmx", i)] = emptyMap
	}
	var report strings.Builder
	result, err := manager.Test(t.Context(), files, manager.TestConfig{Out: &report, Timeout: 10 * time.Minute})
	if err != nil || result.Failed > 0 || result.Passed == 0 {
		t.Fatalf("%+v, %v\n%s", result, err, &report)
	}
}
