package bench

import (
	"testing"

	"github.com/gammazero/deque"

	"example.com/ashlar.git/ring"
)

// ringSummed times one of the n items of a pass, which must return the sum of 0 to n-1.
func ringSummed(n int, prepare func() (pass func() int)) func(*testing.B) {
	return func(b *testing.B) {
		pass := prepare()
		for b.Loop() {
			if sum := pass(); sum != n*(n-1)/2 {
				b.Fatalf("sum is %d for %d items", sum, n)
			}
		}
		perItem(b, n)
	}
}

// The passes are top-level functions because the compiler inlines nothing into a
// closure whose parent it has inlined.

func ringBufferPass(buf *ring.Buffer[int], n int) (sum int) {
	for i := range n {
		buf.TryPush(i)
	}
	for range n {
		v, _ := buf.TryPop()
		sum += v
	}
	return sum
}

func ringDequePass(d *ring.Deque[int], n int) (sum int) {
	for i := range n {
		d.PushBack(i)
	}
	for range n {
		v, _ := d.PopFront()
		sum += v
	}
	return sum
}

func ringPeerPass(d *deque.Deque[int], n int) (sum int) {
	for i := range n {
		d.PushBack(i)
	}
	for range n {
		sum += d.PopFront()
	}
	return sum
}

// ringPeerPushPop fills and drains the peer, which keeps room for reserved items.
func ringPeerPushPop(n, reserved int) contender {
	return peer("gammazero", ringSummed(n, func() func() int {
		d := new(deque.Deque[int])
		d.SetBaseCap(reserved)
		d.Grow(reserved)
		return func() int { return ringPeerPass(d, n) }
	}))
}

func BenchmarkRingBufferPushPop(b *testing.B) {
	for _, n := range []int{1000, 1_000_000} {
		compare(b, "items="+sizeName(n), ours(ringSummed(n, func() func() int {
			buf := ring.NewBuffer[int](n)
			return func() int { return ringBufferPass(buf, n) }
		})), ringPeerPushPop(n, n).beatBy(2))
	}
}

// BenchmarkRingOverwrite keeps the last thousand of a stream of 48-byte events.
func BenchmarkRingOverwrite(b *testing.B) {
	type event struct {
		name, host string
		id, at     int
	}
	const n = 1000
	compare(b, "type=struct",
		ours(ringSummed(n, func() func() int {
			buf := ring.NewBuffer[event](n)
			for i := range n {
				buf.TryPush(event{id: i})
			}
			return func() (sum int) {
				for i := range n {
					evicted, _ := buf.Overwrite(event{"login", "web", i, i})
					sum += evicted.id
				}
				return sum
			}
		})),
		peer("gammazero", ringSummed(n, func() func() int {
			d := new(deque.Deque[event])
			for i := range n {
				d.PushBack(event{id: i})
			}
			return func() (sum int) {
				for i := range n {
					if d.Len() == n {
						sum += d.PopFront().id
					}
					d.PushBack(event{"login", "web", i, i})
				}
				return sum
			}
		})))
}

func BenchmarkRingDequePushPop(b *testing.B) {
	pushPop := func(n, reserved int) contender {
		return ours(ringSummed(n, func() func() int {
			d := new(ring.Deque[int])
			d.Reserve(reserved)
			return func() int { return ringDequePass(d, n) }
		}))
	}
	for _, n := range []int{1000, 1_000_000} {
		compare(b, "items="+sizeName(n)+"/storage=presized", pushPop(n, n), ringPeerPushPop(n, n).beatBy(1.5))
		compare(b, "items="+sizeName(n)+"/storage=growing", pushPop(n, 0), ringPeerPushPop(n, 0))
	}
}

// ringDequeCall compares one call on deques that hold 0 to n-1 and wrap around.
// A pass makes perPass calls, and the first pass must give both the same result.
func ringDequeCall(b *testing.B, name string, n, perPass int, our func(*ring.Deque[int]) int, their func(*deque.Deque[int]) int) {
	var results []int
	timed := func(b *testing.B, pass func() int) {
		results = append(results, pass())
		if results[0] != results[len(results)-1] {
			b.Fatalf("results differ: %v", results)
		}
		for b.Loop() {
			pass()
		}
		perItem(b, perPass)
	}
	fill := func(pushFront, pushBack func(int)) {
		for i := range n / 2 {
			pushFront(n/2 - 1 - i)
			pushBack(n/2 + i)
		}
	}
	compare(b, "call="+name+"/items="+sizeName(n), ours(func(b *testing.B) {
		d := new(ring.Deque[int])
		fill(d.PushFront, d.PushBack)
		timed(b, func() int { return our(d) })
	}), peer("gammazero", func(b *testing.B) {
		d := new(deque.Deque[int])
		fill(d.PushFront, d.PushBack)
		timed(b, func() int { return their(d) })
	}))
}

func BenchmarkRingDequeRead(b *testing.B) {
	const n = 10_000
	isLast := func(v int) bool { return v == n-1 }
	ringDequeCall(b, "At", n, n, func(d *ring.Deque[int]) (sum int) {
		for i := range n {
			sum += d.At(i)
		}
		return sum
	}, func(d *deque.Deque[int]) (sum int) {
		for i := range n {
			sum += d.At(i)
		}
		return sum
	})
	ringDequeCall(b, "All", n, n, func(d *ring.Deque[int]) (sum int) {
		for v := range d.All() {
			sum += v
		}
		return sum
	}, func(d *deque.Deque[int]) (sum int) {
		for v := range d.Iter() {
			sum += v
		}
		return sum
	})
	ringDequeCall(b, "IndexFunc", n, n,
		func(d *ring.Deque[int]) int { return d.IndexFunc(isLast) },
		func(d *deque.Deque[int]) int { return d.Index(isLast) })
}

func BenchmarkRingDequeEdit(b *testing.B) {
	const calls = 256
	for _, n := range []int{10, 10_000} {
		places := randomUint64s(1, calls)
		for i := range places {
			places[i] %= uint64(n)
		}
		ringDequeCall(b, "Insert+Delete", n, calls, func(d *ring.Deque[int]) (sum int) {
			for _, i := range places {
				d.Insert(int(i), -1)
				sum += d.At(n / 2)
				d.Delete(int(i), int(i)+1)
			}
			return sum
		}, func(d *deque.Deque[int]) (sum int) {
			for _, i := range places {
				d.Insert(int(i), -1)
				sum += d.At(n / 2)
				d.Remove(int(i))
			}
			return sum
		})
	}
	for _, by := range []int{1, 3000} {
		ringDequeCall(b, "Rotate/by="+sizeName(by), 10_000, 10, func(d *ring.Deque[int]) int {
			for range 10 {
				d.Rotate(by)
			}
			return d.At(0)
		}, func(d *deque.Deque[int]) int {
			for range 10 {
				d.Rotate(by)
			}
			return d.At(0)
		})
	}
	batch := make([]int, ringBatch)
	ringDequeCall(b, "PopFrontMany+PushBackMany", 10_000, ringBatch, func(d *ring.Deque[int]) int {
		d.PushBackMany(batch[:d.PopFrontMany(batch)])
		return d.At(0)
	}, func(d *deque.Deque[int]) int {
		for i := range batch {
			batch[i] = d.PopFront()
		}
		for _, v := range batch {
			d.PushBack(v)
		}
		return d.At(0)
	})
}
