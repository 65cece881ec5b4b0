package bench

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/puzpuzpuz/xsync/v4"

	"example.com/ashlar.git/ring"
)

const (
	ringCapacity = 1024
	ringBatch    = 64
)

// ringEnds are the loops at the ends of one queue: produce sends 0 to n-1, and
// consume returns the sum of n items. Each contender writes its own loops, so that
// no indirect call is timed. The sums show any failed call.
type ringEnds struct {
	produce func(n int)
	consume func(n int) (sum uint)
}

// ringFlow times one item on its way from so many producers to as many consumers.
func ringFlow(workers int, open func(ctx context.Context) ringEnds) func(*testing.B) {
	return func(b *testing.B) {
		ends, n := open(b.Context()), b.N*ringBatch
		var wg sync.WaitGroup
		var sum atomic.Uintptr
		for range workers {
			wg.Go(func() { ends.produce(n) })
			wg.Go(func() { sum.Add(uintptr(ends.consume(n))) })
		}
		wg.Wait()
		perItem(b, workers*ringBatch)
		if want := uintptr(workers) * uintptr(n/2) * uintptr(n-1); sum.Load() != want {
			b.Fatalf("sum is %d, want %d", sum.Load(), want)
		}
	}
}

func ringQueueEnds(ctx context.Context, capacity int) ringEnds {
	q := ring.NewQueue[int](capacity)
	return ringEnds{func(n int) {
		for i := range n {
			_ = q.Push(ctx, i)
		}
	}, func(n int) (sum uint) {
		for range n {
			v, _ := q.Pop(ctx)
			sum += uint(v)
		}
		return sum
	}}
}

func ringSPSCEnds(ctx context.Context, capacity int) ringEnds {
	q := ring.NewSPSC[int](capacity)
	return ringEnds{func(n int) {
		for i := range n {
			_ = q.Push(ctx, i)
		}
	}, func(n int) (sum uint) {
		for range n {
			v, _ := q.Pop(ctx)
			sum += uint(v)
		}
		return sum
	}}
}

func ringChannelEnds(_ context.Context, capacity int) ringEnds {
	ch := make(chan int, capacity)
	return ringEnds{func(n int) {
		for i := range n {
			ch <- i
		}
	}, func(n int) (sum uint) {
		for range n {
			sum += uint(<-ch)
		}
		return sum
	}}
}

func ringSelectEnds(ctx context.Context, capacity int) ringEnds {
	ch, done := make(chan int, capacity), ctx.Done()
	return ringEnds{func(n int) {
		for i := range n {
			select {
			case ch <- i:
			case <-done:
			}
		}
	}, func(n int) (sum uint) {
		for range n {
			select {
			case v := <-ch:
				sum += uint(v)
			case <-done:
			}
		}
		return sum
	}}
}

// ringBlocking compares a queue with a channel, without and with a cancellable context.
func ringBlocking(b *testing.B, workers, capacity int, open func(context.Context, int) ringEnds, plainTarget, selectTarget float64) {
	plain := func(open func(context.Context, int) ringEnds) func(*testing.B) {
		return ringFlow(workers, func(context.Context) ringEnds { return open(context.Background(), capacity) })
	}
	cancellable := func(open func(context.Context, int) ringEnds) func(*testing.B) {
		return ringFlow(workers, func(ctx context.Context) ringEnds { return open(ctx, capacity) })
	}
	work := fmt.Sprintf("goroutines=%dx%[1]d/capacity=%d", workers, capacity)
	compare(b, work+"/context=none", ours(plain(open)), peer("channel", plain(ringChannelEnds)).beatBy(plainTarget))
	compare(b, work+"/context=cancellable", ours(cancellable(open)), peer("select", cancellable(ringSelectEnds)).beatBy(selectTarget))
}

func BenchmarkRingQueue(b *testing.B) {
	ringBlocking(b, 4, ringCapacity, ringQueueEnds, 2, 5)
	ringBlocking(b, 1, ringCapacity, ringQueueEnds, 0, 0)
	ringBlocking(b, 64, 100_000, ringQueueEnds, 0, 0)
	ringBlocking(b, 4, 100, ringQueueEnds, 0, 0)
	ringBlocking(b, 4, 4, ringQueueEnds, 0, 0)
}

func BenchmarkRingSPSC(b *testing.B) {
	ringBlocking(b, 1, ringCapacity, ringSPSCEnds, 2, 5)
	ringBlocking(b, 1, 16, ringSPSCEnds, 0, 0)
}

// ringSpinning retries calls that do not wait, yielding in between. Every
// contender pays the same indirect calls.
func ringSpinning(push func(int) bool, pop func() (int, bool)) ringEnds {
	return ringEnds{func(n int) {
		for i := range n {
			for !push(i) {
				runtime.Gosched()
			}
		}
	}, func(n int) (sum uint) {
		for n > 0 {
			if v, ok := pop(); ok {
				sum, n = sum+uint(v), n-1
			} else {
				runtime.Gosched()
			}
		}
		return sum
	}}
}

