package bloom_test

import (
	"bytes"
	"fmt"
	"log"
	"sync"
	"sync/atomic"

	"example.com/ashlar.git/bloom"
	"example.com/ashlar.git/hashing"
)

func Example() {
	seen, err := bloom.New[string](bloom.Config{Capacity: 1_000_000, FalsePositiveRate: 0.001})
	if err != nil {
		log.Fatal(err)
	}
	for _, path := range []string{"/", "/about", "/", "/blog"} {
		if seen.Add(path) {
			fmt.Println("crawl", path)
		}
	}
	fmt.Println(seen.Contains("/about"), seen.Contains("/shop"), seen.Len())
	// Output:
	// crawl /
	// crawl /about
	// crawl /blog
	// true false 3
}

func ExampleFilter_ContainsMany() {
	stored, err := bloom.New[int64](bloom.Config{Capacity: 1000})
	if err != nil {
		log.Fatal(err)
	}
	stored.AddMany([]int64{10, 20, 30}, nil)

	wanted := []int64{10, 15, 30}
	worthReading := make([]bool, len(wanted))
	stored.ContainsMany(wanted, worthReading)
	fmt.Println(worthReading)
	// Output: [true false true]
}

func ExampleFilter_FalsePositiveRate() {
	f, err := bloom.New[int](bloom.Config{Capacity: 5000, FalsePositiveRate: 0.01})
	if err != nil {
		log.Fatal(err)
	}
	for key := range 100_000 { // twenty times the plan
		f.Add(key)
	}
	fmt.Println(f.FalsePositiveRate() < 0.01)
	// Output: true
}

func ExampleFilter_WriteTo() {
	f, err := bloom.New[string](bloom.Config{Capacity: 100})
	if err != nil {
		log.Fatal(err)
	}
	f.Add("kept")
	var file bytes.Buffer
	if _, err := f.WriteTo(&file); err != nil {
		log.Fatal(err)
	}

	var loaded bloom.Filter[string]
	if _, err := loaded.ReadFrom(&file); err != nil {
		log.Fatal(err)
	}
	fmt.Println(loaded.Contains("kept"), loaded.Config().Capacity)
	// Output: true 100
}

func ExampleNewWith() {
	type view struct {
		user int64
		page string
	}
	hasher := hashing.Funnel("view/1", func(s hashing.State, v view) hashing.State { return s.Int64(v.user).String(v.page) })
	views, err := bloom.NewWith(hasher, bloom.Config{Capacity: 1000})
	if err != nil {
		log.Fatal(err)
	}
	views.Add(view{7, "/pricing"})
	fmt.Println(views.Contains(view{7, "/pricing"}), views.Contains(view{8, "/pricing"}))
	// Output: true false
}

func ExampleConfig_SizeBytes() {
	cfg := bloom.Config{Capacity: 100_000_000, FalsePositiveRate: 0.01, Fixed: true}
	fmt.Println(cfg.SizeBytes()>>20, "MiB")
	// Output: 121 MiB
}

func ExampleConcurrent() {
	seen, err := bloom.NewConcurrent[int](bloom.Config{Capacity: 1000, FalsePositiveRate: 1e-9})
	if err != nil {
		log.Fatal(err)
	}
	var handled atomic.Int32
	var workers sync.WaitGroup
	for range 4 {
		workers.Go(func() {
			for event := range 1000 { // every worker gets every event
				if seen.Add(event) {
					handled.Add(1)
				}
			}
		})
	}
	workers.Wait()
	fmt.Println(handled.Load())
	// Output: 1000
}

func ExampleRotating() {
	recent, err := bloom.NewRotating[string](bloom.Config{Capacity: 10_000}, 2)
	if err != nil {
		log.Fatal(err)
	}
	recent.Add("monday")
	recent.Rotate()
	recent.Add("tuesday")
	fmt.Println(recent.Contains("monday"), recent.Contains("tuesday"))
	recent.Rotate()
	fmt.Println(recent.Contains("monday"), recent.Contains("tuesday"))
	// Output:
	// true true
	// false true
}
