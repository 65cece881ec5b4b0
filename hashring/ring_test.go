package hashring_test

import (
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/hashring"
)

func TestInvalidNodesLeaveTheRingUnchanged(t *testing.T) {
	for text, nodes := range map[string][]node{
		`the Name "x" is given twice`:  hashring.Names("x", "y", "x"),
		`the Name at index 1 is empty`: hashring.Names("x", ""),
		`the Weight of "a" is -1`:      {weighted("x", 1), weighted("a", -1)},
	} {
		eachPlacement(t, every, func(t *testing.T, p hashring.Placement) {
			r := newRing(t, p, hashring.Names("a", "b")...)
			before := r.Clone()
			_, errNew := hashring.New(hashring.Config{Placement: p}, nodes...)
			for _, err := range []error{errNew, r.Add(nodes...), r.Replace(nodes...)} {
				require.ErrorIs(t, err, hashring.ErrInvalidNode)
				require.ErrorContains(t, err, text)
			}
			require.Equal(t, slices.Collect(before.All()), slices.Collect(r.All()))
			require.Zero(t, planOf(t, before, r).Len())
		})
	}
}

func TestInvalidPlacements(t *testing.T) {
	for text, p := range map[string]hashring.Placement{
		"Balanced(0)":            hashring.Balanced(0),
		"Balanced(-4)":           hashring.Balanced(-4),
		"Balanced(1000)":         hashring.Balanced(1000),
		"Balanced(33554432)":     hashring.Balanced(1 << 25),
		"VirtualNodes(0)":        hashring.VirtualNodes(0),
		"VirtualNodes(16777217)": hashring.VirtualNodes(1<<24 + 1),
		"Twemproxy(KeyHash(0))":  hashring.Twemproxy(0),
	} {
		_, err := hashring.New[string](hashring.Config{Placement: p})
		require.ErrorIs(t, err, hashring.ErrInvalidConfig)
		require.ErrorContains(t, err, "Placement is "+text)
	}
	newRing(t, hashring.Balanced(1<<24))
	newRing(t, hashring.VirtualNodes(1<<24))
}

func TestLimits(t *testing.T) {
	nodes := hashring.Names(numbered("", hashring.MaxNodes+1)...)
	r := newRing(t, hashring.VirtualNodes(1), nodes[1:]...)
	require.ErrorIs(t, r.Add(nodes[0]), hashring.ErrTooLarge)
	require.ErrorIs(t, r.Replace(nodes...), hashring.ErrTooLarge)
	require.NoError(t, r.Add(weighted("1", 2)), "a full ring still takes updates")
	require.Equal(t, hashring.MaxNodes, r.Len())

	for _, p := range []hashring.Placement{hashring.VirtualNodes(160), hashring.Nginx()} {
		r := newRing(t, p, weighted("a", 1))
		require.ErrorIs(t, r.Add(weighted("b", hashring.MaxPoints/160)), hashring.ErrTooLarge)
		require.ErrorIs(t, r.Add(weighted("b", math.MaxInt), weighted("c", math.MaxInt)), hashring.ErrTooLarge)
		require.Equal(t, map[string]float64{"a": 1}, r.Shares())
	}
}

func TestAnyWeightIsValidWhereItTakesNoPoints(t *testing.T) {
	for _, p := range []hashring.Placement{{}, hashring.Libmemcached()} {
		r := newRing(t, p, weighted("a", math.MaxInt), weighted("b", math.MaxInt), weighted("light", 1))
		require.InDelta(t, 0.5, r.Shares()["a"], 0.1)
		require.Equal(t, "light", r.AppendReplicas(nil, "key", 3)[2])
		r.SetDown("a", true)
		r.SetDown("b", true)
		require.Equal(t, "light", get(r, "key"))
	}
}

func requireNoAnswers(t *testing.T, r *ring) {
	t.Helper()
	_, byKey := r.Get("key")
	_, byBytes := r.GetBytes(nil)
	_, byHash := r.GetHash(1)
	_, whole := r.GetNode("key")
	require.False(t, byKey || byBytes || byHash || whole)
	require.Equal(t, []string{"kept"}, r.AppendReplicas([]string{"kept"}, "key", 3))
}

