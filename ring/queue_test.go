package ring

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

type newQueue func(capacity int) *handoff[int]

func newShared(capacity int) *handoff[int] { return &NewQueue[int](capacity).handoff }
func newSingle(capacity int) *handoff[int] { return &NewSPSC[int](capacity).handoff }

// eachQueue runs a test on both kinds of queue, each in a synctest bubble, which
// also proves that waiting is parking and that no waiter is left behind.
func eachQueue(t *testing.T, test func(*testing.T, newQueue)) {
	for name, create := range map[string]newQueue{"Queue": newShared, "SPSC": newSingle} {
		t.Run(name, func(t *testing.T) { synctest.Test(t, func(t *testing.T) { test(t, create) }) })
	}
}

// start runs f until it returns or blocks, and delivers its result.
func start[T any](f func() (T, error)) chan result[T] {
	done := make(chan result[T], 1)
	go func() { done <- pair(f()) }()
	synctest.Wait()
	return done
}

// settled reports whether a started call has returned, once nothing else can happen.
func settled[T any](done chan result[T]) bool {
	synctest.Wait()
	return len(done) > 0
}

func cancelled() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}

func TestQueueHoldsExactlyItsCapacity(t *testing.T) {
	eachQueue(t, func(t *testing.T, create newQueue) {
		for _, capacity := range []int{1, 3, 1000} {
			q := create(capacity)
			for range 3 {
				for i := range capacity {
					require.NoError(t, q.TryPush(i))
				}
				require.Equal(t, ErrFull, q.TryPush(-1))
				equal(t, []int{capacity, capacity}, []int{q.Len(), q.Cap()})
				equal(t, count(0, capacity), slices.Collect(q.Drain(cancelled())))
				require.Equal(t, pair(0, ErrEmpty), pair(q.TryPop()))
			}
		}
	})
}

// With a cancelled context no call waits, so a slice models them all.
func TestQueueAgainstASlice(t *testing.T) {
	eachQueue(t, func(t *testing.T, create newQueue) {
		ctx := cancelled()
		for seed := range scaled(100) {
			rng := newRand(seed)
			capacity := 1 + rng.IntN(1<<rng.IntN(8))
			q, closed := create(capacity), false
			for _, e := range []*end{&q.head, &q.tail} {
				e.word.Store(1<<32 - 50) // where uint wraps on 32-bit machines
			}
			var model []int
			var next counter
			push := func(vs []int, full error) (int, error) {
				if closed {
					return 0, ErrClosed
				}
				n := min(len(vs), capacity-len(model))
				model = append(model, vs[:n]...)
				return n, errorIf(n < len(vs), full)
			}
			pop := func(n int, empty error) (vs []int, err error) {
				if len(model) == 0 && closed {
					return nil, ErrClosed
				}
				err = errorIf(n > 0 && len(model) == 0, empty)
				n = min(n, len(model))
				vs, model = model[:n], model[n:]
				return vs, err
			}
			popOne := func(empty error) result[int] {
				vs, err := pop(1, empty)
				return pair(append(slices.Clip(vs), 0)[0], err)
			}
			for step := range 300 {
				vs := next.many(rng.IntN(capacity + 2))
				switch v := next.one(); rng.IntN(6) {
				case 0:
					require.Equal(t, pair(push([]int{v}, ErrFull)).err, q.TryPush(v))
				case 1:
					require.Equal(t, pair(push([]int{v}, context.Canceled)).err, q.Push(ctx, v))
				case 2:
					require.Equal(t, pair(push(vs, context.Canceled)), pair(q.PushMany(ctx, vs)))
				case 3:
					require.Equal(t, popOne(ErrEmpty), pair(q.TryPop()))
				case 4:
					require.Equal(t, popOne(context.Canceled), pair(q.Pop(ctx)))
				case 5:
					want, err := pop(len(vs), context.Canceled)
					require.Equal(t, pair(len(want), err), pair(q.PopMany(ctx, vs)))
					equal(t, want, vs[:len(want)])
				}
				if step >= 270 {
					q.Close()
					closed = true
				}
				require.Equal(t, len(model), q.Len())
				require.Len(t, slices.DeleteFunc(slices.Clone(q.slots), func(v int) bool { return v == 0 }), len(model))
			}
		}
	})
}

func TestConsumerThatStartsAfterCloseGetsTheItem(t *testing.T) {
	eachQueue(t, func(t *testing.T, create newQueue) {
		q := create(1)
		require.NoError(t, q.Push(t.Context(), 7))
		q.Close()
		q.Close()
		require.Equal(t, ErrClosed, q.TryPush(8), "closed outranks full")
		require.Equal(t, pair(7, nil), <-start(func() (int, error) { return q.Pop(t.Context()) }))
		require.Equal(t, pair(0, ErrClosed), pair(q.TryPop()), "closed outranks empty")
	})
}

