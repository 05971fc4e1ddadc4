package script

import (
	"fmt"
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/zone"
)

func dbFunctions() map[string]func(call) int {
	return map[string]func(call) int{
		"query": func(c call) int { return query(c, false) },
		"exec":  func(c call) int { return query(c, true) },
	}
}

func query(c call, exec bool) int {
	c.mustBeInTask()
	q := zone.Query{SQL: c.toString(c.arg(1), "the SQL"), Exec: exec}
	for n := 2; n <= c.L.GetTop(); n++ {
		q.Args = append(q.Args, c.parameter(c.arg(n), fmt.Sprintf("parameter %d", n-1)))
	}
	return c.suspend(c.zone.Query(q))
}

func (c call) parameter(v lua.LValue, what string) any {
	switch v := v.(type) {
	case *lua.LNilType:
		return nil
	case lua.LBool:
		return bool(v)
	case lua.LString:
		return string(v)
	case lua.LNumber:
		n := c.toNumber(v, what)
		if n == math.Trunc(n) && math.Abs(n) <= maxInteger {
			return int64(n)
		}
		return n
	}
	c.fail("%s must be a string, a number, a boolean or nil, not %s; json.encode makes a string of a table", what, describe(v))
	return nil
}

func (b *body) resumeWithRows(r zone.QueryResult) (bool, error) {
	switch {
	case r.Err != nil:
		return b.task.Fail("db: " + r.Err.Error())
	case r.Exec:
		return b.task.Resume(lua.LNumber(r.Affected), lua.LNumber(r.LastID))
	}
	return b.task.Resume(list(b.Scripts, r.Rows, func(values []any) lua.LValue {
		row := b.vm.L.CreateTable(0, len(values))
		for i, value := range values {
			row.RawSetString(r.Columns[i], b.plain(value))
		}
		return row
	}))
}
