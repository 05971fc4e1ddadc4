//go:build !race

package luavm

const slowdown = 1
