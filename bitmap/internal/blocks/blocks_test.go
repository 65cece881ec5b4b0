package blocks

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/internal/simd"
)

// check returns the height of a node, having checked its invariants.
func (n *node) check(t *testing.T, b bounds, root bool) (height int) {
	require.True(t, n.width() <= maxWidth && (root || n.width() >= minWidth), "width %d", n.width())
	require.True(t, slices.IsSorted(n.keys) && (len(n.keys) == 0 || b.first <= n.keys[0] && n.keys[len(n.keys)-1] <= b.last))
	if n.children == nil {
		require.Equal(t, len(n.keys), n.count)
		return 1
	}
	require.Len(t, n.keys, len(n.children)-1)
	require.Equal(t, total(n.children), n.count)
	for i, first := range append([]uint64{b.first}, n.keys...) {
		_, inner := n.route(first, b)
		below := n.children[i].check(t, inner, false)
		require.True(t, i == 0 || below == height, "all blocks are at one depth")
		height = below
	}
	return height + 1
}

func checkSet(t *testing.T, rng *rand.Rand, s *Set, keys []uint64) (height int) {
	keys = slices.Sorted(slices.Values(keys))
	require.True(t, slices.Equal(keys, s.Keys()))
	for range min(len(keys), 300) {
		i := rng.IntN(len(keys))
		key := keys[i] // even, so its neighbours are absent
		require.True(t, s.Contains(key) && !s.Contains(key+1) && s.Select(i) == key && s.Rank(key) == i+1)
		if from := s.RunFrom(key + 1); i+1 < len(keys) {
			require.Equal(t, keys[i+1], from[0])
		}
		if through := s.RunThrough(key - 1); i > 0 {
			require.Equal(t, keys[i-1], through[len(through)-1])
		}
	}
	return s.root.check(t, everything, true)
}

func TestGrowingAndShrinkingInAnyOrder(t *testing.T) {
	const n = 70_000 // enough for three levels
	rng := rand.New(rand.NewPCG(1, 1))
	for name, key := range map[string]func(i uint64) uint64{
		"random":     func(i uint64) uint64 { return simd.Mix(i) << 1 },
		"skewed":     func(i uint64) uint64 { return simd.Mix(i)>>rng.IntN(44)<<18 | i<<1 },
		"ascending":  func(i uint64) uint64 { return 2 * i },
		"descending": func(i uint64) uint64 { return -(2*i + 2) },
	} {
		if testing.Short() && name != "skewed" {
			continue
		}
		var s Set
		keys := make([]uint64, n)
		for i := range keys {
			if keys[i] = key(uint64(i)); !s.Add(keys[i]) || s.Add(keys[i]) {
				t.Fatalf("%s: adding key %d", name, i)
			}
		}
		require.Equal(t, 3, checkSet(t, rng, &s, keys), name)
		clone, built := s.Clone(), Of(s.Keys())
		for i, key := range keys {
			if !s.Remove(key) || s.Remove(key) || !built.Remove(key) {
				t.Fatalf("%s: removing key %d", name, i)
			}
			if rest := keys[i+1:]; len(rest)%30_000 == 100 {
				checkSet(t, rng, &s, rest)
				checkSet(t, rng, &built, rest)
			}
		}
		require.Less(t, s.SizeBytes(), uint64(400))
		checkSet(t, rng, &clone, keys)
	}
}

func TestCommonWithSetsOfAnySize(t *testing.T) {
	multiples := func(step uint64) (keys []uint64) {
		for key := uint64(0); key < 200_000; key += step {
			keys = append(keys, key)
		}
		return keys
	}
	threes := Of(multiples(3))
	for _, step := range []uint64{2, 7, 100, 5000} {
		other := Of(multiples(step))
		require.True(t, slices.Equal(multiples(3*step), slices.Collect(Common(&threes, &other))), "step %d", step)
	}
}
