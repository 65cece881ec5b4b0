package hashing_test

import (
	"fmt"
	"log"

	"example.com/ashlar.git/hashing"
)

func ExampleNew() {
	h, err := hashing.New[string]()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s %x\n", h.Name(), h.Sum("abc"))
	// Output: xxh64 44bc2cf5ad770999
}

func ExampleFunnel() {
	type page struct {
		Document string
		Number   int
	}
	h := hashing.Funnel("page/v1", func(s hashing.State, p page) hashing.State {
		return s.String(p.Document).Int64(int64(p.Number))
	})
	sum := h.Sum(page{"doc-7", 12})
	fmt.Println(sum == h.Sum(page{Number: 12, Document: "doc-7"}))
	fmt.Println(sum == h.Sum(page{"doc-71", 2}))
	// Output:
	// true
	// false
}

func ExampleHasher_SumMany() {
	h, err := hashing.New[int]()
	if err != nil {
		log.Fatal(err)
	}
	ids := []int{0, 1, 2}
	sums := make([]uint64, len(ids))
	h.SumMany(ids, sums)
	fmt.Printf("%x %v\n", sums[0], sums[2] == h.Sum(2))
	// Output: e220a8397b1dcdaf true
}
