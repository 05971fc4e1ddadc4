package udp

import (
	"cmp"
	"context"
	"errors"
	"net"
	"syscall"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// Spread returns conn and more sockets on its address, n in all. The kernel gives
// each datagram to the one whose index is its session modulo n. Where that cannot be
// had, as for a socket that another user opened, it returns conn alone.
func Spread(conn net.PacketConn, n int) []net.PacketConn {
	all := []net.PacketConn{conn}
	first, ok := conn.(*net.UDPConn)
	if !ok || n == 1 {
		return all
	}
	raw, err := first.SyscallConn()
	if err != nil {
		return all
	}
	network, only6 := "udp4", 0
	err = control(raw, func(fd int) error {
		// One that is shared already, or tied to a device, is as its owner wants it.
		shared, _ := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEPORT)
		if device, _ := unix.GetsockoptString(fd, unix.SOL_SOCKET, unix.SO_BINDTODEVICE); shared != 0 || device != "" {
			return errors.ErrUnsupported
		}
		if only, err := unix.GetsockoptInt(fd, unix.IPPROTO_IPV6, unix.IPV6_V6ONLY); err == nil {
			network, only6 = "udp6", only
		}
		return unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEPORT, 1)
	})
	alike := net.ListenConfig{Control: func(_, _ string, raw syscall.RawConn) error {
		return control(raw, func(fd int) (err error) {
			if network == "udp6" {
				err = unix.SetsockoptInt(fd, unix.IPPROTO_IPV6, unix.IPV6_V6ONLY, only6)
			}
			return cmp.Or(err, unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEPORT, 1))
		})
	}}
	for err == nil && len(all) < n {
		var next net.PacketConn
		if next, err = alike.ListenPacket(context.Background(), network, first.LocalAddr().String()); err == nil {
			all = append(all, next)
		}
	}
	if err != nil || control(raw, func(fd int) error { return steer(fd, uint32(n)) }) != nil {
		for _, other := range all[1:] {
			other.Close()
		}
		return all[:1]
	}
	return all
}

func control(raw syscall.RawConn, fn func(fd int) error) (err error) {
	failed := raw.Control(func(fd uintptr) { err = fn(int(fd)) })
	return cmp.Or(failed, err)
}

// steer gives the kernel the program that picks a socket. Its numbers have 32 bits, so
// it takes the session in halves. A datagram that is too short goes to the first socket.
func steer(fd int, n uint32) error {
	const session = 1 // its offset in a datagram
	program, err := bpf.Assemble([]bpf.Instruction{
		bpf.LoadAbsolute{Off: session, Size: 4},
		bpf.ALUOpConstant{Op: bpf.ALUOpMod, Val: n},
		bpf.ALUOpConstant{Op: bpf.ALUOpMul, Val: uint32((1 << 32) % uint64(n))},
		bpf.TAX{},
		bpf.LoadAbsolute{Off: session + 4, Size: 4},
		bpf.ALUOpConstant{Op: bpf.ALUOpMod, Val: n},
		bpf.ALUOpX{Op: bpf.ALUOpAdd},
		bpf.ALUOpConstant{Op: bpf.ALUOpMod, Val: n},
		bpf.RetA{},
	})
	if err != nil {
		return err
	}
	filter := make([]unix.SockFilter, len(program))
	for i, step := range program {
		filter[i] = unix.SockFilter{Code: step.Op, Jt: step.Jt, Jf: step.Jf, K: step.K}
	}
	return unix.SetsockoptSockFprog(fd, unix.SOL_SOCKET, unix.SO_ATTACH_REUSEPORT_CBPF, &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]})
}
