package timewheel

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type intItem = Item[int, int]

// popOrder is the order of Pop, given values that rise with each Set.
func popOrder(a, b intItem) int { return cmp.Or(a.Due.Compare(b.Due), cmp.Compare(a.Value, b.Value)) }

func TestDelayQueueMatchesModel(t *testing.T) {
	for seed := range uint64(scaled(30)) {
		synctest.Test(t, func(t *testing.T) {
			rng := newRand(seed)
			tick := []time.Duration{1, ms, time.Second}[seed%3]
			q, model := NewDelayQueue[int, int](tick), map[int]intItem{}
			keys, unit := 4<<(3*seed%8), time.Duration(1)<<rng.IntN(30)
			for op := range 2000 {
				key, delay := rng.IntN(keys), time.Duration(spread(rng, 16)-spread(rng, 6))*unit
				want, present := model[key]
				switch rng.IntN(12) {
				case 0, 1, 2, 3:
					require.NoError(t, q.Set(key, op, delay))
					model[key] = intItem{key, op, time.Now().Add(delay)}
				case 4, 5, 6:
					model[key] = intItem{key, op, time.Now().Add(delay)}
					require.NoError(t, q.SetAt(key, op, model[key].Due))
				case 7:
					v, ok := q.Get(key)
					require.True(t, ok == present && v == want.Value)
				case 8:
					v, ok := q.Delete(key)
					require.True(t, ok == present && v == want.Value)
					delete(model, key)
				case 9:
					time.Sleep(delay / 16)
				default:
					checkPop(t, q, model, 1+rng.IntN(2))
				}
				require.Len(t, model, q.Len())
			}
			if wheel, ok := q.items.(*keyedWheel[int, int]); ok {
				wheel.checkInvariants(t)
			}
			require.Equal(t, slices.SortedFunc(maps.Values(model), popOrder), slices.SortedFunc(q.All(), popOrder))
		})
	}
}

// checkPop pops up to n items, and deletes them from the model.
func checkPop(t *testing.T, q *DelayQueue[int, int], model map[int]intItem, n int) {
	want := slices.SortedFunc(maps.Values(model), popOrder)
	began := time.Now()
	if len(want) == 0 || want[0].Due.After(began) {
		_, ok := q.TryPop()
		require.False(t, ok)
	}
	if len(want) == 0 {
		return
	}
	got := make([]intItem, n)
	popped, err := q.PopMany(t.Context(), got)
	require.NoError(t, err)
	require.Less(t, time.Since(latest(began, want[0].Due)), q.tick)
	want = slices.DeleteFunc(want, func(item intItem) bool { return item.Due.After(time.Now()) })
	require.Equal(t, want[:min(n, len(want))], got[:popped])
	for _, item := range got[:popped] {
		delete(model, item.Key)
	}
}

// consume pops on a new goroutine until the queue is closed or ctx ends.
func consume(ctx context.Context, q *DelayQueue[int, int], each func()) {
	go func() {
		for _, err := q.Pop(ctx); err == nil; _, err = q.Pop(ctx) {
			each()
		}
	}()
}

func TestReplacedThenDeletedIsNotDelivered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, r := NewDelayQueue[int, int](time.Second), newRecorder()
		consume(t.Context(), q, r.call)
		require.NoError(t, q.Set(1, 1, 8*time.Second))
		sleep(6 * time.Second)
		require.NoError(t, q.Set(1, 2, 7*time.Second))
		sleep(3 * time.Second)
		v, ok := q.Delete(1)
		require.True(t, ok && v == 2)
		sleep(time.Hour)
		require.Empty(t, r.times())
	})
}

func TestTiesPopInTheOrderSet(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, items := NewDelayQueue[int, int](ms), make([]intItem, 10*sliceLen)
		for key := range items {
			require.NoError(t, q.Set(key, key, time.Second))
		}
		n, err := q.PopMany(t.Context(), items)
		require.NoError(t, err)
		require.True(t, n == len(items) && slices.IsSortedFunc(items, popOrder))
	})
}

func TestAncientItemsPopInOrder(t *testing.T) {
	for _, n := range []int{3, 100} {
		q, items := NewDelayQueue[int, int](ms), make([]intItem, n)
		for key, years := range newRand(1).Perm(n) {
			require.NoError(t, q.SetAt(key, key, time.Time{}.AddDate(years, 0, 0)))
		}
		popped, err := q.PopMany(t.Context(), items)
		require.NoError(t, err)
		require.True(t, popped == n && slices.IsSortedFunc(items, popOrder))
	}
}

func TestSetWakesAWaitingConsumer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, r := NewDelayQueue[int, int](time.Second), newRecorder()
		consume(t.Context(), q, r.call)
		for key, delay := range []time.Duration{math.MaxInt64, time.Hour, 1900 * ms, 0, math.MinInt64} {
			sleep(300 * ms)
			require.NoError(t, q.Set(key, 0, delay))
		}
		sleep(200 * year)
		require.Equal(t, []time.Duration{1200 * ms, 1500 * ms, 3 * time.Second, time.Hour + time.Second}, r.times())
		require.Equal(t, 1, q.Len())
	})
}

func TestBusyConsumersHandTheWatchOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, r := NewDelayQueue[int, int](ms), newRecorder()
		for range 4 {
			consume(t.Context(), q, func() { r.call(); <-t.Context().Done() })
		}
		for key, delay := range seconds(1, 1, 1, 2) {
			require.NoError(t, q.Set(key, 0, delay))
		}
		sleep(time.Minute)
		require.Equal(t, seconds(1, 1, 1, 2), r.times())
	})
}

