package luavm

import (
	"math"

	lua "github.com/yuin/gopher-lua"
)

func mathLibrary() library {
	lib := library{
		"frexp": func(c call) int {
			fraction, exponent := math.Frexp(c.number(1))
			return c.results(lua.LNumber(fraction), lua.LNumber(exponent))
		},
		"ldexp": func(c call) int { return c.result(lua.LNumber(math.Ldexp(c.number(1), c.integer(2)))) },
		"log":   mathLog,
		"max":   extreme(func(x, best float64) bool { return x > best }),
		"min":   extreme(func(x, best float64) bool { return x < best }),
		"modf": func(c call) int {
			whole, fraction := math.Modf(c.number(1))
			if math.IsInf(whole, 0) {
				fraction = 0
			}
			return c.results(lua.LNumber(whole), lua.LNumber(fraction))
		},
		"random": mathRandom,
		"randomseed": func(c call) int {
			c.vm.source.Seed(math.Float64bits(c.number(1)), 0)
			return 0
		},
	}
	const radian = math.Pi / 180
	for name, fn := range map[string]func(float64) float64{
		"abs": math.Abs, "ceil": math.Ceil, "floor": math.Floor, "sqrt": math.Sqrt, "exp": math.Exp, "log10": log10,
		"sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos, "atan": math.Atan,
		"sinh": math.Sinh, "cosh": math.Cosh, "tanh": math.Tanh,
		"deg": func(x float64) float64 { return x / radian },
		"rad": func(x float64) float64 { return x * radian },
	} {
		lib[name] = func(c call) int { return c.result(lua.LNumber(fn(c.number(1)))) }
	}
	for name, fn := range map[string]func(a, b float64) float64{"atan2": math.Atan2, "fmod": math.Mod, "pow": math.Pow} {
		lib[name] = func(c call) int { return c.result(lua.LNumber(fn(c.number(1), c.number(2)))) }
	}
	return lib
}

// logarithm is exact for exact powers, as C's log10 is: scripts count digits with it.
func logarithm(x, base float64) float64 {
	y := math.Log(x) / math.Log(base)
	if whole := math.Round(y); math.Pow(base, whole) == x {
		return whole
	}
	return y
}

func log10(x float64) float64 { return logarithm(x, 10) }

func mathLog(c call) int {
	if c.given(2) {
		return c.result(lua.LNumber(logarithm(c.number(1), c.number(2))))
	}
	return c.result(lua.LNumber(math.Log(c.number(1))))
}

func extreme(better func(x, best float64) bool) func(call) int {
	return func(c call) int {
		best := c.number(1)
		for n := 2; n <= c.L.GetTop(); n++ {
			if x := c.number(n); better(x, best) {
				best = x
			}
		}
		return c.result(lua.LNumber(best))
	}
}

func mathRandom(c call) int {
	low, args := 1, c.L.GetTop()
	switch args {
	case 0:
		return c.result(lua.LNumber(c.vm.random.Float64()))
	case 1:
	case 2:
		low = c.integer(1)
	default:
		c.raise("wrong number of arguments")
	}
	high := c.integer(args)
	if high < low {
		c.badArgument(args, "interval is empty")
	}
	return c.count(low + c.vm.random.IntN(high-low+1))
}
