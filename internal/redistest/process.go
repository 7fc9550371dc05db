package redistest

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os/exec"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"
)

// patience is how long anything may take, on however busy a machine.
const patience = time.Minute

// A process is a server program that can be killed and started again.
type process struct {
	program string
	args    []string
	dir     string
	port    int

	cmd    *exec.Cmd
	exited chan struct{}
}

func (p *process) addr() string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(p.port)) }

// startOnFreePort tries several ports, since another program may take one
// between the moment it is found free and the moment the server binds it.
func (p *process) startOnFreePort() (err error) {
	for range 10 {
		if p.port, err = freePort(); err != nil {
			return err
		}
		if err = p.start(); err == nil {
			return nil
		}
	}
	return err
}

func freePort() (int, error) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	defer l.Close()
	return l.Addr().(*net.TCPAddr).Port, nil
}

// start runs the program and waits until it answers.
func (p *process) start() error {
	args := []string{"--bind", "127.0.0.1", "--port", strconv.Itoa(p.port), "--save", ""}
	cmd := exec.Command(p.program, append(args, p.args...)...)
	var log bytes.Buffer
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.dir, &log, &log
	dieWithParent(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	p.cmd, p.exited = cmd, exited
	go func() {
		_ = cmd.Wait() // the log says more than the exit status
		close(exited)
	}()

	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		select {
		case <-exited:
			return fmt.Errorf("%s exited:\n%s", p.program, &log)
		case <-time.After(5 * time.Millisecond):
		}
		if p.answers() {
			return nil
		}
	}
	p.kill()
	return fmt.Errorf("%s does not answer:\n%s", p.program, &log)
}

// answers reports whether the port is served, and by this process.
func (p *process) answers() bool {
	conn, err := net.Dial("tcp", p.addr())
	if err != nil {
		return false
	}
	conn.Close()
	c := redis.NewClient(&redis.Options{Addr: p.addr(), MaxRetries: -1})
	defer c.Close()
	return c.InfoMap(context.Background(), "server").Item("Server", "process_id") == strconv.Itoa(p.cmd.Process.Pid)
}

func (p *process) kill() {
	if p.cmd != nil {
		_ = p.cmd.Process.Kill() // it may have exited already
		<-p.exited
	}
}
