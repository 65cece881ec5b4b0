package skiplist_test

import (
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/internal/envelope/envelopetest"
	"example.com/ashlar.git/skiplist"
)

func TestRemovingTheCurrentMember(t *testing.T) {
	for _, cfg := range configs {
		for _, n := range []int{5, 1000} {
			z := numbered(t, cfg, n, func(member int) int { return member % 3 })
			want, got := keysOf(z.All()), []int(nil)
			for member := range z.All() {
				got = append(got, member)
				require.True(t, z.Remove(member))
			}
			require.Equal(t, want, got)
		}
	}
}

// A loop sees exactly the members selected at its start that it has left alone.
func TestChangingTheSetInALoop(t *testing.T) {
	rng := newRand()
	for round := range scaled(400) {
		n := []int{6, 20, 24, 300}[round/4%4]
		z := numbered(t, configs[round%4], n, func(int) int { return rng.IntN(5) })
		r := z.ByRank(rng.IntN(n/3), -1-rng.IntN(n/3))
		if rng.IntN(2) == 0 {
			r = r.Reverse()
		}
		due := keysOf(r.All())
		for e := range r.Entries() {
			rank, _ := z.Rank(e.Member)
			require.NotEmpty(t, due)
			require.Equal(t, []int{due[0], rank}, []int{e.Member, e.Rank})
			due = due[1:]
			for range rng.IntN(4) {
				member := []int{e.Member, rng.IntN(2 * n)}[rng.IntN(2)]
				outcome, err := z.AddIf(member, rng.IntN(5), 0)
				require.NoError(t, err)
				if rng.IntN(2) == 0 && z.Remove(member) || outcome.Changed() {
					due = slices.DeleteFunc(due, func(m int) bool { return m == member })
				}
			}
		}
		require.Empty(t, due)
	}
}

func TestLoopsEnd(t *testing.T) {
	z := numbered(t, skiplist.Config{}, 200, itself)
	for member, score := range z.All() {
		mustAdd(t, z, member, score+10) // ahead of the loop
	}
	require.Equal(t, 200, z.Range().AtLeast(10).Below(210).Len(), "each member moved once")

	seen := 0
	for range z.Backward() {
		seen++
		z.Clear()
		mustAdd(t, z, 1, -1)
	}
	require.Equal(t, 1, seen)

	// Each load brings a member that looks as old as the loop and lies ahead of it.
	byArrival := skiplist.Config{ByArrival: true}
	z, seen = numbered(t, byArrival, 5, func(member int) int { return 1000 * member }), 0
	for _, score := range z.All() {
		seen++
		require.NoError(t, z.UnmarshalBinary(envelopetest.Marshal(t, numbered(t, byArrival, 1, func(int) int { return score + 1 }))))
	}
	require.Equal(t, 1, seen)
}

func TestLoadingEndsALoop(t *testing.T) {
	z := numbered(t, skiplist.Config{}, 100, itself)
	data, seen := envelopetest.Marshal(t, z), 0
	for range z.All() {
		seen++
		require.NoError(t, z.UnmarshalBinary(data))
	}
	require.Equal(t, 1, seen)
}

func TestLoopsStopWhenAsked(t *testing.T) {
	z, m := numbered(t, skiplist.Config{}, 100, itself), new(skiplist.Map[int, int])
	m.Set(1, 1)
	m.Set(2, 2)
	calls := 0
	stop := func(int, int) bool { calls++; return false }
	z.All()(stop)
	z.Range().All()(stop)
	z.Range().Entries()(func(skiplist.Entry[int, int]) bool { return stop(0, 0) })
	m.Backward()(stop)
	m.Range().All()(stop)
	require.Equal(t, 5, calls)
}

// The race detector fails this test if a reading method writes.
func TestReadsNeverWrite(t *testing.T) {
	for _, z := range []*intSet{{}, numbered(t, skiplist.Config{}, 5, itself), numbered(t, skiplist.Config{}, 500, itself)} {
		var m skiplist.Map[int, int]
		var readers sync.WaitGroup
		for range 3 {
			readers.Go(func() {
				z.Rank(3)
				z.SharedRank(3)
				z.Sample(nil, 2)
				_, _, pageErr := z.Range().MemberAbove(1).Page("", 2)
				_, storeErr := z.Clone().MarshalBinary()
				union, unionErr := skiplist.Union(skiplist.Combine[int]{}, z, z)
				if errors.Join(pageErr, storeErr, unionErr) != nil || union.Len() != len(keysOf(z.Backward())) || m.Range().Above(1).Len() != 0 {
					t.Error("a read failed")
				}
			})
		}
		readers.Wait()
	}
}

// Stored arrivals are kept, so they cannot tell a loop that the loaded members are new.
func TestALoopSeesNoMemberLoadedByArrival(t *testing.T) {
	cfg := skiplist.Config{ByArrival: true}
	z, other := skiplist.New[string, int](cfg), skiplist.New[string, int](cfg)
	_, err := z.AddMany([]string{"a", "b", "c"}, []int{1, 2, 3})
	require.NoError(t, err)
	_, err = other.AddMany([]string{"x", "y", "z"}, []int{1, 2, 3})
	require.NoError(t, err)
	data, err := other.MarshalBinary()
	require.NoError(t, err)
	var seen []string
	for member := range z.All() {
		seen = append(seen, member)
		require.NoError(t, z.UnmarshalBinary(data))
	}
	require.Equal(t, []string{"a"}, seen)
}
