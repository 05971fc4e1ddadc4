package manager_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/manager"
)

func TestWallsSightAndForceDoWhatTheirOwnTestsSay(t *testing.T) {
	var report strings.Builder
	result, err := manager.Test(t.Context(), os.DirFS("testdata/action"), manager.TestConfig{Out: &report, Timeout: 10 * time.Minute})
	if err != nil || result.Failed > 0 || result.Passed == 0 {
		t.Fatalf("%+v, %v\n%s", result, err, &report)
	}
	for _, warning := range []string{`say ignores the option "delay"; it takes only "to"`, `nearby ignores the option "hiden"`} {
		if !strings.Contains(report.String(), warning) {
			t.Errorf("%s is not in:\n%s", warning, &report)
		}
	}
}
