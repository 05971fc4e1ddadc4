package slip

import (
	"strings"
	"testing"
)

func TestWhatAFunctionTakesFollowsFromItsDeclaration(t *testing.T) {
	d := &declared{functions: map[string]*Signature{}}
	d.read(`---@param to Where
---@param gently? boolean
---@param options? { a: number, b: number }
---@overload fun(x: number, y: number, gently?: boolean, options?: table)
---@overload fun(work: fun(a: any, b: any): any, list: table<string, any>, c: any, d: any, e: { a: any, b: any }): any
function shove(to, gently, options) end
---@param to string|Where
---@param gently? boolean
---@param options? table
function push(to, y, gently, options) end`)
	for _, c := range []struct {
		name string
		args []Kind
		want string
	}{
		{"push", []Kind{Number, Number, Boolean, Table, Nil}, ""},
		{"push", []Kind{Unknown, Unknown, Table}, ""},
		{"push", []Kind{Other, Nil, Table, Other}, "push(to, gently, options) ignores argument 4"},
		{"push", []Kind{Other, Other}, "true or false as argument 2"},
		{"push", []Kind{Number, Number, Boolean, Other}, "table of options as argument 4"},
		{"shove", []Kind{Other, Table, Other, Other, Table}, ""},
		{"shove", []Kind{Other, Table, Other, Other, Table, Other}, "shove(work, list, c, d, e) ignores argument 6"},
	} {
		s, got := d.functions[c.name], ""
		if slip, found := s.Find(len(c.args), func(i int) Kind { return c.args[i] }); found && len(c.args) > s.Safe {
			got = slip.String()
		}
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s%v: got %q, want %q", c.name, c.args, got, c.want)
		}
	}
}
