package bench

import (
	"container/heap"
	"fmt"
	"iter"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/zeromicro/go-zero/core/collection"

	"example.com/ashlar.git/timewheel"
)

// A timewheelHeapQueue is the obvious Go for a delay queue: a heap and a map under a mutex.
type timewheelHeapQueue[K comparable] struct {
	mu    sync.Mutex
	heap  timewheelHeap[K]
	byKey map[K]*timewheelEntry[K]
}

func (q *timewheelHeapQueue[K]) Set(key K, _ int, delay time.Duration) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if e, ok := q.byKey[key]; ok {
		q.heap.reset(e, time.Now().Add(delay))
	} else {
		q.byKey[key] = q.heap.add(time.Now().Add(delay), key)
	}
	return nil
}

func (q *timewheelHeapQueue[K]) Delete(key K) (int, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	e, ok := q.byKey[key]
	if ok {
		heap.Remove(&q.heap, e.pos)
		delete(q.byKey, key)
	}
	return 0, ok
}

func (q *timewheelHeapQueue[K]) TryPop() (item timewheel.Item[K, int], ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if item.Key, ok = q.heap.popDue(time.Now()); ok {
		delete(q.byKey, item.Key)
	}
	return item, ok
}

func (q *timewheelHeapQueue[K]) All() iter.Seq[timewheel.Item[K, int]] {
	q.mu.Lock()
	defer q.mu.Unlock()
	items := make([]timewheel.Item[K, int], len(q.heap))
	for i, e := range q.heap {
		items[i] = timewheel.Item[K, int]{Key: e.value, Due: time.Unix(0, e.due)}
	}
	return slices.Values(items)
}

type timewheelQueue[K comparable] interface {
	Set(K, int, time.Duration) error
	Delete(K) (int, bool)
	TryPop() (timewheel.Item[K, int], bool)
	All() iter.Seq[timewheel.Item[K, int]]
}

// timewheelQueues returns contenders that run work on a queue of each kind, filled with keys.
func timewheelQueues[K comparable](keys []K, work func(*testing.B, timewheelQueue[K])) []contender {
	on := func(q timewheelQueue[K]) func(*testing.B) {
		fill := sync.OnceFunc(func() {
			var stream timewheelStream
			for _, key := range keys {
				_, d := stream.next(1)
				_ = q.Set(key, 0, d) // the queue is open
			}
		})
		return func(b *testing.B) {
			fill()
			b.ResetTimer()
			work(b, q)
		}
	}
	return []contender{
		ours(on(timewheel.NewDelayQueue[K, int](time.Millisecond))),
		peer("heap-and-map", on(&timewheelHeapQueue[K]{byKey: map[K]*timewheelEntry[K]{}})),
	}
}

func timewheelKeys(n int) []int {
	keys := make([]int, n)
	for i := range keys {
		keys[i] = i
	}
	return keys
}

// An order is placed and then paid: a new key is set and deleted.
func BenchmarkTimewheelQueueSetDelete(b *testing.B) {
	for _, n := range timewheelSizes {
		var goZero *collection.TimingWheel
		goroutines := 0
		newKey := func(stream *timewheelStream, g int) (int, time.Duration) {
			i, d := stream.next(1 << 29)
			return n + 2*i + g, d
		}
		contenders := timewheelQueues(timewheelKeys(n), func(b *testing.B, q timewheelQueue[int]) {
			timewheelParallel(b, goroutines, func(g, ops int, stream timewheelStream) bool {
				for i := range ops {
					key, d := newKey(&stream, g)
					_ = q.Set(key, i, d)
					if _, ok := q.Delete(key); !ok {
						return false
					}
				}
				return true
			})
		})
		contenders = append(contenders, peer("go-zero", func(b *testing.B) {
			if goZero == nil {
				goZero = timewheelGoZero(b, n)
			}
			timewheelParallel(b, goroutines, func(g, ops int, stream timewheelStream) bool {
				for i := range ops {
					if key, d := newKey(&stream, g); goZero.SetTimer(key, i, d) != nil || goZero.RemoveTimer(key) != nil {
						return false
					}
				}
				return true
			})
		}).beatBy(10))
		for goroutines = 1; goroutines <= 2; goroutines++ {
			compare(b, fmt.Sprintf("pending=%s/goroutines=%d", sizeName(n), goroutines), contenders...)
		}
		if goZero != nil {
			goZero.Stop()
		}
	}
}

// A session is kept alive: a random key is set again.
func BenchmarkTimewheelQueueReschedule(b *testing.B) {
	for _, n := range []int{1_000, 200_000} {
		keys := randomStrings(1, n, 32)
		compare(b, "pending="+sizeName(n)+"/key=string", timewheelQueues(keys, func(b *testing.B, q timewheelQueue[string]) {
			stream := timewheelStream(b.N)
			for range b.N {
				i, d := stream.next(n)
				_ = q.Set(keys[i], i, d)
			}
		})...)
	}
}

// A checkpoint: every item is copied under the lock, and then visited.
func BenchmarkTimewheelQueueAll(b *testing.B) {
	const n = 100_000
	compare(b, "items="+sizeName(n), timewheelQueues(timewheelKeys(n), func(b *testing.B, q timewheelQueue[int]) {
		for range b.N {
			sum := int64(0)
			for item := range q.All() {
				sum += int64(item.Key)
			}
			if sum != n*(n-1)/2 {
				b.Fatal("items are missing")
			}
		}
		perItem(b, n)
	})...)
}

// A batch is set, with delays that have passed by the time it is popped.
func BenchmarkTimewheelQueueSetPop(b *testing.B) {
	for _, n := range []int{10, 1_000, 100_000} {
		compare(b, "items="+sizeName(n), timewheelQueues(nil, func(b *testing.B, q timewheelQueue[int]) {
			var stream timewheelStream
			for range b.N {
				for key := range n {
					delay, _ := stream.next(20 * n)
					_ = q.Set(key, key, time.Duration(delay))
				}
				for left := n; left > 0; {
					if _, ok := q.TryPop(); ok {
						left--
					}
				}
			}
			perItem(b, n)
		})...)
	}
}
