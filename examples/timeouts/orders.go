package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/ashlar.git/examples/internal/atomicfile"
	"example.com/ashlar.git/timewheel"
)

type order struct{ Cents int }

// unpaid holds orders by number until their time to pay runs out.
type unpaid = timewheel.DelayQueue[int, order]

// cancelUnpaid places n orders and restarts while they wait. A third are paid
// before the restart, a third after it, and the rest are cancelled.
func cancelUnpaid(out io.Writer, n int, timeout time.Duration) error {
	dir, err := os.MkdirTemp("", "timeouts")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "unpaid.json")

	queue := timewheel.NewDelayQueue[int, order](time.Millisecond)
	for number := range n {
		if err := queue.Set(number, order{Cents: 500 + number%100}, timeout); err != nil {
			return err
		}
	}
	fmt.Fprintf(out, "orders: placed %d, each with %v to pay; %d were paid\n", n, timeout, payEveryThird(queue, 0, n))
	queue.Close()
	if err := checkpoint(queue, path); err != nil {
		return err
	}

	time.Sleep(timeout / 2) // the service is down
	queue = timewheel.NewDelayQueue[int, order](time.Millisecond)
	defer queue.Close()
	if err := restore(queue, path); err != nil {
		return err
	}
	restored := queue.Len()
	fmt.Fprintf(out, "  restored %d from a checkpoint; %d more were paid\n", restored, payEveryThird(queue, 1, n))

	cancelled, cents, latest := 0, 0, time.Duration(0)
	for queue.Len() > 0 {
		item, err := queue.Pop(context.Background())
		if err != nil {
			return err
		}
		cancelled, cents, latest = cancelled+1, cents+item.Value.Cents, max(latest, time.Since(item.Due))
	}
	fmt.Fprintf(out, "  cancelled %d worth %d cents, at most %v after their deadlines\n", cancelled, cents, latest.Round(time.Millisecond))
	return nil
}

func payEveryThird(queue *unpaid, first, n int) (paid int) {
	for number := first; number < n; number += 3 {
		if _, waiting := queue.Delete(number); waiting {
			paid++
		}
	}
	return paid
}

func checkpoint(queue *unpaid, path string) error {
	text, err := json.Marshal(slices.Collect(queue.All()))
	if err != nil {
		return err
	}
	return atomicfile.Save(path, bytes.NewReader(text))
}

// restore keeps the original deadlines, so an order that came due meanwhile is due at once.
func restore(queue *unpaid, path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var items []timewheel.Item[int, order]
	if err := json.Unmarshal(text, &items); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for _, item := range items {
		if err := queue.SetAt(item.Key, item.Value, item.Due); err != nil {
			return err
		}
	}
	return nil
}
