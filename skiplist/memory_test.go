package skiplist_test

import (
	"cmp"
	"runtime"
	"strconv"
	"testing"
	"weak"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/skiplist"
)

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestSmallSetsAreSmall(t *testing.T) {
	for _, peak := range []int{10, 100} {
		sets := make([]*skiplist.SortedSet[string, float64], 1000)
		before := liveHeap()
		for i := range sets {
			sets[i] = skiplist.New[string, float64](skiplist.Config{})
			for member := range peak {
				mustAdd(t, sets[i], strconv.Itoa(member), 1) // Itoa allocates nothing below 100
			}
			sets[i].ByRank(10, -1).Remove()
		}
		require.Less(t, (liveHeap()-before)/len(sets), 600, "ten members, after %d", peak)
		runtime.KeepAlive(sets)
	}
}

func TestShrunkenSetsGiveMemoryBack(t *testing.T) {
	n := scaled(200_000)
	before := liveHeap()
	z := numbered(t, skiplist.Config{}, n, func(member int) int { return member * 997 % n })
	for _, keepEvery := range []int{1, 4, 100, n / 50} {
		for member := range n {
			if member%keepEvery != 0 {
				z.Remove(member)
			}
		}
		require.Less(t, liveHeap()-before, 40_000+200*z.Len(), "%d members", z.Len())
	}
	require.NoError(t, z.CheckInvariants())
}

func TestRunsFillLeaves(t *testing.T) {
	const n = 64 * 200
	for _, cfg := range configs {
		leaves, _ := numbered(t, cfg, n, itself).Shape()
		require.Equal(t, n/64, leaves)
		leaves, _ = numbered(t, cfg, n, func(member int) int { return member % 4 }).Shape()
		require.Less(t, leaves, n/56, "four runs at once, with %+v", cfg)
	}
}

func TestAFallingRunAfterAFullLeafSplitsItOnce(t *testing.T) {
	z := numbered(t, skiplist.Config{}, 64, itself)
	for member := 1000; member > 1000-640; member-- {
		mustAdd(t, z, member, member)
	}
	leaves, _ := z.Shape()
	require.Less(t, leaves, 25)
}

func TestRemovedMembersAreUnreachable(t *testing.T) {
	type big [4]int // the allocator packs smaller values together
	for _, n := range []int{10, 6000} {
		z := skiplist.NewFunc[*big, int](func(a, b *big) int { return cmp.Compare(a[0], b[0]) }, skiplist.Config{})
		var members []weak.Pointer[big]
		for _, i := range newRand().Perm(n) {
			member := &big{i}
			mustAdd(t, z, member, i%7)
			members = append(members, weak.Make(member))
		}
		for rank := n - 1; rank >= 0; rank -= 2 {
			member, _, _ := z.At(rank)
			z.Remove(member)
		}
		z.PopFirst()
		z.ByRank(1, n/8).Remove()
		runtime.GC()
		alive := 0
		for _, member := range members {
			if member.Value() != nil {
				alive++
			}
		}
		require.Equal(t, z.Len(), alive)
	}
}

func TestHotCallsDoNotAllocate(t *testing.T) {
	for _, n := range []int{10, 1000} {
		var z skiplist.SortedSet[int, int]
		var m skiplist.Map[string, int]
		for i := range n {
			mustAdd(t, &z, i, i)
			m.Set(strconv.Itoa(i), i)
		}
		require.Zero(t, testing.AllocsPerRun(100, func() {
			z.Score(3)
			z.Rank(3)
			z.At(3)
			_, _ = z.Increment(3, 1)
			member, score, _ := z.PopFirst()
			mustAdd(t, &z, member, score)
			z.Remove(4)
			mustAdd(t, &z, 4, 4)
			z.Range().AtLeast(2).Len()
			for range z.Around(5, 2, 2).Reverse().All() {
				continue
			}
			for range z.ByRank(0, 5).Entries() {
				continue
			}
			m.Delete("5")
			m.Set("5", 5)
			m.Get("5")
			m.Floor("55")
			for range m.Range().AtLeast("3").Limit(0, 3).All() {
				continue
			}
		}))
	}
}
