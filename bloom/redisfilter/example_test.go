package redisfilter_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"example.com/ashlar.git/bloom"
	"example.com/ashlar.git/bloom/redisfilter"
)

func Example() {
	ctx := context.Background()
	client := fakeRedis{} // see ClientFunc for a real one

	seen, err := redisfilter.Open[string](ctx, client, "seen", bloom.Config{Capacity: 1_000_000, Fixed: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(seen.Add(ctx, "/about"))
	fmt.Println(seen.Add(ctx, "/about"))
	fmt.Println(seen.Contains(ctx, "/shop"))

	clear(client) // FLUSHALL
	_, err = seen.Contains(ctx, "/about")
	fmt.Println(errors.Is(err, redisfilter.ErrLost))
	// Output:
	// true <nil>
	// false <nil>
	// false <nil>
	// true
}
