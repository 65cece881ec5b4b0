package timewheel

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	ms   = time.Millisecond
	day  = 24 * time.Hour
	year = 365 * day
)

var epoch = time.Date(2030, 1, 2, 3, 4, 5, 678, time.UTC)

// advance returns what fires by epoch+d.
func advance[T any](w *Wheel[T], d time.Duration) (fired []T) {
	w.Advance(epoch.Add(d), func(v T) { fired = append(fired, v) })
	return fired
}

func TestWheelMatchesModel(t *testing.T) {
	for seed := range uint64(scaled(40)) {
		rng := newRand(seed)
		tick := []time.Duration{1, 7, ms, time.Second}[seed%4]
		tickOf := func(at time.Duration) time.Duration { return at + (tick-at%tick)%tick }
		w := NewWheel[int](epoch, tick)
		var ids []ID
		pending := map[int]time.Duration{}
		maxBits, now := 20+rng.IntN(32), time.Duration(0)
		someTime := func() time.Duration { return now + time.Duration(spread(rng, maxBits)-spread(rng, maxBits-8)) }
		for op := range 3000 {
			i := len(ids) - 1 - int(spread(rng, 12))
			_, isPending := pending[i]
			switch choice := rng.IntN(20); {
			case choice < 10 || i < 0:
				at := someTime()
				pending[len(ids)] = at
				ids = append(ids, w.Add(epoch.Add(at), len(ids)))
			case choice < 15:
				at := someTime()
				require.Equal(t, isPending, w.Reset(ids[i], epoch.Add(at)))
				if isPending {
					pending[i] = at
				}
			case choice < 18:
				require.Equal(t, isPending, w.Cancel(ids[i]))
				delete(pending, i)
			default:
				now += time.Duration(spread(rng, maxBits-4) - spread(rng, maxBits-12)) // sometimes backward
				last := time.Duration(math.MinInt64)
				for _, v := range advance(w, now) {
					at, ok := pending[v]
					require.True(t, ok && tickOf(at) <= now && tickOf(at) >= last, "seed %d: twice, early or out of order", seed)
					last = tickOf(at)
					delete(pending, v)
				}
				next, ok := w.Next()
				require.Equal(t, len(pending) > 0, ok)
				require.True(t, !ok || next.Sub(epoch) > now, "a loop on Next would spin")
				for _, at := range pending {
					if tickOf(at) < next.Sub(epoch) {
						t.Fatalf("seed %d: the timer at %v is lost, or Next is late", seed, at)
					}
				}
			}
			require.Len(t, pending, w.Len())
			if op%200 == 0 {
				w.core.checkInvariants(t)
			}
		}
	}
}

func TestWheelRoundsUp(t *testing.T) {
	w := NewWheel[string](epoch, time.Second)
	advance(w, 900*ms)
	w.Add(epoch.Add(2800*ms), "x")
	require.Empty(t, advance(w, 2800*ms-1))
	require.Len(t, advance(w, 3*time.Second), 1)
}

func TestWheelCancel(t *testing.T) {
	w := NewWheel[int](epoch, ms)
	require.False(t, w.Cancel(ID{}))
	var ids []ID
	for i := range 10 {
		ids = append(ids, w.Add(epoch.Add(-time.Second), i))
	}
	other := NewWheel[int](epoch, ms)
	require.False(t, w.Cancel(other.Add(epoch, 0)), "another wheel's ID")
	for _, id := range ids {
		require.True(t, w.Cancel(id))
		require.False(t, w.Cancel(id))
	}
	require.Zero(t, w.Len())
	require.False(t, w.Cancel(ID{}), "the zero ID, with its node free")

	stale, fresh := ids[9], w.Add(epoch.Add(ms), 42)
	require.Equal(t, stale.index, fresh.index)
	require.False(t, w.Cancel(stale))
	require.False(t, w.Reset(stale, epoch.Add(time.Hour)))
	require.Equal(t, []int{42}, advance(w, ms))

	cleared := w.Add(epoch, 1)
	w.Clear()
	w.Add(epoch, 2)
	require.False(t, w.Cancel(cleared))
	require.Equal(t, []int{2}, advance(w, ms))
}

func TestWheelAfterLongIdle(t *testing.T) {
	const idle = 1 << 36 * ms
	w := NewWheel[string](epoch, ms)
	for range 2 * fewNodes {
		w.Add(epoch.Add(idle).Add(math.MaxInt64), "never")
	}
	advance(w, idle)
	w.Add(epoch.Add(idle+10*time.Second), "later")
	w.Add(epoch.Add(idle), "zero")
	w.Add(epoch.Add(idle-time.Hour), "negative")
	require.Equal(t, []string{"negative", "zero"}, advance(w, idle))
	require.Empty(t, advance(w, idle+10*time.Second-1))
	require.Equal(t, []string{"later"}, advance(w, idle+10*time.Second))
	require.Empty(t, advance(w, math.MaxInt64))
}

