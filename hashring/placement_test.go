package hashring_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/hashring"
)

func TestSimilarNamesAreUnrelatedAndTheirOrderIsIrrelevant(t *testing.T) {
	eachPlacement(t, []hashring.Placement{{}, hashring.VirtualNodes(160)}, func(t *testing.T, p hashring.Placement) {
		for _, pair := range [][]node{hashring.Names("1", "11"), hashring.Names("member", "member1")} {
			forward, backward := newRing(t, p, pair[0]), newRing(t, p, pair[1])
			require.NoError(t, forward.Add(pair[1]))
			require.NoError(t, backward.Add(pair[0]))
			require.Zero(t, planOf(t, forward, backward).Len())
			require.InDelta(t, 0.5, forward.Shares()[pair[0].Name], 0.1)
		}
	})
}

func TestAddingThenRemovingANodeMovesNothing(t *testing.T) {
	eachPlacement(t, every, func(t *testing.T, p hashring.Placement) {
		r := newRing(t, p, hashring.Names("node1", "other")...)
		before := r.Clone()
		require.NoError(t, r.Add(hashring.Names("node")...))
		require.True(t, r.Remove("node"))
		require.Zero(t, planOf(t, before, r).Len())
	})
}

func TestKeysMoveOnlyToOrFromTheNodeThatChanged(t *testing.T) {
	eachPlacement(t, stable, func(t *testing.T, p hashring.Placement) {
		r := newRing(t, p, weighted("a", 1), weighted("b", 2))
		for _, step := range []struct {
			change   func()
			from, to string // empty for any
		}{
			{change: func() { require.NoError(t, r.Add(weighted("c", 1))) }, to: "c"},
			{change: func() { require.NoError(t, r.Add(weighted("a", 5))) }, to: "a"},
			{change: func() { require.NoError(t, r.Add(weighted("b", 1))) }, from: "b"},
			{change: func() { r.Remove("a") }, from: "a"},
		} {
			before := r.Clone()
			step.change()
			plan, changed := planOf(t, before, r), step.from+step.to
			for move := range plan.All() {
				require.True(t, move.From == step.from || move.To == step.to, "%+v", move)
			}
			require.Positive(t, plan.Share())
			require.Equal(t, math.Abs(r.Shares()[changed]-before.Shares()[changed]), plan.Share())
		}
	})
}

func TestSharesFollowWeights(t *testing.T) {
	const arcs, fleets = 1 << 16, 10
	var squares float64
	for f := range fleets {
		var nodes []node
		for weight := 1; weight <= 10; weight++ {
			nodes = append(nodes, weighted(fmt.Sprint(f, "-", weight), weight))
		}
		balanced, virtual := newRing(t, hashring.Balanced(arcs), nodes...).Shares(), newRing(t, hashring.VirtualNodes(1000), nodes...).Shares()
		for _, n := range nodes {
			due := float64(n.Weight) / 55
			deviations := (balanced[n.Name]/due - 1) * math.Sqrt(due*arcs)
			require.Less(t, math.Abs(deviations), 3.0)
			require.InEpsilon(t, due, virtual[n.Name], 0.12)
			squares += deviations * deviations
		}
	}
	require.InDelta(t, 0.75, math.Sqrt(squares/(10*fleets)), 0.25, "a node due m arcs is off by a little under 1/√m")
}

func TestScalingAllWeightsMovesNothingUnderBalanced(t *testing.T) {
	small := newRing(t, hashring.Placement{}, weighted("a", 1), weighted("b", 2), weighted("c", 3))
	large := newRing(t, hashring.Placement{}, weighted("a", 700), weighted("b", 1400), weighted("c", 2100))
	require.Zero(t, planOf(t, small, large).Len())
}

func TestPeakLoad(t *testing.T) {
	sizes := map[int]int{100: 1 << 18, 150: 1 << 18, 1000: 1 << 21}
	if testing.Short() {
		delete(sizes, 1000)
	}
	for nodes, arcs := range sizes {
		var peaks []float64
		for f := range 5 {
			r := newRing(t, hashring.Balanced(arcs), hashring.Names(numbered(fmt.Sprint("fleet", f, "-"), nodes)...)...)
			peaks = append(peaks, slices.Max(slices.Collect(maps.Values(r.Shares())))*float64(nodes))
		}
		slices.Sort(peaks)
		require.Less(t, peaks[2], 1.055, "the median at %d nodes, of %v", nodes, peaks)
		require.True(t, nodes > 100 || peaks[4] <= 1.05, "%v", peaks)
	}
}

func TestADeadNodesKeysSpreadOverAllTheOthers(t *testing.T) {
	r := newRing(t, hashring.Placement{}, fleet(100, 1)...)
	before := r.Shares()
	r.SetDown("node-42", true)
	for name, share := range r.Shares() {
		if name != "node-42" {
			require.InDelta(t, 0.0101, (share-before[name])/before["node-42"], 0.0095, name)
		}
	}
}
