package bench

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/zeromicro/go-zero/core/collection"

	"example.com/ashlar.git/timewheel"
)

var timewheelSizes = []int{1_000, 1_000_000}

// timewheelDelay turns random bits into a timeout of 10 to 28 minutes, which no benchmark outlasts.
func timewheelDelay(random uint64) time.Duration {
	return 10*time.Minute + time.Duration(random>>24)
}

// A timewheelStream is a generator cheap enough to run inside a timed loop.
type timewheelStream uint64

// next returns an index below n and a delay.
func (s *timewheelStream) next(n int) (int, time.Duration) {
	*s = *s*6364136223846793005 + 1442695040888963407
	return int(uint64(*s) >> 32 * uint64(n) >> 32), timewheelDelay(uint64(*s) * 0x9e3779b97f4a7c15)
}

func timewheelNothing() {}

func timewheelScheduler(b *testing.B) *timewheel.Scheduler {
	s, err := timewheel.New(timewheel.Config{})
	if err != nil {
		b.Fatal(err)
	}
	return s
}

// timewheelGoZero returns go-zero's wheel with n timers, keyed from 0.
func timewheelGoZero(b *testing.B, n int) *collection.TimingWheel {
	w, err := collection.NewTimingWheel(time.Second, 3600, func(_, _ any) {})
	if err != nil {
		b.Fatal(err)
	}
	var stream timewheelStream
	for key := range n {
		_, d := stream.next(1)
		_ = w.SetTimer(key, key, d) // fails only for a nil key or no delay
	}
	return w
}

// timewheelParallel times batches of operations that goroutines share. work returns false for a wrong answer.
func timewheelParallel(b *testing.B, goroutines int, work func(g, ops int, stream timewheelStream) bool) {
	const batch = 25_000
	for b.Loop() {
		var wg sync.WaitGroup
		for g := range goroutines {
			wg.Go(func() {
				if !work(g, batch/goroutines, timewheelStream(rand.Uint64())) {
					b.Error("a pending timer was reported missing")
				}
			})
		}
		wg.Wait()
	}
	perItem(b, batch)
}

type timewheelTimer interface {
	Stop() bool
	Reset(time.Duration) bool
}

// timewheelPending keeps the timers of one contender. It drops them after each
// comparison, so that none burdens the garbage collector while another is timed.
type timewheelPending[T timewheelTimer] struct {
	afterFunc func(time.Duration, func()) T
	timers    []T
}

func (p *timewheelPending[T]) fill(n int) []T {
	if len(p.timers) == n {
		return p.timers
	}
	defer runtime.GC() // or a collection that the filling began would be timed
	stream := timewheelStream(n)
	for len(p.timers) < n {
		_, d := stream.next(1)
		p.timers = append(p.timers, p.afterFunc(d, timewheelNothing))
	}
	return p.timers
}

func (p *timewheelPending[T]) drop() {
	for _, t := range p.timers {
		t.Stop()
	}
	p.timers = nil
}

// timewheelEachLoad calls work for each number of pending timers and of goroutines.
func timewheelEachLoad(b *testing.B, work func(name string, n, goroutines int, f *timewheelFixture)) {
	for _, n := range timewheelSizes {
		f := &timewheelFixture{scheduler: timewheelScheduler(b)}
		f.ours.afterFunc, f.runtime.afterFunc = f.scheduler.AfterFunc, time.AfterFunc
		for _, goroutines := range []int{1, 2} {
			work(fmt.Sprintf("pending=%s/goroutines=%d", sizeName(n), goroutines), n, goroutines, f)
		}
		f.scheduler.Close()
		f.runtime.drop()
	}
}

type timewheelFixture struct {
	scheduler *timewheel.Scheduler
	ours      timewheelPending[*timewheel.Timer]
	runtime   timewheelPending[*time.Timer]
}

