//go:build unix && !linux

package proctest

import "syscall"

// dieWithParent has no means here; only the test's clean-up ends a child.
func dieWithParent(*syscall.SysProcAttr) {}