func TestCancelledPopLosesNothing(t *testing.T) {
	for range scaled(200) {
		synctest.Test(t, func(t *testing.T) {
			q, r := NewDelayQueue[int, int](ms), newRecorder()
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			consume(ctx, q, r.call)
			synctest.Wait()
			consume(t.Context(), q, r.call)
			require.NoError(t, q.Set(1, 1, time.Second))
			sleep(time.Minute)
			require.Equal(t, seconds(1), r.times())
		})
	}
}

func TestPopHeedsContextOnlyToWait(t *testing.T) {
	q := NewDelayQueue[int, int](ms)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	require.NoError(t, q.Set(1, 1, 0))
	require.NoError(t, q.Set(2, 2, day))
	n, err := q.PopMany(ctx, nil)
	require.True(t, n == 0 && err == nil)
	item, err := q.Pop(ctx)
	require.True(t, item.Key == 1 && err == nil)
	_, err = q.Pop(ctx)
	require.ErrorIs(t, err, context.Canceled)
	require.EqualValues(t, int64(never), q.alarm.at, "an alarm would keep an abandoned queue alive")
}

func TestCloseAndRestore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := NewDelayQueue[int, int](ms)
		require.NoError(t, q.Set(1, 1, time.Hour))
		require.NoError(t, q.SetAt(2, 2, time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)))
		var wg sync.WaitGroup
		for range 3 {
			wg.Go(func() {
				_, err := q.Pop(t.Context())
				assert.ErrorIs(t, err, ErrClosed)
			})
		}
		synctest.Wait()
		q.Close()
		q.Close()
		wg.Wait()
		sleep(day)
		require.ErrorIs(t, q.Set(3, 3, 0), ErrClosed)
		require.ErrorIs(t, q.SetAt(3, 3, time.Now()), ErrClosed)
		_, err := q.Pop(t.Context())
		require.ErrorIs(t, err, ErrClosed)
		_, ok := q.TryPop()
		require.False(t, ok)

		restored := NewDelayQueue[int, int](ms)
		for item := range q.All() {
			require.NoError(t, restored.SetAt(item.Key, item.Value, item.Due))
		}
		require.Equal(t, slices.SortedFunc(q.All(), popOrder), slices.SortedFunc(restored.All(), popOrder))
		item, ok := restored.TryPop()
		require.True(t, ok && item.Key == 1)
		_, ok = restored.TryPop()
		require.False(t, ok)
	})
}

func TestAllSeesOneInstant(t *testing.T) {
	q := NewDelayQueue[int, int](ms)
	for key := range 100 {
		require.NoError(t, q.Set(key, key, day))
	}
	seen := 0
	for item := range q.All() {
		q.Clear()
		require.NoError(t, q.Set(-1, -1, 0))
		seen += item.Value
	}
	require.Equal(t, 99*100/2, seen)
	for item := range q.All() {
		require.Equal(t, -1, item.Key)
		break
	}
	_, ok := q.Get(5)
	require.False(t, ok)
}

func TestUnusualKeys(t *testing.T) {
	for _, nans := range []int{2, 100} {
		q := NewDelayQueue[any, int](ms)
		require.Panics(t, func() { _ = q.Set([]int{1}, 0, 0) }, "as a map does")
		for _, key := range append(slices.Repeat([]any{math.NaN()}, nans), "a", "a") {
			require.NoError(t, q.Set(key, 0, 0))
		}
		n, err := q.PopMany(t.Context(), make([]Item[any, int], 200))
		require.NoError(t, err)
		require.Equal(t, nans+1, n)
		if wheel, ok := q.items.(*keyedWheel[any, int]); ok {
			require.Zero(t, wheel.index.Len())
		}
	}
}

// The burst is large enough for sliced cascades, compaction and keys with equal hashes.
func TestEachItemGoesToOneTaker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := NewDelayQueue[int, int](ms)
		takers := make([]int, scaled(200_000))
		for key := range takers {
			_ = q.Set(key, key, 5*time.Second+time.Duration(key%1000)*100*time.Microsecond)
		}
		var wg sync.WaitGroup
		for range 4 {
			wg.Go(func() {
				for item, err := q.Pop(t.Context()); err == nil; item, err = q.Pop(t.Context()) {
					takers[item.Value]++
					if late := time.Since(item.Due); late < 0 || late >= ms {
						t.Errorf("item %d popped %v after it was due", item.Key, late)
					}
				}
			})
		}
		for key := 0; key < len(takers); key += 7 {
			if v, ok := q.Delete(key); ok {
				takers[v]++
			}
			time.Sleep(6 * time.Second * 7 / time.Duration(len(takers)))
		}
		q.Close()
		wg.Wait()
		require.Equal(t, []int{1}, slices.Compact(takers))
	})
}

// stepped returns t as it would read had the wall clock been stepped by d. No API
// makes such a time, so this edits the monotonic reading, a Time's second field.
func stepped(t time.Time, d time.Duration) time.Time {
	t = t.Add(d)
	(*[2]time.Duration)(unsafe.Pointer(&t))[1] -= d
	return t
}

func TestDueTimesFollowAStepOfTheWallClock(t *testing.T) {
	newQueue := func() *DelayQueue[int, int] {
		q := NewDelayQueue[int, int](ms)
		q.clock.start = stepped(q.clock.start.Add(-time.Minute), day) // made a minute ago, when the clock was a day fast
		return q
	}
	q := newQueue()
	require.NoError(t, q.SetAt(1, 1, time.Now().Round(0).Add(time.Hour)))
	_, ok := q.TryPop()
	require.False(t, ok)

	q = newQueue()
	require.NoError(t, q.Set(1, 1, time.Hour))
	require.WithinDuration(t, time.Now().Add(time.Hour), slices.Collect(q.All())[0].Due.Round(0), time.Hour)
}
