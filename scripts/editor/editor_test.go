package editor_test

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/testing/apitest"
	"github.com/superserver/superserver/scripts/editor"
)

// Another test holds the definitions to what scripts really get.
func TestTheReleasedLuaAPIIsKept(t *testing.T) {
	defines := regexp.MustCompile(`(?m)^(?:---@class (?:\(exact\) )?([\w.]+)|---@field (\w+)|function ([\w.:]+)\(|---@param hook (\S+))`)
	var offered []string
	paths, _ := fs.Glob(editor.Definitions(), "*")
	for _, path := range paths {
		text, err := fs.ReadFile(editor.Definitions(), path)
		if err != nil {
			t.Fatal(err)
		}
		var class string
		for _, found := range defines.FindAllStringSubmatch(string(text), -1) {
			switch {
			case found[1] != "":
				class = found[1]
			case found[2] != "":
				offered = append(offered, class+"."+found[2])
			case found[3] != "":
				offered = append(offered, found[3]+"()")
			default:
				for hook := range strings.SplitSeq(found[4], "|") {
					offered = append(offered, "on "+hook)
				}
			}
		}
	}
	apitest.Keep(t, "../../api/lua.txt", offered)
}
