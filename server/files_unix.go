//go:build unix

package server

import "syscall"

// fileLimit returns the soft limit, which Go has raised as far as the hard one allows.
func fileLimit() int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return noFileLimit
	}
	return int(min(limit.Cur, noFileLimit))
}
