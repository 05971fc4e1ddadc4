//go:build !linux

package feed

import "time"

// Elsewhere a feed is judged only by what the kernel has no room for.
func kernelQueue(uintptr) int { return 0 }

func leastRoundTrip(uintptr) time.Duration { return 0 }
