package java_test

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/testing/apitest"
	"github.com/superserver/superserver/internal/testing/testtool"
)

func TestTheReleasedJavaAPIIsKept(t *testing.T) {
	javap := testtool.Need(t, "javap", "install a JDK, version 17 or later")
	t.Parallel()
	must(t, compile())
	files, err := filepath.Glob(filepath.Join(classes, "sdk", "superserver", "client", "*.class"))
	must(t, err)
	out, err := exec.Command(javap, append([]string{"-protected", "-constants"}, files...)...).Output()
	must(t, err)

	declares := regexp.MustCompile(`^public .*\b(?:class|interface) ([\w$]+)`)
	var offered []string
	var class string
	for line := range strings.Lines(strings.NewReplacer("superserver.client.", "", "java.lang.", "", " {", "", ";", "").Replace(string(out))) {
		if !strings.HasPrefix(line, " ") {
			if class = ""; declares.MatchString(line) {
				class = declares.FindStringSubmatch(line)[1]
			}
		}
		if class != "" {
			offered = append(offered, class+": "+strings.TrimSpace(line))
		}
	}
	apitest.Keep(t, "../../api/java.txt", offered)
}
