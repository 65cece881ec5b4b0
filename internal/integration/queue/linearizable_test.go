// Package queue checks recorded concurrent histories of ring's queues against a
// sequential model, with the porcupine linearizability checker.
package queue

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

	"github.com/anishathalye/porcupine"
	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/ring"
)

type queue interface {
	Push(context.Context, int) error
	TryPush(int) error
	Pop(context.Context) (int, error)
	TryPop() (int, error)
	PopMany(context.Context, []int) (int, error)
	Close()
}

type verb int

const (
	push verb = iota
	pop
	closeQueue
)

// A call is one operation with its outcome: the items that went in or came out.
type call struct {
	verb  verb
	items []int
	err   error
}

type state struct {
	items  []int
	closed bool
}

// step returns the state after c, and whether a sequential queue could have given its outcome.
func (s state) step(c call, capacity int) (bool, state) {
	switch {
	case c.verb == closeQueue:
		return true, state{s.items, true}
	case errors.Is(c.err, ring.ErrClosed):
		return s.closed && (c.verb == push || len(s.items) == 0), s
	case c.err != nil && c.verb == push: // ErrFull, or a context that ended while it was
		return !s.closed && len(s.items) == capacity, s
	case c.err != nil:
		return !s.closed && len(s.items) == 0, s
	case c.verb == push:
		return !s.closed && len(s.items) < capacity, state{slices.Concat(s.items, c.items), false}
	}
	n := min(len(c.items), len(s.items))
	return n > 0 && slices.Equal(c.items, s.items[:n]), state{s.items[n:], s.closed}
}

func linearizable(history []porcupine.Operation, capacity int) bool {
	return porcupine.CheckOperations(porcupine.Model{
		Init: func() any { return state{} },
		Step: func(s, input, _ any) (bool, any) { return s.(state).step(input.(call), capacity) },
		Equal: func(a, b any) bool {
			return a.(state).closed == b.(state).closed && slices.Equal(a.(state).items, b.(state).items)
		},
	}, history)
}

// perform makes a push of item or a pop, by a method chosen at random.
func perform(q queue, v verb, item int, rng *rand.Rand) call {
	method, items := rng.IntN(4), []int{item, 0}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	if method >= 2 {
		go cancel() // so that every wait ends, at a moment that races the other clients
	}
	n, err := 1, error(nil)
	switch {
	case v == closeQueue:
		q.Close()
	case v == push && method < 2:
		err = q.TryPush(item)
	case v == push:
		err = q.Push(ctx, item)
	case method < 2:
		items[0], err = q.TryPop()
	case method == 2:
		items[0], err = q.Pop(ctx)
	default:
		n, err = q.PopMany(ctx, items)
	}
	return call{v, items[:n], err}
}

// record runs a client for each list of verbs, which it picks from at random. The
// first client also closes the queue part of the way through.
func record(q queue, seed uint64, clients [][]verb) []porcupine.Operation {
	const calls = 40
	var clock, arrived atomic.Int64
	var wg sync.WaitGroup
	histories := make([][]porcupine.Operation, len(clients))
	for id, verbs := range clients {
		wg.Go(func() {
			rng := rand.New(rand.NewPCG(seed, uint64(id)))
			closeAt := calls/2 + rng.IntN(calls/2)
			for arrived.Add(1); arrived.Load() < int64(len(clients)); {
				runtime.Gosched()
			}
			for i := range calls {
				v := verbs[rng.IntN(len(verbs))]
				if id == 0 && i == closeAt {
					v = closeQueue
				}
				began := clock.Add(1)
				c := perform(q, v, id*calls+i, rng)
				histories[id] = append(histories[id], porcupine.Operation{ClientId: id, Input: c, Call: began, Return: clock.Add(1)})
			}
		})
	}
	wg.Wait()
	return slices.Concat(histories...)
}

func TestHistoriesAreLinearizable(t *testing.T) {
	both := []verb{push, pop}
	for _, procs := range []int{1, 2, 16} {
		t.Run(fmt.Sprint("GOMAXPROCS=", procs), func(t *testing.T) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(procs))
			for seed := range uint64(400) {
				capacity := 1 + int(seed%4)
				history := record(ring.NewQueue[int](capacity), seed, [][]verb{both, both, both, {push}, {pop}})
				require.True(t, linearizable(history, capacity), "Queue of %d: %v", capacity, history)
				history = record(ring.NewSPSC[int](capacity), seed, [][]verb{{both[seed/4%2]}, {both[1-seed/4%2]}})
				require.True(t, linearizable(history, capacity), "SPSC of %d: %v", capacity, history)
			}
		})
	}
}

func TestTheModelRejectsWrongHistories(t *testing.T) {
	pushed := func(v int) call { return call{push, []int{v}, nil} }
	for name, calls := range map[string][]call{
		"reordered":        {pushed(1), pushed(2), {pop, []int{2}, nil}},
		"repeated":         {pushed(1), {pop, []int{1}, nil}, {pop, []int{1}, nil}},
		"overfull":         {pushed(1), pushed(2), pushed(3)},
		"falsely full":     {pushed(1), {push, nil, ring.ErrFull}},
		"falsely empty":    {pushed(1), {pop, nil, ring.ErrEmpty}},
		"lost to close":    {pushed(1), {verb: closeQueue}, {pop, nil, ring.ErrClosed}},
		"push after close": {{verb: closeQueue}, pushed(1)},
	} {
		var history []porcupine.Operation
		for i, c := range calls {
			history = append(history, porcupine.Operation{Input: c, Call: int64(2 * i), Return: int64(2*i + 1)})
		}
		require.True(t, linearizable(history[:len(history)-1], 2), name)
		require.False(t, linearizable(history, 2), name)
	}
}
