package bench

import (
	"container/heap"
	"sync"
	"testing"
	"time"

	"example.com/ashlar.git/timewheel"
)

// A timewheelHeap is the obvious Go for an event loop's timers: container/heap.
type timewheelHeap[T any] []*timewheelEntry[T]

type timewheelEntry[T any] struct {
	due   int64
	pos   int
	value T
}

func (h timewheelHeap[T]) Len() int           { return len(h) }
func (h timewheelHeap[T]) Less(i, j int) bool { return h[i].due < h[j].due }

func (h timewheelHeap[T]) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].pos, h[j].pos = i, j
}

func (h *timewheelHeap[T]) Push(e any) { *h = append(*h, e.(*timewheelEntry[T])) }

func (h *timewheelHeap[T]) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

func (h *timewheelHeap[T]) add(at time.Time, v T) *timewheelEntry[T] {
	e := &timewheelEntry[T]{at.UnixNano(), len(*h), v}
	heap.Push(h, e)
	return e
}

func (h *timewheelHeap[T]) reset(e *timewheelEntry[T], at time.Time) {
	e.due = at.UnixNano()
	heap.Fix(h, e.pos)
}

func (h *timewheelHeap[T]) popDue(now time.Time) (v T, ok bool) {
	if len(*h) == 0 || (*h)[0].due > now.UnixNano() {
		return v, false
	}
	return heap.Pop(h).(*timewheelEntry[T]).value, true
}

var timewheelEpoch = time.Unix(2_000_000_000, 0)

// timewheelLoops is an event loop's n timers, in a wheel and in a heap.
type timewheelLoops struct {
	wheel   *timewheel.Wheel[int]
	ids     []timewheel.ID
	heap    timewheelHeap[int]
	entries []*timewheelEntry[int]
}

func timewheelNewLoops(n int) func() *timewheelLoops {
	return sync.OnceValue(func() *timewheelLoops {
		l := &timewheelLoops{wheel: timewheel.NewWheel[int](timewheelEpoch, time.Millisecond)}
		var stream timewheelStream
		for i := range n {
			_, d := stream.next(1)
			l.ids = append(l.ids, l.wheel.Add(timewheelEpoch.Add(d), i))
			l.entries = append(l.entries, l.heap.add(timewheelEpoch.Add(d), i))
		}
		return l
	})
}

func BenchmarkTimewheelWheel(b *testing.B) {
	for _, n := range timewheelSizes {
		loops := timewheelNewLoops(n)
		each := func(op func(l *timewheelLoops, i int, at time.Time)) func(*testing.B) {
			return func(b *testing.B) {
				l, stream := loops(), timewheelStream(b.N)
				b.ResetTimer()
				for range b.N {
					i, d := stream.next(n)
					op(l, i, timewheelEpoch.Add(d))
				}
				if l.wheel.Len() != n || l.heap.Len() != n {
					b.Fatal("timers were lost")
				}
			}
		}
		compare(b, "op=reset/pending="+sizeName(n),
			ours(each(func(l *timewheelLoops, i int, at time.Time) { l.wheel.Reset(l.ids[i], at) })),
			peer("heap", each(func(l *timewheelLoops, i int, at time.Time) { l.heap.reset(l.entries[i], at) })))
		compare(b, "op=cancel+add/pending="+sizeName(n),
			ours(each(func(l *timewheelLoops, i int, at time.Time) {
				l.wheel.Cancel(l.ids[i])
				l.ids[i] = l.wheel.Add(at, i)
			})),
			peer("heap", each(func(l *timewheelLoops, i int, at time.Time) {
				heap.Remove(&l.heap, l.entries[i].pos)
				l.entries[i] = l.heap.add(at, i)
			})))
	}
}

// A timer's whole life: n are added over ten seconds' worth of ticks, which then pass in a hundred steps.
func BenchmarkTimewheelWheelAddAdvance(b *testing.B) {
	const span, steps = 10 * time.Second, 100
	for _, n := range []int{10, 1_000, 200_000} {
		lives := func(add func(time.Time, int), advance func(time.Time, func(int))) func(*testing.B) {
			now := timewheelEpoch
			return func(b *testing.B) {
				stream, fired := timewheelStream(1), 0
				count := func(int) { fired++ }
				for b.Loop() {
					for i := range n {
						micros, _ := stream.next(int(span / time.Microsecond))
						add(now.Add(time.Duration(micros)*time.Microsecond), i)
					}
					for range min(steps, n) {
						now = now.Add(span / time.Duration(min(steps, n)))
						advance(now, count)
					}
				}
				if fired != b.N*n {
					b.Fatalf("%d of %d timers fired", fired, b.N*n)
				}
				perItem(b, n)
			}
		}
		w, h := timewheel.NewWheel[int](timewheelEpoch, time.Millisecond), new(timewheelHeap[int])
		compare(b, "timers="+sizeName(n),
			ours(lives(func(at time.Time, v int) { w.Add(at, v) }, w.Advance)),
			peer("heap", lives(func(at time.Time, v int) { h.add(at, v) }, func(now time.Time, fire func(int)) {
				for v, ok := h.popDue(now); ok; v, ok = h.popDue(now) {
					fire(v)
				}
			})))
	}
}
