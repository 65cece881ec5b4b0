package bitmap_test

import (
	"bytes"
	"fmt"
	"log"

	"example.com/ashlar.git/bitmap"
)

func ExampleDense() {
	var online bitmap.Dense
	online.AddRange(1, 5)
	online.Add(200)
	paying, banned := bitmap.DenseOf(2, 3, 5, 7, 200), bitmap.DenseOf(3)

	fmt.Println(online.AndCount(paying))
	online.And(paying)
	online.AndNot(banned)
	for row := range online.All() {
		fmt.Println(row)
	}
	// Output:
	// 4
	// 2
	// 5
	// 200
}

func ExampleSparse() {
	alice := bitmap.SparseOf[int64](1<<60, -4, 77, 1<<40)
	bob := bitmap.SparseOf[int64](77, 1<<60, 5)
	fmt.Println(alice.Intersection(bob))
	fmt.Println(alice.Min())
	fmt.Println(alice.Rank(1 << 40))
	// Output:
	// {77,1152921504606846976}
	// -4 true
	// 2
}

func ExampleSparse_WriteRoaring() {
	var file bytes.Buffer
	if _, err := bitmap.SparseOf[uint32](1, 2, 1000).WriteRoaring(&file); err != nil {
		log.Fatal(err)
	}
	var loaded bitmap.Sparse[uint32]
	if _, err := loaded.ReadRoaring(&file); err != nil {
		log.Fatal(err)
	}
	fmt.Println(&loaded)
	// Output: {1,2,1000}
}

func ExampleAtomic() {
	slots := bitmap.NewAtomic(2)
	fmt.Println(slots.Add(0), slots.Add(0))
	fmt.Println(slots.Claim())
	fmt.Println(slots.Claim())
	// Output:
	// true false
	// 1 true
	// 0 false
}

func ExampleRankIndex() {
	// The names are packed in the order of their IDs, with no gaps.
	ids, names := bitmap.NewRankIndex(bitmap.DenseOf(10, 500, 9000)), []string{"ten", "five hundred", "nine thousand"}
	fmt.Println(names[ids.Rank(500)])
	fmt.Println(ids.Select(2))
	// Output:
	// five hundred
	// 9000 true
}

func ExampleSortUnique() {
	fmt.Println(bitmap.SortUnique([]int{7, -2, 7, 3, -2}))
	// Output: [-2 3 7]
}
