package bench

import (
	"maps"
	"slices"
	"sync"
	"testing"

	"example.com/ashlar.git/hashring"
)

// A hashringSpread is where a library puts a sample of keys on 100 nodes, and how that changes.
type hashringSpread struct {
	peak  float64 // the fullest node's load over the mean
	moved float64 // when a node leaves: the keys that move, over those that it held
	heir  float64 // the most of its keys that one node gets, in percent
}

func hashringMeasure(build func(names []string) hashringLibrary) hashringSpread {
	names := hashringNames(100)
	before, after := build(names), build(names[1:])
	loads, heirs, moved := map[string]int{}, map[string]int{}, 0
	// Sampling adds noise of 0.7% to a node's load, half of what Balanced has itself.
	keys := randomStrings(2, 2_000_000, 16)
	for _, key := range keys {
		was, is := before.get(key), after.get(key)
		loads[was]++
		if was != is {
			moved++
		}
		if was == names[0] {
			heirs[is]++
		}
	}
	most := func(counts map[string]int) float64 { return float64(slices.Max(slices.Collect(maps.Values(counts)))) }
	held := float64(loads[names[0]])
	return hashringSpread{
		peak:  most(loads) * float64(len(names)) / float64(len(keys)),
		moved: float64(moved) / held,
		heir:  100 * most(heirs) / held,
	}
}

func BenchmarkHashringSpread(b *testing.B) {
	builders := maps.Clone(hashringPeers)
	builders["ashlar"] = func(names []string) hashringLibrary {
		return hashringOurs(hashringNew(hashring.Placement{}, hashring.Names(names...)))
	}
	var peak, moved, heir []contender
	for _, name := range slices.Sorted(maps.Keys(builders)) {
		spread := sync.OnceValue(func() hashringSpread { return hashringMeasure(builders[name]) })
		peak = append(peak, peer(name, figure("peak/mean", func() float64 { return spread().peak })))
		moved = append(moved, peer(name, figure("moved/minimum", func() float64 { return spread().moved })))
		heir = append(heir, peer(name, figure("percent", func() float64 { return spread().heir })))
	}
	compare(b, "nodes=100/of=load", peak...)
	compare(b, "nodes=100/of=movement", moved...)
	compare(b, "nodes=100/of=heir", heir...)
}
