package bench

import (
	"runtime"
	"testing"
	"time"
)

// skiplistFill adds members to z with random scores.
func skiplistFill[M any, Set skiplistSet[M]](z Set, members []M) Set {
	for i, member := range members {
		z.add(member, skiplistScore("random", i))
	}
	return z
}

// BenchmarkSkiplistMemory leaves out the bytes of the members' text.
func BenchmarkSkiplistMemory(b *testing.B) {
	const total = 1_000_000
	for _, n := range []int{total, 10} {
		var contenders []contender
		for _, maker := range skiplistMakers[string]() {
			if maker.ranked {
				contenders = append(contenders, peer(maker.name, figure("bytes/member", func() float64 {
					members, sets := skiplistStrings(n), make([]skiplistSet[string], min(total/n, 1000))
					defer runtime.KeepAlive(members)
					return heapBytes(func() []skiplistSet[string] {
						for i := range sets {
							sets[i] = skiplistFill(maker.fresh(), members)
						}
						return sets
					}) / float64(n*len(sets))
				})))
			}
		}
		compare(b, "members="+sizeName(n), contenders...)
	}
}

// BenchmarkSkiplistWorstAdd reports the slowest single Add while a set grows to ten
// million members, the garbage collector's pauses included.
func BenchmarkSkiplistWorstAdd(b *testing.B) {
	const n = 10_000_000
	compare(b, "members="+sizeName(n), ours(figure("ms/worst", func() float64 {
		z, start := skiplistMakers[int64]()[0].fresh(), time.Now()
		var before, worst time.Duration
		for i := range n {
			z.add(int64(i), skiplistScore("random", i))
			now := time.Since(start)
			before, worst = now, max(worst, now-before)
		}
		return worst.Seconds() * 1000
	})))
}
