// Package skiplist is Redis's sorted set, in process and generic, for leaderboards,
// timelines and priority queues; and an ordered map with ranks.
//
// A [SortedSet] keeps unique members in the order of their scores, which may be of
// any integer or floating-point type. It finds a member's score in constant time,
// and its rank, or the member at a rank, in logarithmic time:
//
//	board := skiplist.New[string, int](skiplist.Config{Descending: true})
//	board.Add("ada", 120)
//	board.Increment("bob", 95)
//	rank, _ := board.Rank("bob") // 1
//
// One [Range] value stands for all of Redis's range, count and remove commands.
// Start from [SortedSet.Range], [SortedSet.ByRank] or [SortedSet.Around], narrow it,
// and then list, count, page through or remove what it selects:
//
//	for member, score := range board.Range().AtLeast(100).Limit(0, 10).All() { … }
//	board.Range().Below(10).Remove()
//
// [Union], [Intersection] and [Difference] combine sets, and [SortedSet.WriteTo] and
// [SortedSet.ReadFrom] save and load them.
//
// A [Map] keeps keys in order, and finds floors, ceilings, ranks and ranges of them.
//
// Both are blocked skip lists: each level is a chain of blocks of 64 entries, which
// are searched with vector instructions where the CPU has them. Neither is safe for
// concurrent use, but their reading methods never write.
package skiplist
