// Stock reserves units of an item for orders, and never sells more than there are.
package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"

	"github.com/redis/go-redis/v9"

	"github.com/luagen/luagen/examples/gen"
	"github.com/luagen/luagen/examples/internal/demo"
)

func main() { demo.Main(run) }

func run(ctx context.Context, rdb redis.UniversalClient, out io.Writer) error {
	lamp, sofa := Item("example:lamp:"+rand.Text()), Item("example:sofa:"+rand.Text())
	defer rdb.Del(ctx, lamp.stock(), lamp.reservations())
	if err := rdb.IncrBy(ctx, lamp.stock(), 3).Err(); err != nil {
		return err
	}

	for _, order := range []struct {
		id   string
		item Item
	}{{"A", lamp}, {"A", lamp}, {"B", lamp}, {"C", sofa}} {
		answer, err := order.item.Reserve(ctx, rdb, order.id, 2)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "order %s: %s\n", order.id, answer)
	}
	return nil
}

// An Item is the name of something for sale.
type Item string

// The braces keep both keys in one slot of a cluster.
func (i Item) stock() string        { return "{item:" + string(i) + "}:stock" }
func (i Item) reservations() string { return "{item:" + string(i) + "}:reservations" }

// Reserve sets units aside for an order, and returns what to tell the customer.
func (i Item) Reserve(ctx context.Context, c gen.Client, orderID string, units int64) (string, error) {
	result, err := gen.ReserveStock(ctx, c, i.stock(), i.reservations(), orderID, units)
	switch {
	case errors.Is(err, gen.ErrUnknownItem):
		return "we do not sell that", nil
	case err != nil:
		return "", err
	case result == gen.ReservationSoldOut:
		return "not enough left", nil
	case result == gen.ReservationRepeated:
		return "already reserved for you", nil
	}
	return "reserved", nil
}
