package proctest

import "syscall"

const suffix = ".exe"

func attributes() *syscall.SysProcAttr { return nil }
