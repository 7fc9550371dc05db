// Package demo gives the example programs a server to talk to.
package demo

import (
	"context"
	"flag"
	"io"
	"log"
	"os"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"
)

// A Program is an example that prints what it does.
type Program func(ctx context.Context, rdb redis.UniversalClient, out io.Writer) error

// Main runs a program on the server that the -addr flag names.
func Main(program Program) {
	addr := flag.String("addr", "", "`host:port` of a server or of any node of a cluster (default: an embedded miniredis)")
	flag.Parse()
	if err := Run(context.Background(), *addr, program, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

// Run runs a program on the server or cluster at addr or, if addr is empty, on an embedded miniredis.
func Run(ctx context.Context, addr string, program Program, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	if addr == "" {
		server, err := miniredis.Run()
		if err != nil {
			return err
		}
		defer server.Close()
		go expireKeys(ctx, server)
		return runOn(ctx, redis.NewClient(&redis.Options{Addr: server.Addr()}), program, out)
	}

	node := redis.NewClient(&redis.Options{Addr: addr})
	if node.ClusterInfo(ctx).Err() != nil {
		return runOn(ctx, node, program, out)
	}
	defer node.Close()
	return runOn(ctx, redis.NewClusterClient(&redis.ClusterOptions{Addrs: []string{addr}}), program, out)
}

func runOn(ctx context.Context, rdb redis.UniversalClient, program Program, out io.Writer) error {
	defer rdb.Close()
	return program(ctx, rdb, out)
}

// expireKeys makes time pass for miniredis, whose keys otherwise never expire.
func expireKeys(ctx context.Context, server *miniredis.Miniredis) {
	for last := time.Now(); ctx.Err() == nil; {
		now := <-time.After(time.Millisecond)
		server.FastForward(now.Sub(last))
		last = now
	}
}
