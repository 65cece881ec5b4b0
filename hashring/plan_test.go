package hashring_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/hashring"
)

// onNginxPoint has the CRC-32 that is the first point of node-1, so it is at the very end of a range.
const onNginxPoint = "node-1\x00\x00\x00\x00\x00"

// checkPlan compares a plan with lookups, on keys and at both sides of every boundary.
func checkPlan(t *testing.T, from, to *ring, lastHash uint64) {
	plan := planOf(t, from, to)
	moves := slices.Collect(plan.All())
	require.Len(t, moves, plan.Len())
	holdersAt := func(hash uint64) [2]string {
		was, _ := from.GetHash(hash)
		is, _ := to.GetHash(hash)
		return [2]string{was, is}
	}
	var moved float64
	for i, move := range moves {
		pair := [2]string{move.From, move.To}
		require.True(t, move.From != move.To && move.First <= move.Last && move.Last <= lastHash)
		require.True(t, i == 0 || moves[i-1].Last < move.First)
		require.True(t, holdersAt(move.First) == pair && holdersAt(move.Last) == pair, move)
		require.True(t, move.First == 0 || holdersAt(move.First-1) != pair, move)
		require.True(t, move.Last == lastHash || holdersAt(move.Last+1) != pair, move)
		moved += (float64(move.Last-move.First) + 1) / (float64(lastHash) + 1)
	}
	require.InDelta(t, moved, plan.Share(), 1e-12)
	for _, key := range append(keys[:300:300], "", onNginxPoint) {
		move, moves := plan.Get(key)
		require.Equal(t, get(from, key) != get(to, key), moves)
		require.True(t, !moves || move.From == get(from, key) && move.To == get(to, key))
	}
}

func TestPlanMatchesLookups(t *testing.T) {
	eachPlacement(t, every, func(t *testing.T, p hashring.Placement) {
		lastHash := uint64(math.MaxUint32)
		if slices.Contains(stable[:2], p) {
			lastHash = math.MaxUint64
		}
		for _, zones := range []int{1, 2} {
			from := newRing(t, p, fleet(6, zones)...)
			to := from.Clone()
			to.Remove("node-1")
			require.NoError(t, to.Add(weighted("new", 2), weighted("node-2", 3)))
			checkPlan(t, from, to, lastHash)
			for _, name := range []string{"node-2", "node-3", "node-0"} {
				to.SetDown(name, true)
			}
			checkPlan(t, from, to, lastHash)
			checkPlan(t, to, newRing(t, p), lastHash)
		}
	})
}

func TestPlanWhenANodeOnASharedPointIsDown(t *testing.T) {
	for _, p := range []hashring.Placement{hashring.Nginx(), hashring.Libmemcached()} {
		for _, name := range colliding {
			r := newRing(t, p, hashring.Names(slices.Concat(colliding, numbered("other-", 4))...)...)
			r.SetDown(name, true)
			checkPlan(t, r, newRing(t, p), math.MaxUint32)
		}
	}
}

func TestPlanAcrossPlacements(t *testing.T) {
	nodes := fleet(5, 1)
	from := newRing(t, hashring.VirtualNodes(30), nodes...)
	checkPlan(t, from, newRing(t, hashring.Balanced(256), nodes...), math.MaxUint64)

	tagged, err := hashring.New(hashring.Config{HashTags: true}, nodes...)
	require.NoError(t, err)
	for _, to := range []*ring{tagged, newRing(t, hashring.Nginx(), nodes...)} {
		_, err := from.PlanTo(to)
		require.ErrorIs(t, err, hashring.ErrDifferentHash)
	}
}

func TestSharesAreExact(t *testing.T) {
	r := newRing(t, hashring.Balanced(256), fleet(6, 2)...)
	r.SetDown("node-0", true)
	want := map[string]float64{"node-0": 0}
	for arc := range uint64(256) {
		name, _ := r.GetHash(arc << 56)
		want[name] += 1.0 / 256
	}
	require.Equal(t, want, r.Shares())

	eachPlacement(t, every, func(t *testing.T, p hashring.Placement) {
		r, sum := newRing(t, p, fleet(6, 2)...), 0.0
		for _, share := range r.Shares() {
			sum += share
		}
		require.Equal(t, 1.0, sum)
	})
}

func TestSharesWithALongRunOfDownPoints(t *testing.T) {
	// Walking the run from each of its points would take hours.
	r := newRing(t, hashring.VirtualNodes(1), weighted("heavy", scaled(1<<20)), weighted("heavy too", scaled(1<<20)), weighted("light", 1))
	r.SetDown("heavy", true)
	r.SetDown("heavy too", true)
	require.Equal(t, 1.0, r.Shares()["light"])
}

func TestSharesWhenTheNextZoneIsFarAway(t *testing.T) {
	// Each point of the down node passes to the other zone's only one, half a turn away on average.
	nodes := []node{weighted("down", scaled(1<<19)), weighted("beside it", scaled(1<<19)), {Name: "far", Zone: "other"}}
	r := newRing(t, hashring.VirtualNodes(1), nodes...)
	before := r.Shares()
	r.SetDown("down", true)
	require.Equal(t, map[string]float64{"down": 0, "beside it": before["beside it"], "far": before["far"] + before["down"]}, r.Shares())
}
