package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/extra/redisotel/v9"
	"go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/luagen/luagen/bench/calls/gen"
	"github.com/luagen/luagen/internal/redistest"
)

// This test is here so that OpenTelemetry stays out of the main module.
func TestTracingSeesEachCommand(t *testing.T) {
	c := redistest.StartAny(t).Client(t)
	spans := tracetest.NewSpanRecorder()
	provider := trace.NewTracerProvider(trace.WithSpanProcessor(spans))
	if err := redisotel.InstrumentTracing(c, redisotel.WithTracerProvider(provider), redisotel.WithDBStatement(true)); err != nil {
		t.Fatal(err)
	}
	ctx, parent := provider.Tracer("test").Start(t.Context(), "request")
	if _, _, err := gen.IncrementIfExists(ctx, c, "views", 7); err != nil {
		t.Fatal(err)
	}

	var traced []string
	for _, span := range spans.Ended() {
		for _, attribute := range span.Attributes() {
			if span.Parent().Equal(parent.SpanContext()) && strings.HasSuffix(attribute.Value.AsString(), " 1 views 7") {
				traced = append(traced, span.Name())
			}
		}
	}
	if want := []string{"evalsha", "eval"}; !slices.Equal(traced, want) {
		t.Errorf("traced %q, want %q", traced, want)
	}
}