// A timeout that is not needed, as most are not.
func BenchmarkTimewheelAfterFuncStop(b *testing.B) {
	timewheelEachLoad(b, func(name string, n, goroutines int, f *timewheelFixture) {
		compare(b, name,
			ours(func(b *testing.B) {
				f.ours.fill(n)
				timewheelParallel(b, goroutines, func(_, ops int, stream timewheelStream) bool {
					for range ops {
						if _, d := stream.next(1); !f.scheduler.AfterFunc(d, timewheelNothing).Stop() {
							return false
						}
					}
					return true
				})
			}),
			peer("runtime", func(b *testing.B) {
				f.runtime.fill(n)
				timewheelParallel(b, goroutines, func(_, ops int, stream timewheelStream) bool {
					for range ops {
						if _, d := stream.next(1); !time.AfterFunc(d, timewheelNothing).Stop() {
							return false
						}
					}
					return true
				})
			}).beatBy(3))
	})
}

// timewheelReplace stops a random pending timer and starts another in its place.
func timewheelReplace[T timewheelTimer](p *timewheelPending[T], n, goroutines int) func(*testing.B) {
	return func(b *testing.B) {
		all := p.fill(n)
		timewheelParallel(b, goroutines, func(g, ops int, stream timewheelStream) bool {
			timers := all[g*n/goroutines : (g+1)*n/goroutines]
			for range ops {
				i, d := stream.next(len(timers))
				if !timers[i].Stop() {
					return false
				}
				timers[i] = p.afterFunc(d, timewheelNothing)
			}
			return true
		})
	}
}

func BenchmarkTimewheelReplace(b *testing.B) {
	timewheelEachLoad(b, func(name string, n, goroutines int, f *timewheelFixture) {
		compare(b, name, ours(timewheelReplace(&f.ours, n, goroutines)), peer("runtime", timewheelReplace(&f.runtime, n, goroutines)))
	})
}

// timewheelReset resets random timers; every goroutine draws from all of them.
func timewheelReset[T timewheelTimer](p *timewheelPending[T], n, goroutines int) func(*testing.B) {
	return func(b *testing.B) {
		timers := p.fill(n)
		timewheelParallel(b, goroutines, func(_, ops int, stream timewheelStream) bool {
			for range ops {
				if i, d := stream.next(n); !timers[i].Reset(d) {
					return false
				}
			}
			return true
		})
	}
}

func BenchmarkTimewheelReset(b *testing.B) {
	targets := map[int]float64{1_000: 1.5, 1_000_000: 2.5}
	timewheelEachLoad(b, func(name string, n, goroutines int, f *timewheelFixture) {
		compare(b, name,
			ours(timewheelReset(&f.ours, n, goroutines)),
			peer("runtime", timewheelReset(&f.runtime, n, goroutines)).beatBy(targets[n]))
	})
}

// timewheelZeroDelay runs callbacks with no delay, and waits after each batch.
func timewheelZeroDelay[T any](afterFunc func(time.Duration, func()) T, batch int) func(*testing.B) {
	return func(b *testing.B) {
		var left sync.WaitGroup
		done := left.Done
		for b.Loop() {
			left.Add(batch)
			for range batch {
				afterFunc(0, done)
			}
			left.Wait()
		}
		perItem(b, batch)
	}
}

func BenchmarkTimewheelZeroDelay(b *testing.B) {
	s := timewheelScheduler(b)
	defer s.Close()
	for _, batch := range []int{1, 1_000} {
		compare(b, "batch="+sizeName(batch),
			ours(timewheelZeroDelay(s.AfterFunc, batch)), peer("runtime", timewheelZeroDelay(time.AfterFunc, batch)))
	}
}

// timewheelBytes measures a timer without the caller's pointer to it.
func timewheelBytes[T timewheelTimer](afterFunc func(time.Duration, func()) T) func(*testing.B) {
	return figure("bytes/timer", func() float64 {
		const n = 1_000_000
		p := timewheelPending[T]{afterFunc, make([]T, 0, n)}
		defer p.drop()
		return heapBytes(func() []T { return p.fill(n) }) / n
	})
}

func BenchmarkTimewheelMemory(b *testing.B) {
	s := timewheelScheduler(b)
	defer s.Close()
	compare(b, "pending=1e6", ours(timewheelBytes(s.AfterFunc)), peer("runtime", timewheelBytes(time.AfterFunc)).beatBy(138.0/80))
}
