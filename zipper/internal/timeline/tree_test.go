package timeline

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// checked returns the facts of a tree, and checks what its branches say of them.
func checked(t *testing.T, node *tree[int]) []stored[int] {
	require.Less(t, node.width(), fanout)
	if node.branches == nil {
		return node.facts
	}
	var all []stored[int]
	for _, b := range *node.branches {
		facts, sum := checked(t, &b.tree), counts{}
		for _, f := range facts {
			sum = sum.plus(f.counts())
		}
		require.Equal(t, facts[0].rank(), b.first)
		require.Equal(t, sum, b.counts)
		all = append(all, facts...)
	}
	return all
}

func TestTreeMatchesSortedSlice(t *testing.T) {
	const times = 5000 // enough for three levels
	var (
		root  tree[int]
		model []stored[int]
	)
	rng := rand.New(rand.NewPCG(1, 2))
	factAt := func(at int) stored[int] {
		return refOf(rankOf(Time(at), Event, 0), new(rng.Int())).withEdge(rng.IntN(2) == 0).copy()
	}
	for step := 0; step == 0 || len(model) > 0; step++ {
		f := factAt(1 + rng.IntN(times))
		i, found := slices.BinarySearchFunc(model, f, func(a, b stored[int]) int { return int(a.at() - b.at()) })
		switch {
		case step >= times:
			i = rng.IntN(len(model))
			root.remove(model[i].rank())
			model = slices.Delete(model, i, i+1)
		case step%10 == 0:
			f = factAt(times + 1 + step)
			root.push(f.ref())
			model = append(model, f)
		case found:
			root.set(f.ref())
			model[i] = f
		default:
			root.set(f.ref())
			model = slices.Insert(model, i, f)
		}
		if step%500 == 1 {
			clone := root.clone()
			clone.remove(model[0].rank())
			require.True(t, slices.Equal(model, checked(t, &root)))
		}
	}
	require.Zero(t, root.width())
}
