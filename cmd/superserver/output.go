package main

import (
	"bufio"
	"os"
	"text/tabwriter"
	"time"

	"github.com/superserver/superserver/internal/oversee/logqueue"
)

// printAside prints without blocking a server whose output nobody reads.
// It returns at once. Call wait before the process ends, which gives a reader a moment.
func printAside(print func()) (wait func()) {
	done := make(chan struct{})
	go func() { // a write cannot be cancelled; one that is stuck ends with the process
		defer close(done)
		print()
	}()
	return func() {
		select {
		case <-done:
		case <-time.After(logqueue.Patience):
		}
	}
}

// table lines up cells that end in tabs, and prints them at Flush.
type table struct {
	*tabwriter.Writer
	out *bufio.Writer // or each cell and its padding would be a system call
}

func newTable() table {
	out := bufio.NewWriter(os.Stdout)
	return table{tabwriter.NewWriter(out, 0, 0, 2, ' ', 0), out}
}

func (t table) Flush() error {
	if err := t.Writer.Flush(); err != nil {
		return err
	}
	return t.out.Flush()
}
