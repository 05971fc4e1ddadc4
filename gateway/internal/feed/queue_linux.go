package feed

import (
	"time"

	"golang.org/x/sys/unix"
)

// kernelQueue returns how many bytes the socket holds that are unsent or unacknowledged.
func kernelQueue(fd uintptr) int {
	n, _ := unix.IoctlGetInt(int(fd), unix.SIOCOUTQ) // 0 for a socket that has failed
	return n
}

func leastRoundTrip(fd uintptr) time.Duration {
	info, err := unix.GetsockoptTCPInfo(int(fd), unix.IPPROTO_TCP, unix.TCP_INFO)
	if err != nil {
		return 0
	}
	return time.Duration(info.Min_rtt) * time.Microsecond
}
