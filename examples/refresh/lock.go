package main

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/luagen/luagen/examples/gen"
)

var errLockLost = errors.New("the lock expired before the work was done")

// withLock runs work if the lock is free, and reports whether it was.
// It extends the lock while work runs, and cancels work's context if it cannot.
func withLock(ctx context.Context, c gen.Client, lock string, ttl time.Duration, work func(ctx context.Context, token string) error) (bool, error) {
	token := rand.Text()
	if acquired, err := gen.AcquireLock(ctx, c, lock, token, ttl); !acquired {
		return false, err
	}

	held, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() { cancel(keepLock(held, c, lock, token, ttl)) }()
	err := work(held, token)
	if err != nil && held.Err() != nil {
		err = context.Cause(held)
	}

	// Release even if ctx is done, so that the next holder need not wait for the expiry.
	_, releaseErr := gen.ReleaseLock(context.WithoutCancel(ctx), c, lock, token)
	return true, errors.Join(err, releaseErr)
}

// keepLock extends a lock until ctx is done or it fails, and returns why it stopped.
func keepLock(ctx context.Context, c gen.Client, lock, token string, ttl time.Duration) error {
	for {
		if err := sleep(ctx, ttl/3); err != nil {
			return err
		}
		extended, err := gen.ExtendLock(ctx, c, lock, token, ttl)
		if err != nil {
			return err
		}
		if !extended {
			return errLockLost
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
