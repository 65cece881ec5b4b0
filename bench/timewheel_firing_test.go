//go:build unix

package bench

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

// timewheelCPU returns the processor time that the whole process has used.
func timewheelCPU(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// timewheelFireCPU arms n timers to fire at random within a span, and
// measures from before the first to the last.
func timewheelFireCPU[T any](b *testing.B, n int, span time.Duration, afterFunc func(time.Duration, func()) T) func(*testing.B) {
	return figure("cpu-ns/timer", func() float64 {
		lead := 100*time.Millisecond + time.Duration(n)*time.Microsecond
		var left sync.WaitGroup
		left.Add(n)
		rng, done, first := newRand(1), left.Done, time.Now().Add(lead)
		for range n {
			afterFunc(time.Until(first)+time.Duration(rng.Int64N(int64(span))), done)
		}
		runtime.GC()
		before := timewheelCPU(b)
		left.Wait()
		return float64(timewheelCPU(b)-before) / float64(n)
	})
}

func BenchmarkTimewheelFire(b *testing.B) {
	s := timewheelScheduler(b)
	defer s.Close()
	for _, load := range []struct {
		n      int
		span   time.Duration
		target float64
	}{{1_000, time.Second, 0}, {1_000_000, time.Second, 8}, {1_000_000, 2 * time.Second, 8}} {
		compare(b, "timers="+sizeName(load.n)+"/within="+load.span.String(),
			ours(timewheelFireCPU(b, load.n, load.span, s.AfterFunc)),
			peer("runtime", timewheelFireCPU(b, load.n, load.span, time.AfterFunc)).beatBy(load.target))
	}
}

// timewheelEveryCPU measures a second of 50,000 jobs that each run ten times a second.
func timewheelEveryCPU(b *testing.B, every func(time.Duration, func()) (stop func() bool)) func(*testing.B) {
	return figure("cpu-ns/run", func() float64 {
		var runs atomic.Int64
		for range 50_000 {
			defer every(100*time.Millisecond, func() { runs.Add(1) })()
		}
		runtime.GC()
		before, runsBefore := timewheelCPU(b), runs.Load()
		time.Sleep(time.Second)
		return float64(timewheelCPU(b)-before) / float64(runs.Load()-runsBefore)
	})
}

func BenchmarkTimewheelEvery(b *testing.B) {
	s := timewheelScheduler(b)
	defer s.Close()
	compare(b, "jobs=5e4",
		ours(timewheelEveryCPU(b, func(period time.Duration, f func()) func() bool { return s.Every(period, f).Stop })),
		peer("runtime", timewheelEveryCPU(b, func(period time.Duration, f func()) func() bool {
			var t *time.Timer
			var stopped atomic.Bool
			t = time.AfterFunc(time.Hour, func() {
				if f(); !stopped.Load() {
					t.Reset(period)
				}
			})
			t.Reset(period)
			return func() bool { return !stopped.Swap(true) }
		})))
}

// timewheelLateness measures the 99th percentile for 150,000 timers that fire at
// random within a second, plus an allowance. It takes the median of three runs.
func timewheelLateness[T any](b *testing.B, afterFunc func(time.Duration, func()) T, allowance time.Duration) func(*testing.B) {
	p99 := func() time.Duration {
		rng, late := newRand(1), make([]time.Duration, 150_000)
		var left sync.WaitGroup
		left.Add(len(late))
		runtime.GC()
		for i := range late {
			d := 100*time.Millisecond + time.Duration(rng.Int64N(int64(time.Second)))
			deadline := time.Now().Add(d)
			afterFunc(d, func() { late[i] = time.Since(deadline); left.Done() })
		}
		left.Wait()
		if slices.Sort(late); late[0] < 0 {
			b.Errorf("a timer fired %v early", -late[0])
		}
		return late[len(late)*99/100]
	}
	return figure("p99-ms", func() float64 {
		runs := []time.Duration{p99(), p99(), p99()}
		slices.Sort(runs)
		return (runs[1] + allowance).Seconds() * 1000
	})
}

// Rounding to a tick is the wheel's stated price, so the runtime is charged one too.
func BenchmarkTimewheelLateness(b *testing.B) {
	s := timewheelScheduler(b)
	defer s.Close()
	compare(b, "timers=150e3",
		ours(timewheelLateness(b, s.AfterFunc, 0)),
		peer("runtime-plus-a-tick", timewheelLateness(b, time.AfterFunc, time.Millisecond)).beatBy(1))
}
