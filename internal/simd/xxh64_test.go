package simd_test

import (
	"math/rand/v2"
	"testing"

	"github.com/cespare/xxhash/v2"
	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/internal/simd"
	"example.com/ashlar.git/internal/simd/simdtest"
)

func TestXXH64ManyMatchesTheLibrary(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(2, 2))
		noise := make([]byte, 4096)
		for i := range noise {
			noise[i] = byte(rng.Uint32())
		}
		source := string(noise)
		check := func(n int, length func() int) {
			texts, got, want := make([]string, n), make([]uint64, n+1), make([]uint64, n+1)
			for i := range texts {
				if size := length(); size > 0 { // an empty text keeps its nil pointer
					texts[i] = source[rng.IntN(len(source)-size):][:size]
				}
				want[i] = xxhash.Sum64String(texts[i])
			}
			simd.XXH64Many(got, texts)
			require.Equal(t, want, got)
		}
		for length := range 135 {
			check(length%20+8, func() int { return length })
			check(length, func() int { return rng.IntN(length + 1) })
		}
		check(600, func() int { return rng.IntN(133) })
		check(2100, func() int { return 124 + rng.IntN(5) })
		require.Panics(t, func() { simd.XXH64Many(make([]uint64, 7, 8), make([]string, 8)) })
	})
}
