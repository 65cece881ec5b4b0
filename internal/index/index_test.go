package index

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/hashing"
)

// bulky is so large that segments split at 1024 slots.
type bulky struct {
	key uint32
	_   [8000]byte
}

func find(x *Index[bulky], hash, key uint32) *bulky {
	for e := range x.Candidates(hash) {
		if e.key == key {
			return e
		}
	}
	return nil
}

func slotCount[E any](x *Index[E]) (n int) {
	for s := range x.segments() {
		n += len(s.slots)
	}
	return n
}

func spread(key uint32) uint32 { return uint32(hashing.Uint64(uint64(key))) }

func requireHolds(t *testing.T, x *Index[bulky], model map[uint32]bool, hash func(uint32) uint32) {
	t.Helper()
	require.Equal(t, len(model), x.Len())
	for key := range model {
		require.True(t, find(x, hash(key), key) != nil, "key %d", key)
	}
	all := 0
	for e := range x.All() {
		require.True(t, model[e.key])
		all++
	}
	require.Equal(t, len(model), all)
}

func TestAgainstAMap(t *testing.T) {
	for name, c := range map[string]struct {
		keys uint32
		hash func(uint32) uint32
	}{
		"spread":    {3000, spread},
		"lopsided":  {1500, func(key uint32) uint32 { return spread(key) >> (key % 3) }},
		"colliding": {100, func(key uint32) uint32 { return key%4 - 2 }}, // wraps around, and includes 0
	} {
		t.Run(name, func(t *testing.T) {
			var x Index[bulky]
			rng, model := rand.New(rand.NewPCG(1, 2)), map[uint32]bool{}
			for _, insertPercent := range []int{90, 50, 0, 30, 0} {
				for range 3 * c.keys {
					key := rng.Uint32N(c.keys)
					x.Prefetch(c.hash(key))
					e, insert := find(&x, c.hash(key), key), rng.IntN(100) < insertPercent
					require.Equal(t, model[key], e != nil)
					if insert && e == nil {
						x.Insert(c.hash(key), bulky{key: key})
						model[key] = true
					} else if !insert && e != nil {
						x.Delete(c.hash(key), e)
						delete(model, key)
					}
				}
				clone := x.Clone()
				requireHolds(t, &clone, model, c.hash)
				for e := range clone.All() {
					e.key = c.keys
				}
				requireHolds(t, &x, model, c.hash)
			}
		})
	}
}

func TestSegmentsStayBoundedAndMemoryReturns(t *testing.T) {
	const n = 4000
	var x Index[bulky]
	for key := range uint32(n) {
		x.Insert(spread(key), bulky{key: key})
	}
	for s := range x.segments() {
		require.Len(t, s.slots, splitSlots[bulky]())
	}
	for key := range uint32(n - 2) {
		x.Delete(spread(key), find(&x, spread(key), key))
	}
	require.Len(t, x.directory, 1)
	require.LessOrEqual(t, slotCount(&x), 2*minSlots)
	x.Clear()
	require.Zero(t, x.Len()+slotCount(&x))
}

func TestReserve(t *testing.T) {
	for _, n := range []uint32{1, 6, 7, 768, 2000} {
		var x Index[bulky]
		x.Insert(spread(0), bulky{})
		x.Reserve(int(n))
		reserved, model := slotCount(&x), map[uint32]bool{0: true}
		for key := uint32(1); key < n; key++ {
			x.Insert(spread(key), bulky{key: key})
			model[key] = true
		}
		require.Equal(t, reserved, slotCount(&x))
		require.LessOrEqual(t, reserved, max(minSlots, 3*int(n)))
		requireHolds(t, &x, model, spread)
	}
}

func TestHotCallsDoNotAllocate(t *testing.T) {
	var x Index[uint32]
	require.Zero(t, testing.AllocsPerRun(100, func() {
		x.Insert(7, 1)
		x.PrefetchMany([]uint32{7, 8})
		for e := range x.Candidates(7) {
			x.Delete(7, e)
			break
		}
	}))
	require.Zero(t, x.Len())
}

func TestDeleteOfAStrangerPanics(t *testing.T) {
	var x Index[uint32]
	x.Insert(7, 1)
	require.Panics(t, func() { x.Delete(7, new(uint32)) })
}
