package proctest

import "syscall"

// dieWithParent covers a test process that ends without its clean-up.
func dieWithParent(a *syscall.SysProcAttr) { a.Pdeathsig = syscall.SIGKILL }
