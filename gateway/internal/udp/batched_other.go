//go:build !linux

package udp

import "net"

func openBatched(*net.UDPConn, Receiver) Socket { return nil }
