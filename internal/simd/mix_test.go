package simd_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/internal/simd"
	"example.com/ashlar.git/internal/simd/simdtest"
)

func TestMixIsSplitMix64(t *testing.T) {
	// The generator's first two outputs from the seed 0.
	require.Equal(t, uint64(0xe220a8397b1dcdaf), simd.Mix(0))
	require.Equal(t, uint64(0x6e789e6aa1b965f4), simd.Mix(0x9e3779b97f4a7c15))
}

func TestMixManyMatchesMix(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 1))
		lengths := []int{1<<15 - 1, 1<<15 + 9}
		for n := range 35 {
			lengths = append(lengths, n)
		}
		for _, n := range lengths {
			salt := rng.Uint64()
			src, got, want := make([]uint64, n), make([]uint64, n+1), make([]uint64, n+1)
			for i := range src {
				src[i] = rng.Uint64()
				want[i] = simd.Mix(src[i] ^ salt)
			}
			simd.MixMany(got, src, salt)
			require.Equal(t, want, got, "length %d", n)
		}
		require.Panics(t, func() { simd.MixMany(make([]uint64, 7, 8), make([]uint64, 8), 0) })
	})
}
