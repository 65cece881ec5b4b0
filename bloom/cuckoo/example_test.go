package cuckoo_test

import (
	"fmt"
	"log"

	"example.com/ashlar.git/bloom/cuckoo"
)

func Example() {
	cached, err := cuckoo.New[string](cuckoo.Config{Capacity: 10_000, FalsePositiveRate: 0.001})
	if err != nil {
		log.Fatal(err)
	}
	for _, key := range []string{"a.css", "b.js"} {
		if err := cached.Add(key); err != nil {
			log.Fatal(err) // cuckoo.ErrFull
		}
	}
	cached.Remove("a.css")
	fmt.Println(cached.Contains("a.css"), cached.Contains("b.js"), cached.Len())
	// Output: false true 1
}
