package java_test

import (
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/testing/testtool"
)

var (
	reference   = regexp.MustCompile(`(?m)= (?:Class|Fieldref|Methodref|InterfaceMethodref) .*// +(\S+)$`)
	namedType   = regexp.MustCompile(`L(javax?/[\w/$]+)[;<]`)
	declaration = regexp.MustCompile(`(?m)^  \S.*?([\w$]+)(?:\(.*)?;\n    descriptor: (\S+)$`)
)

// platformUses lists the classes and members, from outside the SDK, that its compiled classes refer to.
func platformUses(listing string) []string {
	declared := map[string]bool{}
	for _, d := range declaration.FindAllStringSubmatch(listing, -1) {
		declared[d[1]+":"+d[2]] = true
	}
	uses := map[string]bool{}
	for _, r := range reference.FindAllStringSubmatch(listing, -1) {
		use := strings.ReplaceAll(r[1], `"`, "")
		switch owner, member, _ := strings.Cut(use, "."); {
		case strings.HasPrefix(owner, "["): // an array's element is found below
		case !strings.HasPrefix(owner, "superserver/"):
			uses[use] = true
		case member != "" && !declared[member] && !strings.HasPrefix(member, "<init>"):
			uses["inherited."+member] = true
		}
	}
	for _, name := range namedType.FindAllStringSubmatch(listing, -1) {
		uses[name[1]] = true
	}
	return slices.Sorted(maps.Keys(uses))
}

func TestTheSDKUsesOnlyWhatAndroid8HasOrItsBuildRewrites(t *testing.T) {
	javap := testtool.Need(t, "javap", "install a JDK, version 17 or later")
	t.Parallel()
	must(t, compile())
	args := []string{"-v", "-p"}
	for _, pattern := range []string{"*.class", "*/*.class"} {
		files, err := filepath.Glob(filepath.Join(classes, "sdk", "superserver", "client", pattern))
		must(t, err)
		args = append(args, files...)
	}
	listing, err := exec.Command(javap, args...).Output()
	must(t, err)

	uses, allowed := platformUses(strings.ReplaceAll(string(listing), "\r", "")), strings.Split(read(t, "testdata/android.txt"), "\n")
	if !slices.Contains(uses, "java/util/zip/CRC32.getValue:()J") {
		t.Fatalf("javap's listing was not understood: it gave %q", uses)
	}
	for _, use := range uses {
		if !slices.Contains(allowed, use) {
			t.Errorf("%s is new: use something else or, if Android's reference gives it API level 26 or lower, add it to testdata/android.txt", use)
		}
	}
}
