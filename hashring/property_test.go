package hashring_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/hashring"
	"example.com/ashlar.git/internal/simd/simdtest"
)

// A trial makes the same random changes to a ring and to a plain list.
type trial struct {
	subject
	rng   *rand.Rand
	zones int

	ring  *ring
	nodes []node
	down  map[string]bool
}

// Each pair of these shares a point, under nginx and under ketama.
var colliding = []string{"127.0.0.1:18733", "127.0.0.1:18879", "127.0.0.1:18298", "127.0.0.1:18570"}

func (tr *trial) someNames(most int) (names []string) {
	for _, i := range tr.rng.Perm(tr.names)[:1+tr.rng.IntN(most)] {
		if i < len(colliding) {
			names = append(names, colliding[i])
		} else {
			names = append(names, fmt.Sprintf("host%d:11211", i))
		}
	}
	return names
}

func (tr *trial) someNodes(most int) []node {
	nodes := hashring.Names(tr.someNames(most)...)
	for i := range nodes {
		nodes[i].Weight = tr.weights[tr.rng.IntN(len(tr.weights))]
		nodes[i].Zone = strconv.Itoa(tr.rng.IntN(1 + tr.rng.IntN(tr.zones))) // the zones are uneven
	}
	return nodes
}

func (tr *trial) find(name string) int {
	return slices.IndexFunc(tr.nodes, func(n node) bool { return n.Name == name })
}

func (tr *trial) change(t *testing.T) {
	most := []int{1, 1, 3, tr.names}[tr.rng.IntN(4)]
	switch tr.rng.IntN(8) {
	case 0:
		tr.nodes = tr.someNodes(tr.names)
		require.NoError(t, tr.ring.Replace(tr.nodes...))
	case 1:
		tr.rng.Shuffle(len(tr.nodes), func(i, j int) { tr.nodes[i], tr.nodes[j] = tr.nodes[j], tr.nodes[i] })
		require.NoError(t, tr.ring.Replace(tr.nodes...))
	case 2, 3:
		names, before := tr.someNames(most), len(tr.nodes)
		tr.nodes = slices.DeleteFunc(tr.nodes, func(n node) bool { return slices.Contains(names, n.Name) })
		require.Equal(t, len(tr.nodes) < before, tr.ring.Remove(names...))
	case 4:
		down := tr.rng.IntN(3) > 0
		for _, name := range tr.someNames(most) {
			tr.down[name] = down
			require.Equal(t, tr.find(name) >= 0, tr.ring.SetDown(name, down))
		}
	default:
		added := tr.someNodes(most)
		require.NoError(t, tr.ring.Add(added...))
		for _, n := range added {
			if i := tr.find(n.Name); i >= 0 {
				tr.nodes[i] = n
			} else {
				tr.nodes = append(tr.nodes, n)
			}
		}
	}
	for name := range tr.down {
		if tr.find(name) < 0 {
			delete(tr.down, name)
		}
	}
}

func (tr *trial) checkLookups(t *testing.T) {
	prefer := tr.model(tr.nodes)
	for range 12 {
		key := strconv.FormatUint(tr.rng.Uint64(), 10)
		want := modelReplicas(prefer(key), tr.down)
		got, ok := tr.ring.Get(key)
		require.Equal(t, len(want) > 0, ok)
		if ok {
			require.Equal(t, want[0], got)
		}
		for _, n := range []int{1, 2, 4, 17, tr.names} {
			if n == tr.names && n <= 16 && tr.rng.IntN(20) > 0 {
				continue // a deep table, once built, would serve the shallow requests too
			}
			got := tr.ring.AppendReplicas(want[:0:0], key, n)
			require.Equal(t, want[:min(n, len(want))], got, "%d replicas of %q", n, key)
		}
	}
}

// checkEqualsFresh compares every hash, not a sample.
func (tr *trial) checkEqualsFresh(t *testing.T) {
	fresh := newRing(t, tr.placement, tr.nodes...)
	for name, down := range tr.down {
		fresh.SetDown(name, down)
		require.Equal(t, down, tr.ring.IsDown(name))
	}
	require.Zero(t, planOf(t, tr.ring, fresh).Len())
	require.Equal(t, slices.Collect(fresh.All()), slices.Collect(tr.ring.All()))
	require.Equal(t, len(tr.nodes), tr.ring.Len())
}

func TestRandomChangesMatchTheModelAndAFreshRing(t *testing.T) {
	var seed uint64
	simdtest.EachLevel(t, func(t *testing.T) {
		for _, s := range subjects {
			t.Run(s.placement.String(), func(t *testing.T) {
				for _, zones := range []int{1, 3, 40} {
					seed++
					tr := trial{subject: s, rng: newRand(seed), zones: zones, ring: newRing(t, s.placement), down: map[string]bool{}}
					for range scaled(40) {
						tr.change(t)
						tr.checkLookups(t)
						tr.checkEqualsFresh(t)
					}
				}
			})
		}
	})
}

func TestGrowingAndShrinkingOneNodeAtATimeEqualsAFreshRing(t *testing.T) {
	eachPlacement(t, every, func(t *testing.T, p hashring.Placement) {
		nodes, r := fleet(scaled(60), 1), newRing(t, p)
		for i, n := range nodes {
			require.NoError(t, r.Add(n))
			require.Zero(t, planOf(t, r, newRing(t, p, nodes[:i+1]...)).Len())
		}
		for i, n := range nodes {
			require.True(t, r.Remove(n.Name))
			require.Zero(t, planOf(t, r, newRing(t, p, nodes[i+1:]...)).Len())
		}
	})
}

func TestManyNodesMatchTheModel(t *testing.T) {
	for _, s := range []subject{
		{placement: hashring.Balanced(1 << 16), model: balancedModel(16)},
		{placement: hashring.VirtualNodes(2), model: virtualModel(2)},
	} {
		nodes := fleet(scaled(hashring.MaxNodes), 7)
		r := newRing(t, s.placement, nodes...)
		down := map[string]bool{get(r, "key"): true}
		r.SetDown(get(r, "key"), true)
		want := modelReplicas(s.model(nodes)("key"), down)
		require.Equal(t, want[0], get(r, "key"))
		require.Equal(t, want[:3], r.AppendReplicas(nil, "key", 3))
		require.Equal(t, want, r.AppendReplicas(nil, "key", len(nodes)))
	}
}