func BenchmarkRingTry(b *testing.B) {
	compare(b, "type=SPSC/goroutines=1x1",
		ours(ringFlow(1, func(context.Context) ringEnds {
			q := ring.NewSPSC[int](ringCapacity)
			return ringSpinning(
				func(v int) bool { return q.TryPush(v) == nil },
				func() (int, bool) { v, err := q.TryPop(); return v, err == nil })
		})),
		peer("xsync", ringFlow(1, func(context.Context) ringEnds {
			q := xsync.NewSPSCQueue[int](ringCapacity)
			return ringSpinning(q.TryEnqueue, q.TryDequeue)
		})).beatBy(1))
	for _, workers := range []int{1, 4} {
		compare(b, fmt.Sprintf("type=Queue/goroutines=%dx%[1]d", workers),
			ours(ringFlow(workers, func(context.Context) ringEnds {
				q := ring.NewQueue[int](ringCapacity)
				return ringSpinning(
					func(v int) bool { return q.TryPush(v) == nil },
					func() (int, bool) { v, err := q.TryPop(); return v, err == nil })
			})),
			peer("xsync", ringFlow(workers, func(context.Context) ringEnds {
				q := xsync.NewMPMCQueue[int](ringCapacity)
				return ringSpinning(q.TryEnqueue, q.TryDequeue)
			})).beatBy(1))
	}
}

type ringBatcher interface {
	PushMany(context.Context, []int) (int, error)
	PopMany(context.Context, []int) (int, error)
}

func ringBatchEnds(ctx context.Context, q ringBatcher) ringEnds {
	return ringEnds{func(n int) {
		batch := make([]int, ringBatch)
		for from := 0; from < n; from += ringBatch {
			for i := range batch {
				batch[i] = from + i
			}
			_, _ = q.PushMany(ctx, batch)
		}
	}, func(n int) (sum uint) {
		for batch := make([]int, ringBatch); n > 0; {
			got, _ := q.PopMany(ctx, batch[:min(n, ringBatch)])
			for _, v := range batch[:got] {
				sum += uint(v)
			}
			n -= got
		}
		return sum
	}}
}

func BenchmarkRingBatch(b *testing.B) {
	channel := func(ctx context.Context) ringEnds { return ringChannelEnds(ctx, ringCapacity) }
	compare(b, "type=SPSC/goroutines=1x1/batch=64",
		ours(ringFlow(1, func(ctx context.Context) ringEnds { return ringBatchEnds(ctx, ring.NewSPSC[int](ringCapacity)) })),
		peer("channel", ringFlow(1, channel)).beatBy(10))
	compare(b, "type=Queue/goroutines=4x4/batch=64",
		ours(ringFlow(4, func(ctx context.Context) ringEnds { return ringBatchEnds(ctx, ring.NewQueue[int](ringCapacity)) })),
		peer("channel", ringFlow(4, channel)).beatBy(10))
}

// ringRally times a round trip. The server answers v with v+1, and the client sends
// each answer back, b.N times.
func ringRally(b *testing.B, server func(), client func() int) {
	var wg sync.WaitGroup
	wg.Go(server)
	last := client()
	if wg.Wait(); last != b.N {
		b.Fatalf("ended on %d after %d round trips", last, b.N)
	}
}

func BenchmarkRingPingPong(b *testing.B) {
	ctx := context.Background()
	channel := peer("channel", func(b *testing.B) {
		ping, pong := make(chan int, 1), make(chan int, 1)
		ringRally(b, func() {
			for range b.N {
				pong <- <-ping + 1
			}
		}, func() (v int) {
			for range b.N {
				ping <- v
				v = <-pong
			}
			return v
		})
	}).beatBy(0.8)
	compare(b, "type=SPSC", ours(func(b *testing.B) {
		ping, pong := ring.NewSPSC[int](1), ring.NewSPSC[int](1)
		ringRally(b, func() {
			for range b.N {
				v, _ := ping.Pop(ctx)
				_ = pong.Push(ctx, v+1)
			}
		}, func() (v int) {
			for range b.N {
				_ = ping.Push(ctx, v)
				v, _ = pong.Pop(ctx)
			}
			return v
		})
	}), channel)
	compare(b, "type=Queue", ours(func(b *testing.B) {
		ping, pong := ring.NewQueue[int](1), ring.NewQueue[int](1)
		ringRally(b, func() {
			for range b.N {
				v, _ := ping.Pop(ctx)
				_ = pong.Push(ctx, v+1)
			}
		}, func() (v int) {
			for range b.N {
				_ = ping.Push(ctx, v)
				v, _ = pong.Pop(ctx)
			}
			return v
		})
	}), channel)
}
