//go:build race

package luavm

// slowdown stretches the CPU limit by more than the race detector costs.
const slowdown = 30
