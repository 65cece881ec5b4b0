// Timeouts holds an idle timeout for each of a million connections, then cancels
// unpaid orders with a delay queue that is checkpointed and restored midway.
//
//	go run ./examples/timeouts [-connections N] [-orders N] [-timeout D]
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"time"
)

func main() {
	connections := flag.Int("connections", 1_000_000, "how many connections to simulate")
	orders := flag.Int("orders", 10_000, "how many orders to place")
	timeout := flag.Duration("timeout", 2*time.Second, "how long a connection may idle, and an order stay unpaid")
	flag.Parse()
	if err := run(os.Stdout, *connections, *orders, *timeout); err != nil {
		fmt.Fprintln(os.Stderr, "timeouts:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, connections, orders int, timeout time.Duration) error {
	if connections < 1 || orders < 1 || timeout <= 0 {
		return errors.New("-connections, -orders and -timeout must be above zero")
	}
	if err := dropIdle(out, connections, timeout); err != nil {
		return err
	}
	return cancelUnpaid(out, orders, timeout)
}
