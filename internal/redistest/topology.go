package redistest

import (
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
)

// Another starts a second server of the same program as s.
func (s *Server) Another(t testing.TB, args ...string) *Server {
	t.Helper()
	return start(t, s.process.program, args...)
}

// Kill ends the server at once, as a crash would.
func (s *Server) Kill() { s.process.kill() }

// Restart kills the server and starts it again, on the same port and files.
func (s *Server) Restart(t testing.TB) {
	t.Helper()
	s.Kill()
	Await(t, "a restart", func() bool { return s.process.start() == nil })
}

// Await polls until done reports true, and fails the test if that takes a minute.
func Await(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// Do runs a command on a connection of its own, and fails the test if it fails.
func (s *Server) Do(t testing.TB, args ...any) any {
	t.Helper()
	c := redis.NewClient(&redis.Options{Addr: s.Addr, Protocol: 2, ReadTimeout: patience})
	defer c.Close()
	reply, err := c.Do(t.Context(), args...).Result()
	if err != nil {
		t.Fatalf("%v: %v", args, err)
	}
	return reply
}

// says reports whether the reply to a command contains text.
func (s *Server) says(t testing.TB, text string, args ...any) bool {
	t.Helper()
	return strings.Contains(fmt.Sprint(s.Do(t, args...)), text)
}

func (s *Server) hostPort() (host, port string) {
	host, port, _ = net.SplitHostPort(s.Addr)
	return host, port
}

// promptSync makes a master serve a new replica without waiting for more.
var promptSync = []string{"--repl-diskless-sync-delay", "0"}

// A Sentinel watches a master and its replica.
type Sentinel struct {
	Addr, MasterName string
	Master, Replica  *Server

	sentinel *Server
}

// Sentinel starts a master, a replica and one Sentinel, all of the same program as s.
func (s *Server) Sentinel(t testing.TB) *Sentinel {
	t.Helper()
	master := s.Another(t, promptSync...)
	host, port := master.hostPort()
	replica := s.Another(t, "--replicaof", host, port)
	Await(t, "the replica", func() bool { return replica.says(t, "master_link_status:up", "info", "replication") })

	sentinel := s.Another(t, "--sentinel")
	sentinel.Do(t, "sentinel", "monitor", "main", host, port, 1)
	Await(t, "Sentinel to find the replica", func() bool {
		return sentinel.says(t, "master-link-status ok", "sentinel", "replicas", "main")
	})
	return &Sentinel{Addr: sentinel.Addr, MasterName: "main", Master: master, Replica: replica, sentinel: sentinel}
}

// Failover kills the master and waits until Sentinel has put the replica in its place.
func (s *Sentinel) Failover(t testing.TB) {
	t.Helper()
	s.Master.Kill()
	s.sentinel.Do(t, "sentinel", "failover", s.MasterName)
	_, port := s.Replica.hostPort()
	Await(t, "the failover", func() bool {
		return s.sentinel.says(t, port, "sentinel", "get-master-addr-by-name", s.MasterName)
	})
	s.Master, s.Replica = s.Replica, nil
}
