package bitindex_test

import (
	"fmt"

	"example.com/ashlar.git/bitmap/bitindex"
)

func Example() {
	var users bitindex.Dictionary[uint64]
	var city bitindex.Equality[string]
	var balance bitindex.Sliced
	for _, u := range []struct {
		id      uint64
		city    string
		balance int64
	}{{9001, "Oslo", 120}, {7 << 40, "Lima", -15}, {42, "Oslo", 30}, {555, "Oslo", 990}} {
		row, _ := users.Add(u.id)
		city.Add(row, u.city)
		balance.Set(row, u.balance)
	}

	oslo := city.Rows("Oslo")
	fmt.Println(users.Keys(balance.AtLeast(100, oslo)))
	fmt.Println(balance.Sum(oslo), balance.Sum())
	fmt.Println(balance.TopK(1, oslo))
	// Output:
	// [9001 555]
	// 1140 1125
	// [{3 990}]
}
