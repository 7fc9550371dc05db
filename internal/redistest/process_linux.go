package redistest

import (
	"os/exec"
	"syscall"
)

// dieWithParent ends the server even if the test panics or times out, when no cleanup runs.
func dieWithParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
