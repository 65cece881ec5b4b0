package bloom_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/bloom"
	"example.com/ashlar.git/hashing"
)

// At this rate the filter should answer exactly as a map of each key's last generation does.
func TestRotatingAgainstModel(t *testing.T) {
	eachLayout(t, func(t *testing.T, layout bloom.Layout) {
		for _, generations := range []int{1, 2, 5} {
			rng := rand.New(rand.NewPCG(3, uint64(generations)))
			r := must(bloom.NewRotating[int](bloom.Config{Capacity: 40, FalsePositiveRate: 1e-10, Layout: layout}, generations))
			require.Equal(t, generations, r.Generations())
			lastAdded := map[int]int{}
			for now := range 25 {
				keys := make([]int, rng.IntN(300))
				for i := range keys {
					keys[i] = rng.IntN(800)
				}
				got, want, half := make([]bool, len(keys)), make([]bool, len(keys)), len(keys)/2
				fresh := len(lastAdded) + r.AddMany(keys[:half], got)
				for i, key := range keys {
					_, known := lastAdded[key]
					want[i], lastAdded[key] = !known, now
					if i == half-1 {
						require.Len(t, lastAdded, fresh)
					} else if i >= half {
						got[i] = r.Add(key)
					}
				}
				require.Equal(t, want, got)

				r.Rotate()
				for key := range 800 {
					added, ok := lastAdded[key]
					if ok = ok && now+1-added < generations; !ok {
						delete(lastAdded, key)
					}
					if r.Contains(key) != ok {
						t.Fatalf("generation %d: Contains(%d) is not %t", now, key, ok)
					}
				}
				require.InDelta(t, len(lastAdded), r.Len(), 20)
			}
		}
	})
}

func TestRotatingHoldsItsRateAndSizeForever(t *testing.T) {
	r := must(bloom.NewRotating[uint64](bloom.Config{Capacity: 2000, Fixed: true}, 4))
	size := r.SizeBytes()
	for generation := range uint64(12) {
		r.Rotate()
		r.AddMany(sequence(generation*2000, 2000), nil)
	}
	requireAll(t, r, sequence(8*2000, 8000))
	require.Less(t, countFound(r, sequence(0, 16_000)), 200, "forgotten keys")
	requireRate(t, r, 0.01, 100_000)
	require.Equal(t, size, r.SizeBytes())
}

func TestRotatingCloneAndEqual(t *testing.T) {
	cfg := bloom.Config{Capacity: 10}
	r, empty := must(bloom.NewRotating[int](cfg, 3)), must(bloom.NewRotating[int](cfg, 3))
	r.Add(1)
	r.Rotate()
	r.Add(1)
	clone := r.Clone()
	require.True(t, r.Equal(clone))
	require.Equal(t, 1, clone.Len())
	r.Rotate()
	require.False(t, r.Equal(clone))
	r.Clear()
	require.Equal(t, must(empty.MarshalBinary()), must(r.MarshalBinary()))
	require.True(t, clone.Contains(1))
	require.False(t, empty.Equal(must(bloom.NewRotating[int](cfg, 2))))
	require.False(t, empty.Equal(must(bloom.NewRotatingWith(hashing.Hasher[int]{}.WithSeed(1), cfg, 3))))
}

func TestRotatingRefusesBadGenerations(t *testing.T) {
	for _, generations := range []int{-1, 0, 1025} {
		_, err := bloom.NewRotating[int](bloom.Config{Capacity: 1}, generations)
		require.ErrorIs(t, err, bloom.ErrConfig)
		require.ErrorContains(t, err, "generations is")
	}
	_, err := bloom.NewRotating[int](bloom.Config{Capacity: 1e6, FalsePositiveRate: 1e-12}, 2)
	require.ErrorContains(t, err, "collisions")
	_, err = bloom.NewRotating[int](bloom.Config{Capacity: 1e8}, 1000)
	require.ErrorContains(t, err, "over the limit")
	require.True(t, must(bloom.NewRotating[int](bloom.Config{Capacity: 1, FalsePositiveRate: 1e-12}, 1024)).Add(1))
}
