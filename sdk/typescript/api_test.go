package typescript_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/testing/apitest"
)

var (
	comment     = regexp.MustCompile(`(?s)/\*\*.*?\*/`)
	innerBreak  = regexp.MustCompile(`\n {8,}|\n {4}(\})`) // within one member's type
	aliasBreak  = regexp.MustCompile(`(export type .*\{)\n +(.*)\n(\};)`)
	reexport    = regexp.MustCompile(`export (?:type )?(\*|\{.*\}) from "\./(\w+)\.js"`)
	declaration = regexp.MustCompile(`(?m)^export (?:declare )?(\w+ (\w+).*?)(?: \{\n((?: .*\n)*)\}|;)$`)
	word        = regexp.MustCompile(`\w+`)
)

// The record has a line for each export, each member and each case of a union, so that an addition changes no line.
func TestTheReleasedTypeScriptAPIIsKept(t *testing.T) {
	needSDK(t)
	declarations := func(module string) string {
		text := comment.ReplaceAllString(read(t, filepath.Join(built, "dist", module+".d.ts")), "")
		return aliasBreak.ReplaceAllString(innerBreak.ReplaceAllString(text, " $1"), "$1 $2 $3")
	}
	var offered []string
	for _, export := range reexport.FindAllStringSubmatch(declarations("index"), -1) {
		unseen := slices.DeleteFunc(word.FindAllString(export[1], -1), func(w string) bool { return w == "type" })
		for _, d := range declaration.FindAllStringSubmatch(declarations(export[2]), -1) {
			head, name, members := d[1], d[2], d[3]
			if export[1] != "*" && !slices.Contains(unseen, name) {
				continue
			}
			unseen = slices.DeleteFunc(unseen, func(w string) bool { return w == name })
			if alias, cases, ok := strings.Cut(head, " = "); ok {
				head, members = alias, strings.ReplaceAll(cases, " | ", "\n")
			}
			offered = append(offered, name+": "+head)
			for line := range strings.Lines(members) {
				if member := strings.Trim(line, " ;\n"); member != "" {
					offered = append(offered, name+": "+member)
				}
			}
		}
		if len(unseen) > 0 {
			t.Errorf("%v cannot be recorded: their declarations in %s.d.ts were not understood", unseen, export[2])
		}
	}
	apitest.Keep(t, "../../api/typescript.txt", offered)
}
