package bitmap

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestRankIndexAtEveryValue(t *testing.T) {
	rng := rand.New(rand.NewPCG(*seed, 1))
	d := new(Dense)
	for stretch, share := range []float64{1, 0, 0.5, 0.001, 0, 0.99, 0.03, 1} {
		for x := range uint32(10000) {
			if rng.Float64() < share {
				d.Add(uint32(stretch)*10000 + x)
			}
		}
	}
	index, frozen := NewRankIndex(d), d.Clone()
	d.Clear()
	rank := uint64(0)
	for x := range uint32(81000) {
		if got := index.Rank(x); got != rank || index.Contains(x) != frozen.Contains(x) {
			t.Fatalf("Rank(%d) is %d, not %d, or Contains is wrong", x, got, rank)
		}
		if frozen.Contains(x) {
			if got, ok := index.Select(rank); got != x || !ok {
				t.Fatalf("Select(%d) is %d, not %d", rank, got, x)
			}
			rank++
		}
	}
	require.Equal(t, rank, index.Count())
	require.Less(t, index.SizeBytes(), frozen.SizeBytes()*4/3)
	for _, empty := range []*RankIndex{NewRankIndex(nil), {}} {
		checkRanks[uint32](t, rng, empty, nil)
		require.Zero(t, empty.Rank(5))
	}
}
