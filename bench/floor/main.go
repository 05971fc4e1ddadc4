//go:build linux

// Command floor is the least that any server of this shape must do: it echoes
// each UDP step, and writes each TCP client its group's steps once a tick. It has
// no encryption, rules or reliability, and one thread. It wakes for each
// datagram or, with the argument "tuned", reads them in 1 ms batches.
//
// A step is 9 bytes, the first two its player's number. A client opens its TCP
// stream with that number.
package main

import (
	"encoding/binary"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"runtime"
	"slices"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	groupSize = 50
	batchWait = time.Millisecond
	tick      = 50 * time.Millisecond
)

type group struct {
	steps []byte
	feeds []uintptr
}

type joiner struct {
	player uint16
	feed   uintptr
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	events := must(unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_NONBLOCK, 0))
	must(0, unix.SetsockoptInt(events, unix.SOL_SOCKET, unix.SO_RCVBUF, 8<<20))
	must(0, unix.Bind(events, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	joiners := make(chan joiner, 1<<16)
	go accept(listener, joiners)
	fmt.Printf("ready 127.0.0.1:%d %s\n", must(unix.Getsockname(events)).(*unix.SockaddrInet4).Port, listener.Addr())

	tuned := slices.Contains(os.Args, "tuned")
	groups := make([]group, 1<<16/groupSize+1)
	for nextTick := time.Now(); ; {
		echo(uintptr(events), groups)
		if now := time.Now(); now.After(nextTick) {
			nextTick = nextTick.Add(now.Sub(nextTick).Truncate(tick) + tick)
			runtime.Gosched() // lets accept run
			for range len(joiners) {
				j := <-joiners
				groups[j.player/groupSize].feeds = append(groups[j.player/groupSize].feeds, j.feed)
			}
			for i := range groups {
				if g := &groups[i]; len(g.steps) > 0 {
					g.fanOut()
					echo(uintptr(events), groups) // so that no step waits for a whole tick's writes
				}
			}
		}
		// Raw calls, so that the runtime wakes no other thread.
		if tuned {
			pause := unix.NsecToTimespec(int64(batchWait))
			_, _, _ = unix.RawSyscall(unix.SYS_NANOSLEEP, uintptr(unsafe.Pointer(&pause)), 0, 0)
		} else {
			readable, pause := unix.PollFd{Fd: int32(events), Events: unix.POLLIN}, unix.NsecToTimespec(int64(max(time.Until(nextTick), 0)))
			_, _, _ = unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&readable)), 1, uintptr(unsafe.Pointer(&pause)), 0, 0, 0)
		}
	}
}

func accept(listener net.Listener, joiners chan<- joiner) {
	for {
		conn := must(listener.Accept()).(*net.TCPConn)
		var number [2]byte
		must(io.ReadFull(conn, number[:]))
		must(0, must(conn.SyscallConn()).Control(func(fd uintptr) {
			joiners <- joiner{binary.BigEndian.Uint16(number[:]), uintptr(must(unix.Dup(int(fd))))}
		}))
		conn.Close()
	}
}

func echo(events uintptr, groups []group) {
	var step [64]byte
	var from unix.RawSockaddrInet4
	for {
		size := uint32(unsafe.Sizeof(from))
		n, _, errno := unix.RawSyscall6(unix.SYS_RECVFROM, events, uintptr(unsafe.Pointer(&step)), uintptr(len(step)), 0,
			uintptr(unsafe.Pointer(&from)), uintptr(unsafe.Pointer(&size)))
		if errno != 0 {
			return
		}
		_, _, _ = unix.RawSyscall6(unix.SYS_SENDTO, events, uintptr(unsafe.Pointer(&step)), n, 0, uintptr(unsafe.Pointer(&from)), uintptr(size))
		g := &groups[binary.BigEndian.Uint16(step[:])/groupSize]
		g.steps = append(g.steps, step[:n]...)
	}
}

func (g *group) fanOut() {
	for _, feed := range g.feeds {
		_, _, _ = unix.RawSyscall6(unix.SYS_SENDTO, feed, uintptr(unsafe.Pointer(&g.steps[0])), uintptr(len(g.steps)), unix.MSG_NOSIGNAL, 0, 0)
	}
	g.steps = g.steps[:0]
}
