package skiplist_test

import (
	"bytes"
	"fmt"
	"log"

	"example.com/ashlar.git/skiplist"
)

func leaderboard() *skiplist.SortedSet[string, int] {
	board := skiplist.New[string, int](skiplist.Config{Descending: true, ByArrival: true})
	if _, err := board.AddMany([]string{"red", "blue", "green", "gold", "grey"}, []int{120, 95, 120, 40, 70}); err != nil {
		log.Fatal(err)
	}
	return board
}

func Example() {
	board := skiplist.New[string, int](skiplist.Config{Descending: true})
	for _, team := range []string{"red", "blue", "red", "green", "red", "blue"} {
		if _, err := board.Increment(team, 10); err != nil {
			log.Fatal(err)
		}
	}
	for team, score := range board.ByRank(0, 1).All() {
		fmt.Println(team, score)
	}
	fmt.Println(board.Rank("green"))
	// Output:
	// red 30
	// blue 20
	// 2 true
}

func ExampleSortedSet_Around() {
	for e := range leaderboard().Around("blue", 1, 1).Entries() {
		fmt.Println(e.Rank+1, e.Member, e.Score)
	}
	// Output:
	// 2 green 120
	// 3 blue 95
	// 4 grey 70
}

func ExampleSortedSet_SharedRank() {
	board := leaderboard()
	for team := range board.ByRank(0, 2).All() {
		rank, _ := board.SharedRank(team)
		fmt.Println(rank+1, team)
	}
	// Output:
	// 1 red
	// 1 green
	// 3 blue
}

func ExampleSortedSet_AddIf() {
	best := leaderboard()
	fmt.Println(best.AddIf("blue", 80, skiplist.IfGreater))
	fmt.Println(best.AddIf("blue", 130, skiplist.IfGreater))
	// Output:
	// skipped <nil>
	// updated <nil>
}

func ExampleRange() {
	board := leaderboard()
	middling := board.Range().AtLeast(50).Below(120)
	fmt.Println(middling.Len())
	for team, score := range middling.Reverse().Limit(0, 1).All() {
		fmt.Println(team, score)
	}
	fmt.Println(middling.Remove(), board.Len())
	// Output:
	// 2
	// grey 70
	// 2 3
}

func ExampleRange_Page() {
	board := leaderboard()
	for cursor := ""; ; {
		page, next, err := board.Range().Page(cursor, 2)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(page)
		if cursor = next; cursor == "" {
			break
		}
	}
	// Output:
	// [{0 red 120} {1 green 120}]
	// [{2 blue 95} {3 grey 70}]
	// [{4 gold 40}]
}

func ExampleUnion() {
	lastWeek, thisWeek := leaderboard(), leaderboard()
	thisWeek.Remove("red")
	total, err := skiplist.Union(skiplist.Combine[int]{Weights: []int{1, 2}}, lastWeek, thisWeek)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(total.At(0))
	// Output: green 360 true
}

func ExampleSortedSet_WriteTo() {
	var file bytes.Buffer
	if _, err := leaderboard().WriteTo(&file); err != nil {
		log.Fatal(err)
	}
	var board skiplist.SortedSet[string, int]
	if _, err := board.ReadFrom(&file); err != nil {
		log.Fatal(err)
	}
	fmt.Println(board.PopFirst())
	// Output: red 120 true
}

func ExampleMap() {
	rates := skiplist.NewMap[int, string]()
	rates.Set(0, "free")
	rates.Set(100, "standard")
	rates.Set(1000, "bulk")
	fmt.Println(rates.Floor(250))
	for from, rate := range rates.Range().Above(0).All() {
		fmt.Println(from, rate)
	}
	// Output:
	// 100 standard true
	// 100 standard
	// 1000 bulk
}
