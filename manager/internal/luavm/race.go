//go:build race

package luavm

// slowdown raises the CPU limit by more than the race detector costs.
const slowdown = 30
