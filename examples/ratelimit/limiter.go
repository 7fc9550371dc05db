package main

import (
	"log/slog"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/luagen/luagen/examples/gen"
)

// A Limiter lets each client make a burst of requests, and then one for each interval.
type Limiter struct {
	Redis    gen.Client
	Burst    int64
	Interval time.Duration
	Bucket   func(*http.Request) string // the key that a request counts against
}

// Wrap answers requests over the limit with status 429, and passes the others to next.
func (l *Limiter) Wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token, err := gen.TakeToken(r.Context(), l.Redis, l.Bucket(r), l.Burst, l.Interval)
		if err != nil {
			slog.ErrorContext(r.Context(), "rate limiter failed", "error", err)
			http.Error(w, "try again later", http.StatusServiceUnavailable)
			return
		}
		w.Header().Set("RateLimit-Remaining", strconv.FormatInt(token.Remaining, 10))
		if !token.Allowed {
			w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(token.RetryAfter.Seconds()))))
			http.Error(w, "too many requests", http.StatusTooManyRequests)
			return
		}
		next.ServeHTTP(w, r)
	})
}
