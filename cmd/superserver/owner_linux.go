package main

import (
	"errors"
	"fmt"
	"os"
	"syscall"
)

// actAsOwnerOf makes root act as the user who owns a data folder. The files that
// it leaves are then the service's, and MariaDB's socket sees the service's user.
func actAsOwnerOf(dir string) error {
	var folder syscall.Stat_t
	if os.Geteuid() != 0 || syscall.Stat(dir, &folder) != nil || folder.Uid == 0 {
		return nil
	}
	if err := errors.Join(syscall.Setegid(int(folder.Gid)), syscall.Seteuid(int(folder.Uid))); err != nil {
		return fmt.Errorf("cannot act as the owner of %s (%w): run this command as that user", dir, err)
	}
	return nil
}

// actAsCaller undoes actAsOwnerOf.
func actAsCaller() error {
	if os.Geteuid() == os.Getuid() {
		return nil
	}
	return errors.Join(syscall.Seteuid(os.Getuid()), syscall.Setegid(os.Getgid()))
}
