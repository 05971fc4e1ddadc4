//go:build !(linux || darwin || freebsd || windows)

package luavm

import "time"

// threadCPU is unknown on this system, which leaves the budget's other limits.
func threadCPU() time.Duration { return 0 }
