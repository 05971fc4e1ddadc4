package web_test

import (
	"os/exec"
	"testing"

	"github.com/superserver/superserver/internal/testing/testtool"
)

func TestTheCommittedPageIsBuiltFromItsSourceAndTheSDKs(t *testing.T) {
	testtool.Need(t, "tsc", "run .ci/install, and add the folder that it prints to PATH")
	bash, diff := testtool.Need(t, "bash", "apt install bash"), testtool.Need(t, "diff", "apt install diffutils")
	built := t.TempDir()
	if out, err := exec.CommandContext(t.Context(), bash, "page/build", built).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	if out, err := exec.CommandContext(t.Context(), diff, "-rq", "page/dist", built).CombinedOutput(); err != nil {
		t.Errorf("run internal/web/page/build, and commit what it writes:\n%s", out)
	}
}
