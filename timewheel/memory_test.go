package timewheel

import (
	"runtime"
	"strconv"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"github.com/stretchr/testify/require"
)

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// requireGivenBack checks that shrink frees at least 90% of what grow took.
func requireGivenBack(t *testing.T, grow, shrink func()) {
	t.Helper()
	before := liveHeap()
	grow()
	peak := liveHeap() - before
	shrink()
	require.Less(t, liveHeap()-before, peak/10)
	runtime.KeepAlive(grow)
}

func TestMemoryComesBackAfterABurst(t *testing.T) {
	const burst = 100_000
	delay := func(i int) time.Duration {
		if i%200 == 0 {
			return day // scattered survivors
		}
		return time.Second + time.Duration(i%100)*10*ms
	}
	withScheduler(t, Config{}, func(t *testing.T, s *Scheduler) {
		w := NewWheel[int](epoch, ms)
		requireGivenBack(t, func() {
			for i := range burst {
				w.Add(epoch.Add(delay(i)), i)
			}
		}, func() { advance(w, time.Hour) })

		q := NewDelayQueue[int, int](ms)
		requireGivenBack(t, func() {
			for i := range burst {
				_ = q.Set(i, i, delay(i))
			}
		}, func() {
			sleep(time.Hour)
			_, _ = q.PopMany(t.Context(), make([]intItem, burst))
		})

		requireGivenBack(t, func() {
			for i := range 4 * burst {
				s.AfterFunc(delay(i), func() {})
			}
		}, func() { sleep(time.Hour) })
		require.Equal(t, []int{burst / 200, burst / 200, burst / 50}, []int{w.Len(), q.Len(), s.Len()})
	})
}

func TestSmallCollectionsAreSmall(t *testing.T) {
	bytesEach := func(build func() any) int {
		before, all := liveHeap(), make([]any, 1000)
		for i := range all {
			all[i] = build()
		}
		defer runtime.KeepAlive(all)
		return (liveHeap() - before) / len(all)
	}
	for _, n := range []int{0, 10} {
		wheel := bytesEach(func() any {
			w := NewWheel[string](epoch, ms)
			for i := range n {
				w.Add(epoch.Add(ms<<(3*i)), "")
			}
			return w
		})
		queue := bytesEach(func() any {
			q := NewDelayQueue[int, string](ms)
			for i := range n {
				_ = q.Set(i, "", ms<<(3*i))
			}
			return q
		})
		t.Logf("%d elements: a Wheel takes %d bytes, and a DelayQueue %d", n, wheel, queue)
		require.Less(t, max(wheel, queue), 1000)
	}
}

// Timeouts that are always put off wander through every slot, and none is ever removed.
func TestKeptAliveTimersStaySmall(t *testing.T) {
	withScheduler(t, Config{}, func(t *testing.T, s *Scheduler) {
		timers := make([]*Timer, 10_000)
		before := liveHeap()
		for i := range timers {
			timers[i] = &Timer{value: task{func() {}, &s.shards[0]}}
		}
		for beat := range 40 {
			for _, timer := range timers {
				timer.Reset(10 * time.Second)
			}
			if sleep(5 * time.Second); beat%4 == 0 {
				require.LessOrEqual(t, (liveHeap()-before)/len(timers), 80)
			}
		}
	})
}

func TestRemovedValuesAreUnreachable(t *testing.T) {
	withScheduler(t, Config{}, func(t *testing.T, s *Scheduler) {
		type payload [64]byte
		watched := map[string]weak.Pointer[payload]{}
		watch := func(name string) *payload {
			p := new(payload)
			watched[name] = weak.Make(p)
			return p
		}
		callback := func(name string) func() {
			p := watch(name)
			return func() { runtime.KeepAlive(p) }
		}
		w, q := NewWheel[*payload](epoch, ms), NewDelayQueue[*payload, *payload](ms)
		w.Add(epoch, watch("fired from a wheel"))
		w.Cancel(w.Add(epoch.Add(day), watch("cancelled")))
		advance(w, 0)
		_ = q.Set(watch("popped key"), watch("popped value"), 0)
		q.TryPop()
		large := NewDelayQueue[int, *payload](ms)
		for key := range 2 * fewNodes {
			_ = large.Set(key, watch("popped from a large queue "+strconv.Itoa(key)), 0)
		}
		_, _ = large.PopMany(t.Context(), make([]Item[int, *payload], 2*fewNodes))

		s.AfterFunc(ms, func() { <-t.Context().Done() })
		s.AfterFunc(ms, callback("fired beside a stuck callback"))
		sleep(ms)
		s.AfterFunc(day, callback("stopped")).Stop()
		s.Every(day, callback("stopped period")).Stop()
		makeBusy(s)
		for i := range 8 { // more than later calls overwrite
			s.AfterFunc(ms, callback("staged and fired "+strconv.Itoa(i)))
		}
		sleep(10 * ms)
		makeBusy(s)
		s.AfterFunc(day, callback("stopped while staged")).Stop()
		closed, _ := New(Config{})
		closed.AfterFunc(day, callback("pending at Close"))
		closed.Close()

		runtime.GC()
		for name, p := range watched {
			require.Nil(t, p.Value(), name)
		}
		runtime.KeepAlive([]any{w, q, large, closed})
	})
}

func TestHotCallsDoNotAllocate(t *testing.T) {
	w, small, large := NewWheel[int](epoch, ms), NewDelayQueue[int, int](ms), NewDelayQueue[int, int](ms)
	for key := range 2 * fewNodes {
		_ = large.Set(-key, 0, day)
	}
	now := epoch
	require.Zero(t, testing.AllocsPerRun(1000, func() {
		now = now.Add(ms)
		w.Add(now.Add(100*ms), 1)
		id := w.Add(now.Add(time.Second), 2)
		w.Reset(id, now.Add(ms))
		w.Cancel(id)
		w.Advance(now, func(int) {})
		w.Next()

		for _, q := range []*DelayQueue[int, int]{small, large} {
			_ = q.Set(1, 1, time.Hour)
			q.Get(1)
			q.Delete(1)
			_ = q.Set(2, 2, 0)
			_, _ = q.Pop(t.Context())
		}
	}))
	synctest.Test(t, func(t *testing.T) {
		s, _ := New(Config{})
		defer s.Close()
		timer := s.AfterFunc(time.Hour, func() {})
		require.Zero(t, testing.AllocsPerRun(1000, func() { timer.Stop(); timer.Reset(time.Hour) }))
		require.EqualValues(t, 1, testing.AllocsPerRun(1000, func() { s.AfterFunc(time.Hour, func() {}).Stop() }))
	})
}
