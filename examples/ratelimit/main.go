// Ratelimit is HTTP middleware that keeps a token bucket for each client.
package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/luagen/luagen/examples/internal/demo"
)

func main() { demo.Main(run) }

func run(ctx context.Context, rdb redis.UniversalClient, out io.Writer) error {
	bucket := "example:limit:" + rand.Text()
	defer rdb.Del(ctx, bucket)

	// A real service would name the bucket after the user or the address.
	limiter := &Limiter{Redis: rdb, Burst: 3, Interval: time.Minute, Bucket: func(*http.Request) string { return bucket }}
	handler := limiter.Wrap(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))

	for range 4 {
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, httptest.NewRequestWithContext(ctx, http.MethodGet, "/", nil))
		switch response.Code {
		case http.StatusOK:
			fmt.Fprintf(out, "200, %s left\n", response.Header().Get("RateLimit-Remaining"))
		case http.StatusTooManyRequests:
			fmt.Fprintf(out, "429, retry after %s s\n", response.Header().Get("Retry-After"))
		default:
			return fmt.Errorf("status %d", response.Code)
		}
	}
	return nil
}
