package main

import (
	"context"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"example.com/ashlar.git/timewheel"
)

type connection struct {
	idle    *timewheel.Timer
	dropped atomic.Bool
}

// dropIdle opens n connections, of which one in ten then stays silent.
func dropIdle(out io.Writer, n int, timeout time.Duration) error {
	scheduler, err := timewheel.New(timewheel.Config{})
	if err != nil {
		return err
	}
	connections := make([]connection, n)
	start := time.Now()
	for i := range connections {
		c := &connections[i]
		c.idle = scheduler.AfterFunc(timeout, func() { c.dropped.Store(true) })
	}
	fmt.Fprintf(out, "connections: set %d idle timeouts of %v in %v\n", n, timeout, time.Since(start).Round(time.Millisecond))

	const rounds = 4
	messages := 0
	for range rounds {
		time.Sleep(timeout / 3)
		for i := range connections {
			if c := &connections[i]; i%10 != 0 && !c.dropped.Load() {
				c.idle.Reset(timeout) // a message arrived
				messages++
			}
		}
	}

	if err := scheduler.Shutdown(context.Background()); err != nil {
		return err
	}
	dropped := 0
	for i := range connections {
		if connections[i].dropped.Load() {
			dropped++
		}
	}
	fmt.Fprintf(out, "  %d messages kept %d open; %d idled and were dropped\n", messages, n-dropped, dropped)
	return nil
}