func TestNoNodeAndOneNode(t *testing.T) {
	eachPlacement(t, every, func(t *testing.T, p hashring.Placement) {
		r := newRing(t, p)
		requireNoAnswers(t, r)
		require.False(t, r.Remove("only"))
		require.False(t, r.SetDown("only", true))
		require.Empty(t, r.Shares())

		require.NoError(t, r.Add(hashring.Names("only")...))
		require.False(t, r.Remove("unknown"))
		require.False(t, r.Remove())
		require.Equal(t, []string{"only"}, slices.Compact(holders(r)))

		require.True(t, r.SetDown("only", true))
		requireNoAnswers(t, r)
		require.Equal(t, map[string]float64{"only": 0}, r.Shares())

		require.True(t, r.Remove("unknown", "only", "only"))
		requireNoAnswers(t, r)
	})
}

func TestZeroRingHasTheDefaultPlacement(t *testing.T) {
	var r ring
	requireNoAnswers(t, &r)
	require.NoError(t, r.Add(fleet(3, 1)...))
	require.Equal(t, holders(newRing(t, hashring.Balanced(1<<18), fleet(3, 1)...)), holders(&r))
	require.Equal(t, "Balanced(262144)", hashring.Placement{}.String())
}

func TestDownMarkLastsUntilTheNodeLeaves(t *testing.T) {
	r := newRing(t, stable[0], hashring.Names("b", "c")...)
	require.True(t, r.SetDown("b", true))
	require.True(t, r.SetDown("b", true), "it reports a known name, not a change")
	require.NoError(t, r.Add(weighted("a", 1), weighted("b", 2)))
	require.NoError(t, r.Replace(hashring.Names("c", "b")...))
	require.Equal(t, map[string]float64{"b": 0, "c": 1}, r.Shares())

	require.NoError(t, r.Replace(hashring.Names("c")...))
	require.NoError(t, r.Add(hashring.Names("b")...))
	require.False(t, r.IsDown("b"))
}

func TestAddUpdatesAKnownName(t *testing.T) {
	nodes := hashring.Names("b", "a")
	r := newRing(t, stable[0], nodes...)
	require.Equal(t, hashring.Names("b", "a"), nodes, "the argument is not reordered")
	before, updated := r.Clone(), node{Name: "a", Value: "new"}
	require.NoError(t, r.Add(updated))
	got, _ := r.Node("a")
	require.Equal(t, updated, got)
	require.Equal(t, strings.ReplaceAll(strings.Join(holders(before), ","), "a", "new"), strings.Join(holders(r), ","))
	_, known := r.Node("c")
	require.False(t, known || r.Contains("c"))
}

func TestRingKeepsNoReferenceToItsArgument(t *testing.T) {
	nodes := hashring.Names("a")
	r := newRing(t, stable[0], nodes...)
	nodes[0].Value = "changed"
	require.Equal(t, "a", get(r, "key"))
}

func TestRemovedValueIsUnreachable(t *testing.T) {
	type client struct{ _ [64]byte }
	value := new(client)
	watch := weak.Make(value)
	r, err := hashring.New(hashring.Config{}, hashring.Node[*client]{Name: "a"}, hashring.Node[*client]{Name: "b", Value: value})
	require.NoError(t, err)
	r.Remove("b")
	runtime.GC()
	require.Nil(t, watch.Value())
	require.Equal(t, 1, r.Len())
}

func TestLookupsSeeEachChangeWhole(t *testing.T) {
	eachPlacement(t, stable, func(t *testing.T, p hashring.Placement) {
		// The ring goes round three states, and every answer must be that of one of them.
		small, large := fleet(5, 2), fleet(12, 3)
		r := newRing(t, p, small...)
		changes := []func(){
			func() { assert.NoError(t, r.Replace(large...)) },
			func() { r.SetDown("node-7", true) },
			func() { assert.NoError(t, r.Replace(small...)) },
		}
		var states []*ring
		for _, change := range changes {
			change()
			states = append(states, r.Clone())
		}
		var wg sync.WaitGroup
		for reader := range 4 {
			wg.Go(func() {
				for i, key := range keys {
					n := 1 + (i+reader)%10
					got := r.AppendReplicas(nil, key, n)
					assert.True(t, slices.ContainsFunc(states, func(s *ring) bool { return slices.Equal(got, s.AppendReplicas(nil, key, n)) }))
					if reader == 0 && i%10 == 0 {
						changes[i/10%3]()
					}
					runtime.Gosched()
				}
			})
		}
		wg.Wait()
	})
}

func TestConcurrentChangesAreAllKept(t *testing.T) {
	r, nodes := newRing(t, stable[0]), fleet(40, 1)
	var wg sync.WaitGroup
	for _, n := range nodes {
		wg.Go(func() {
			assert.NoError(t, r.Add(n))
			assert.True(t, r.SetDown(n.Name, true))
		})
	}
	wg.Wait()
	require.Equal(t, len(nodes), r.Len())
	requireNoAnswers(t, r)
}