func TestWheelSpansMoreThanADuration(t *testing.T) {
	for _, start := range []time.Time{{}, epoch, epoch.AddDate(5000, 0, 0)} {
		w := NewWheel[time.Time](start, ms)
		rng := newRand(1)
		for range 200 {
			at := time.Unix(rng.Int64N(9000*int64(year/time.Second)), rng.Int64N(1e9))
			w.Add(at, at)
		}
		for now, ok := w.Next(); ok; now, ok = w.Next() {
			w.Advance(now.Add(-1), func(at time.Time) { t.Fatalf("%v fired before its tick", at) })
			w.Advance(now, func(at time.Time) {
				require.True(t, !now.Before(at) && now.Sub(at) < ms, "%v fired at %v", at, now)
			})
		}
		require.Zero(t, w.Len())
	}
}

func TestWheelHoldsTimersBeyondItsReach(t *testing.T) {
	w := NewWheel[int](epoch, 1)
	for range 2 * fewNodes {
		w.Add(epoch.AddDate(1000, 0, 0), 0)
	}
	w.Advance(epoch.AddDate(999, 0, 0), func(int) { t.Fatal("fired early") })
	_, ok := w.Next()
	require.False(t, ok)
	require.Equal(t, 2*fewNodes, w.Len())
}

func TestFireMayChangeTheWheel(t *testing.T) {
	w := NewWheel[string](epoch, ms)
	first := w.Add(epoch.Add(ms), "first")
	cancelled, postponed := w.Add(epoch.Add(2*ms), "cancelled"), w.Add(epoch.Add(2*ms), "postponed")
	hastened := w.Add(epoch.Add(time.Hour), "hastened")
	w.Advance(epoch.Add(10*ms), func(v string) {
		require.Equal(t, "first", v)
		require.False(t, w.Reset(first, epoch))
		require.True(t, w.Cancel(cancelled))
		require.True(t, w.Reset(postponed, epoch.Add(20*ms)))
		require.True(t, w.Reset(hastened, epoch.Add(10*ms)))
		w.Add(epoch.Add(-ms), "added")
		require.True(t, w.Cancel(w.Add(epoch, "withdrawn")))
		require.True(t, w.Reset(w.Add(epoch, "moved"), epoch.Add(30*ms)))
		next, _ := w.Next()
		require.Equal(t, epoch.Add(-ms), next)
	})
	require.Equal(t, []string{"added", "hastened"}, advance(w, 10*ms))
	require.Equal(t, []string{"postponed", "moved"}, advance(w, time.Hour))
}

func TestFireMayAdvanceAndPanic(t *testing.T) {
	w := NewWheel[int](epoch, ms)
	for i := range 4 {
		w.Add(epoch.Add(time.Duration(i)*ms), i)
	}
	require.PanicsWithValue(t, "boom", func() {
		w.Advance(epoch.Add(ms), func(int) {
			require.Equal(t, []int{1, 2}, advance(w, 2*ms))
			w.Add(epoch, -1)
			panic("boom")
		})
	})
	require.Equal(t, []int{-1, 3}, advance(w, time.Second))
}

func TestFireMayAddABurst(t *testing.T) {
	w := NewWheel[int](epoch, ms)
	w.Add(epoch, 0)
	w.Advance(epoch, func(int) {
		for i := range 2 * spareRoom {
			w.Add(epoch, i)
		}
	})
	require.Nil(t, w.held)
	require.Len(t, advance(w, 0), 2*spareRoom)
}

func TestIDsSurviveCompaction(t *testing.T) {
	w := NewWheel[int](epoch, ms)
	var survivors []ID
	for range 3 {
		ids := make([]ID, 20_000)
		for i := range ids {
			ids[i] = w.Add(epoch.Add(time.Duration(i)*ms), -1)
		}
		for i, id := range ids {
			if i%100 == 0 {
				survivors = append(survivors, id)
			} else {
				require.True(t, w.Cancel(id))
			}
		}
		require.LessOrEqual(t, w.slab.room, 8*w.Len()+spareRoom)
		require.False(t, slices.ContainsFunc(ids[1:100], w.Cancel))
		w.core.checkInvariants(t)
	}
	for _, id := range survivors[:300] {
		require.True(t, w.Reset(id, epoch.Add(time.Hour)))
	}
	for _, w := range []*Wheel[int]{w.Clone(), w} {
		require.Len(t, advance(w, time.Minute), 300)
		for i, id := range survivors {
			require.Equal(t, i < 300, w.Cancel(id))
		}
		require.Zero(t, w.Len())
	}
}

func TestWheelCloneAndAll(t *testing.T) {
	w := NewWheel[int](epoch, ms)
	var want []int
	for i := range 100 {
		if id := w.Add(epoch.Add(time.Duration(i)*time.Second), i); i%3 == 0 {
			w.Cancel(id)
		} else {
			want = append(want, i)
		}
	}
	clone := w.Clone()
	require.False(t, w.Cancel(clone.Add(epoch.Add(time.Hour), 100)))
	var seen []int
	for v := range w.All() {
		w.Clear()
		seen = append(seen, v)
	}
	require.ElementsMatch(t, want, seen)
	require.Equal(t, append(want, 100), advance(clone, time.Hour))
}

func TestTickMustBePositive(t *testing.T) {
	require.PanicsWithValue(t, "timewheel: tick 0s is not positive", func() { NewWheel[int](epoch, 0) })
	require.PanicsWithValue(t, "timewheel: tick -1ms is not positive", func() { NewDelayQueue[int, int](-ms) })
}
