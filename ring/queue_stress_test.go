package ring

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func eachGOMAXPROCS(t *testing.T, test func(*testing.T)) {
	for _, procs := range []int{1, 2, 16} {
		t.Run(fmt.Sprint("GOMAXPROCS=", procs), func(t *testing.T) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(procs))
			test(t)
		})
	}
}

// fickle returns a context that never ends, has ended, or is just about to.
func fickle(rng *rand.Rand) context.Context {
	switch rng.IntN(8) {
	case 0:
		return cancelled()
	case 1:
		ctx, cancel := context.WithCancel(context.Background())
		go cancel()
		return ctx
	}
	return context.Background()
}

const itemsPerProducer = 1 << 20

// produce pushes first, first+1, ... by every method until the queue closes, and
// returns what it accepted.
func produce(q *handoff[int], rng *rand.Rand, first int) []int {
	for next := first; ; {
		n, err := 1, error(nil)
		switch rng.IntN(3) {
		case 0:
			err = q.TryPush(next)
		case 1:
			err = q.Push(fickle(rng), next)
		case 2:
			n, err = q.PushMany(fickle(rng), count(next, next+rng.IntN(9)))
			next, n = next+n, 0
		}
		if err == nil {
			next += n
		} else if errors.Is(err, ErrClosed) {
			return count(first, next)
		}
	}
}

// consume pops by every method until the queue is drained, calling step as it goes.
func consume(q *handoff[int], rng *rand.Rand, step func()) (got []int) {
	for dst := make([]int, 8); ; step() {
		n, err := 1, error(nil)
		switch rng.IntN(3) {
		case 0:
			dst[0], err = q.TryPop()
		case 1:
			dst[0], err = q.Pop(fickle(rng))
		case 2:
			n, err = q.PopMany(fickle(rng), dst[:1+rng.IntN(8)])
		}
		if err == nil {
			got = append(got, dst[:n]...)
		} else if errors.Is(err, ErrClosed) {
			return got
		}
	}
}

func TestCloseAndCancelRacesLoseAndRepeatNothing(t *testing.T) {
	eachGOMAXPROCS(t, func(t *testing.T) {
		for seed := range scaled(300) {
			rng := newRand(seed)
			capacity, closeAt := []int{1, 2, 3, 64, 1000}[seed%5], rng.Int32N(600)+1
			q, producers, consumers := newShared(capacity), 1+rng.IntN(5), 1+rng.IntN(5)
			if seed%3 == 0 {
				q, producers, consumers = newSingle(capacity), 1, 1
			}
			var steps atomic.Int32
			step := func() {
				if n := q.Len(); n < 0 || n > capacity {
					t.Errorf("Len is %d with capacity %d", n, capacity)
				}
				if steps.Add(1) == closeAt {
					go q.Close()
					q.Close()
				}
			}
			accepted, delivered := make([][]int, producers), make([][]int, consumers)
			var wg sync.WaitGroup
			for i := range producers {
				wg.Go(func() { accepted[i] = produce(q, newRand(seed*16+i), (i+1)*itemsPerProducer) })
			}
			for i := range consumers {
				wg.Go(func() { delivered[i] = consume(q, newRand(seed*16+8+i), step) })
			}
			wg.Wait()

			equal(t, slices.Concat(accepted...), slices.Sorted(slices.Values(slices.Concat(delivered...))))
			equal(t, make([]int, len(q.slots)), q.slots)
			for _, got := range delivered {
				latest := make([]int, producers+1)
				for _, v := range got {
					if v < latest[v/itemsPerProducer] {
						t.Fatalf("seed %d: %d came after %d", seed, v, latest[v/itemsPerProducer])
					}
					latest[v/itemsPerProducer] = v
				}
			}
		}
	})
}

// Each worker pushes and then pops, so the queue is never full for a push nor empty for a pop.
func TestContentionIsNeverTakenForFullOrEmpty(t *testing.T) {
	eachGOMAXPROCS(t, func(t *testing.T) {
		const workers = 6
		q := NewQueue[int](workers)
		var wg sync.WaitGroup
		for range workers {
			wg.Go(func() {
				for i := range scaled(20_000) {
					if err := errors.Join(q.TryPush(i), pair(q.TryPop()).err); err != nil {
						t.Error(err)
						return
					}
				}
			})
		}
		wg.Wait()
	})
}

// Nothing but the next hand-off can wake a waiter here, so one lost wake-up hangs the test.
func TestNoWakeUpIsLost(t *testing.T) {
	eachGOMAXPROCS(t, func(t *testing.T) {
		for _, create := range []newQueue{newShared, newSingle} {
			ping, pong, ctx := create(1), create(1), t.Context()
			go func() {
				for v := range ping.Drain(ctx) {
					assert.NoError(t, pong.Push(ctx, v))
				}
			}()
			for i := range scaled(20_000) {
				if err := ping.Push(ctx, i); err != nil || pair(pong.Pop(ctx)) != pair(i, nil) {
					require.FailNow(t, "broken round trip", "item %d: %v", i, err)
				}
			}
			ping.Close()
		}
	})
}
