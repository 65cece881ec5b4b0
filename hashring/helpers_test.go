package hashring_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/hashring"
)

type (
	node = hashring.Node[string]
	ring = hashring.Ring[string]
)

var (
	// stable are the placements that never move a key between old nodes.
	stable = []hashring.Placement{hashring.Balanced(1 << 12), hashring.VirtualNodes(40), hashring.Nginx()}
	every  = append([]hashring.Placement{
		hashring.Libmemcached(), hashring.Twemproxy(hashring.MD5), hashring.Twemproxy(hashring.FNV1a64),
	}, stable...)

	keys = numbered("key:", 1000)
)

func eachPlacement(t *testing.T, placements []hashring.Placement, test func(t *testing.T, p hashring.Placement)) {
	for _, p := range placements {
		t.Run(p.String(), func(t *testing.T) { test(t, p) })
	}
}

func newRing(t testing.TB, p hashring.Placement, nodes ...node) *ring {
	t.Helper()
	r, err := hashring.New(hashring.Config{Placement: p}, nodes...)
	require.NoError(t, err)
	return r
}

func numbered(prefix string, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = prefix + strconv.Itoa(i)
	}
	return names
}

// fleet returns n nodes of weight 1, dealt into the given number of zones.
func fleet(n, zones int) []node {
	nodes := hashring.Names(numbered("node-", n)...)
	for i := range nodes {
		nodes[i].Zone = fmt.Sprint("zone-", i%zones)
	}
	return nodes
}

func weighted(name string, weight int) node { return node{Name: name, Value: name, Weight: weight} }

func get(r *ring, key string) string {
	value, _ := r.Get(key)
	return value
}

// holders returns the holder of each of keys.
func holders(r *ring) []string {
	found := make([]string, len(keys))
	for i, key := range keys {
		found[i] = get(r, key)
	}
	return found
}

func planOf(t *testing.T, from, to *ring) *hashring.Plan {
	t.Helper()
	plan, err := from.PlanTo(to)
	require.NoError(t, err)
	return plan
}

func newRand(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, seed)) }

// scaled returns n, or a fifth of it under -short.
func scaled(n int) int {
	if testing.Short() {
		return max(n/5, 1)
	}
	return n
}
