package luavm

import (
	"math"
	"strconv"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/luavm/codegen"
)

// maxExact is the last of the whole numbers that a double holds without gaps.
const maxExact = 1 << 53

func isExact(x float64) bool { return x == math.Trunc(x) && math.Abs(x) <= maxExact }

// formatNumber is %.14g, except that exact whole numbers keep all their digits.
func formatNumber(x float64) string {
	switch {
	case isExact(x):
		return strconv.FormatInt(int64(x), 10)
	case math.IsNaN(x):
		return "nan"
	case math.IsInf(x, 1):
		return "inf"
	case math.IsInf(x, -1):
		return "-inf"
	}
	return strconv.FormatFloat(x, 'g', 14, 64)
}

func asString(v lua.LValue) (string, bool) {
	switch v := v.(type) {
	case lua.LString:
		return string(v), true
	case lua.LNumber:
		return formatNumber(float64(v)), true
	}
	return "", false
}

func asNumber(v lua.LValue) (float64, bool) {
	switch v := v.(type) {
	case lua.LNumber:
		return float64(v), true
	case lua.LString:
		return codegen.ParseNumber(string(v))
	}
	return 0, false
}
