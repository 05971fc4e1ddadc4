//go:build !linux

package udp

import "net"

func openBatched(*net.UDPConn, Receiver) Socket { return nil }

// Spread returns conn alone: only Linux can share a port's datagrams out by session.
func Spread(conn net.PacketConn, _ int) []net.PacketConn { return []net.PacketConn{conn} }
