package ring_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"example.com/ashlar.git/ring"
)

func ExampleBuffer() {
	recent := ring.NewBuffer[string](3)
	for _, event := range []string{"boot", "login", "upload", "logout"} {
		if evicted, ok := recent.Overwrite(event); ok {
			fmt.Println("dropped", evicted)
		}
	}
	fmt.Println(slices.Collect(recent.Backward()))
	// Output:
	// dropped boot
	// [logout upload login]
}

func ExampleDeque() {
	var list ring.Deque[string]
	list.PushBackMany([]string{"a", "x", "c", "x"})
	list.PushFront("z")
	list.Insert(list.IndexFunc(func(s string) bool { return s == "c" }), "b")
	list.DeleteFunc(func(s string) bool { return s == "x" })
	list.Rotate(1)
	fmt.Println(list.AppendTo(nil))
	fmt.Println(list.PopBack())
	// Output:
	// [a b c z]
	// z true
}

// Redis's LRANGE and LTRIM take inclusive, clamped indexes that may count from the end.
func ExampleDeque_redisRange() {
	var list ring.Deque[string]
	list.PushFrontMany([]string{"a", "b", "c", "d"}) // LPUSH list a b c d

	span := func(start, stop int) (i, j int) {
		n := list.Len()
		if start < 0 {
			start += n
		}
		if stop < 0 {
			stop += n
		}
		i = min(max(start, 0), n)
		return i, max(min(stop, n-1)+1, i)
	}

	i, j := span(1, -2) // LRANGE list 1 -2
	items := make([]string, j-i)
	list.CopyTo(items, i)
	fmt.Println(items)

	list.Trim(span(-3, 99)) // LTRIM list -3 99
	fmt.Println(list.AppendTo(nil))
	// Output:
	// [c b]
	// [c b a]
}

func ExampleQueue() {
	ctx := context.Background()
	jobs := ring.NewQueue[int](64)
	var workers sync.WaitGroup
	sums := make([]int, 4)
	for i := range sums {
		workers.Go(func() {
			for job := range jobs.Drain(ctx) {
				sums[i] += job
			}
		})
	}
	for job := range 1000 {
		if err := jobs.Push(ctx, job); err != nil {
			fmt.Println(err)
		}
	}
	jobs.Close() // the workers still get every job
	workers.Wait()
	fmt.Println(sums[0]+sums[1]+sums[2]+sums[3], jobs.TryPush(1))
	// Output: 499500 ring: closed
}

func ExampleSPSC() {
	ctx := context.Background()
	samples := ring.NewSPSC[float64](1024)
	go func() {
		defer samples.Close()
		if _, err := samples.PushMany(ctx, []float64{0.5, 1.5, 2}); err != nil {
			fmt.Println(err)
		}
	}()
	for batch := make([]float64, 64); ; {
		n, err := samples.PopMany(ctx, batch)
		if err != nil {
			fmt.Println(err)
			return
		}
		fmt.Println(batch[:n])
	}
	// Output:
	// [0.5 1.5 2]
	// ring: closed
}

func ExampleNewLastBytes() {
	tail := ring.NewLastBytes(14) // for instance, the Stderr of an exec.Cmd
	for step := range 1000 {
		fmt.Fprintln(tail, "ok", step)
	}
	fmt.Print(tail)
	// Output:
	// ok 998
	// ok 999
}

func ExampleNewPipe() {
	r, w := ring.NewPipe(64 << 10)
	fmt.Fprint(w, "#!/bin/sh") // returns at once, unlike a write to an io.Pipe
	_ = w.Close()

	if first, second, err := r.Peek(2); err == nil && string(first)+string(second) == "#!" {
		_, _ = r.Discard(2)
	}
	if _, err := io.Copy(os.Stdout, r); err != nil {
		fmt.Println(err)
	}
	// Output: /bin/sh
}
