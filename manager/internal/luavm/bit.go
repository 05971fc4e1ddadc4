package luavm

import (
	"fmt"
	"math"
	"math/bits"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// bitLibrary is LuaJIT's: it works on 32 bits, and its results are signed.
func bitLibrary() library {
	lib := library{"tohex": toHex}
	for name, fn := range map[string]func(x uint32) uint32{
		"tobit": func(x uint32) uint32 { return x },
		"bnot":  func(x uint32) uint32 { return ^x },
		"bswap": bits.ReverseBytes32,
	} {
		lib[name] = func(c call) int { return c.signed(fn(c.bits(1))) }
	}
	for name, fn := range map[string]func(x uint32, by int) uint32{
		"lshift":  func(x uint32, by int) uint32 { return x << by },
		"rshift":  func(x uint32, by int) uint32 { return x >> by },
		"arshift": func(x uint32, by int) uint32 { return uint32(int32(x) >> by) },
		"rol":     bits.RotateLeft32,
		"ror":     func(x uint32, by int) uint32 { return bits.RotateLeft32(x, -by) },
	} {
		lib[name] = func(c call) int { return c.signed(fn(c.bits(1), int(c.bits(2)%32))) }
	}
	for name, fn := range map[string]func(a, b uint32) uint32{
		"band": func(a, b uint32) uint32 { return a & b },
		"bor":  func(a, b uint32) uint32 { return a | b },
		"bxor": func(a, b uint32) uint32 { return a ^ b },
	} {
		lib[name] = func(c call) int {
			c.vm.spend(c.L.GetTop())
			x := c.bits(1)
			for n := 2; n <= c.L.GetTop(); n++ {
				x = fn(x, c.bits(n))
			}
			return c.signed(x)
		}
	}
	return lib
}

// bits reads a number as LuaJIT does. Adding 2^52 + 2^51 rounds it, and leaves its
// low 32 bits, in two's complement, at the low end of the double.
func (c call) bits(n int) uint32 { return uint32(math.Float64bits(c.number(n) + (1<<52 + 1<<51))) }

func (c call) signed(x uint32) int { return c.result(lua.LNumber(int32(x))) }

func toHex(c call) int {
	c.vm.spend(16)
	hex, digits := fmt.Sprintf("%08x", c.bits(1)), c.integerOr(2, 8)
	if digits < 0 {
		hex, digits = strings.ToUpper(hex), -digits
	}
	return c.text(hex[8-min(digits, 8):])
}