func TestWaitsEndWithProgressCloseOrTheContext(t *testing.T) {
	eachQueue(t, func(t *testing.T, create newQueue) {
		for _, ctx := range []context.Context{context.Background(), t.Context()} {
			q := create(1)
			popped := start(func() (int, error) { return q.Pop(ctx) })
			require.False(t, settled(popped))
			require.NoError(t, q.TryPush(1))
			require.Equal(t, pair(1, nil), <-popped)

			pushed := start(func() (int, error) { return q.PushMany(ctx, []int{2, 3, 4, 5}) })
			require.Equal(t, pair(2, nil), pair(q.Pop(ctx)))
			require.False(t, settled(pushed))
			q.Close()
			require.Equal(t, pair(2, ErrClosed), <-pushed)
			equal(t, []int{3}, slices.Collect(q.Drain(ctx)))

			q = create(1)
			popped = start(func() (int, error) { return q.PopMany(ctx, make([]int, 2)) })
			q.Close()
			require.Equal(t, pair(0, ErrClosed), <-popped)
		}
		q := create(2)
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		require.Equal(t, pair(2, context.DeadlineExceeded), pair(q.PushMany(ctx, []int{1, 2, 3})))
		for v := range q.Drain(ctx) {
			require.Equal(t, 1, v)
			break
		}
		require.Equal(t, pair(2, nil), pair(q.TryPop()))
	})
}

func TestBatchesAndCloseWakeEveryWaiterTheyServe(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, ctx := NewQueue[int](3), t.Context()
		startFive := func(f func() (int, error)) (calls []chan result[int]) {
			for range 5 {
				calls = append(calls, start(f))
			}
			return calls
		}
		waiting := func(calls []chan result[int]) int { return len(slices.DeleteFunc(slices.Clone(calls), settled)) }

		pops := startFive(func() (int, error) { return q.Pop(ctx) })
		require.Equal(t, pair(3, nil), pair(q.PushMany(ctx, count(0, 3))))
		require.Equal(t, 2, waiting(pops))
		require.Equal(t, pair(5, nil), pair(q.PushMany(ctx, count(0, 5))))
		require.Zero(t, waiting(pops))

		pushes := startFive(func() (int, error) { return 0, q.Push(ctx, 1) })
		require.Equal(t, pair(3, nil), pair(q.PopMany(ctx, make([]int, 9))))
		require.Equal(t, 2, waiting(pushes))
		q.Close()
		require.Zero(t, waiting(pushes))
	})
}

func TestCancellingAPopAsAnItemArrives(t *testing.T) {
	for round := range scaled(1000) {
		synctest.Test(t, func(t *testing.T) {
			q := NewQueue[int](1)
			ctx, cancel := context.WithCancel(t.Context())
			first := start(func() (int, error) { return q.Pop(ctx) })
			second := start(func() (int, error) { return q.Pop(t.Context()) })
			go cancel()
			if round%2 == 0 {
				cancel()
			}
			require.NoError(t, q.TryPush(7))
			synctest.Wait()
			require.Zero(t, q.Len(), "one of the two must be woken")
			q.Close()
			if got := <-first; got.err == nil {
				require.Equal(t, []result[int]{{7, nil}, {0, ErrClosed}}, []result[int]{got, <-second})
			} else {
				require.Equal(t, []result[int]{{0, context.Canceled}, {7, nil}}, []result[int]{got, <-second})
			}
		})
	}
}

// This stops a push between its claim and its publication, as preemption would.
func TestRivalsOfAStalledPushPark(t *testing.T) {
	for _, c := range []struct {
		capacity  int
		rivalErr  error
		delivered []int
	}{{4, nil, []int{1, 2, 2}}, {1, ErrFull, []int{1}}, {4, ErrClosed, nil}} {
		synctest.Test(t, func(t *testing.T) {
			q := NewQueue[int](c.capacity)
			pos, _, err := q.tail.claim(1)
			require.NoError(t, err)
			*q.slots.at(uint(pos)) = 1
			tryPush := func() (int, error) { return 0, q.TryPush(2) }
			rivals := []chan result[int]{start(tryPush), start(tryPush)}
			require.False(t, slices.ContainsFunc(rivals, settled))
			require.Equal(t, pair(0, ErrEmpty), pair(q.TryPop()))

			if errors.Is(c.rivalErr, ErrClosed) {
				q.Close()
			}
			if !q.tail.publish(pos, 1) {
				require.Equal(t, c.rivalErr, q.retract(pos, 1))
			}
			for _, rival := range rivals {
				require.Equal(t, c.rivalErr, (<-rival).err)
			}
			equal(t, c.delivered, slices.Collect(q.Drain(cancelled())))
			equal(t, make([]int, c.capacity), q.slots)
		})
	}
}

// A call that found its end stuck just before Close was not there to be woken, so
// its last look before parking must notice.
func TestNoEndIsStuckAfterClose(t *testing.T) {
	empty, full := NewQueue[int](1), NewQueue[int](1)
	require.NoError(t, full.TryPush(1))
	equal(t, []bool{true, true}, []bool{empty.head.isStuck(), full.tail.isStuck()})
	empty.Close()
	full.Close()
	equal(t, []bool{false, false}, []bool{empty.head.isStuck(), full.tail.isStuck()})
}
