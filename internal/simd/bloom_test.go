package simd_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/internal/simd"
	"example.com/ashlar.git/internal/simd/simdtest"
)

// bloomModel adds hash to words bit by bit, and returns how many bits were clear.
func bloomModel(words []uint64, width int, hash uint64, write bool) (missing int) {
	group, pattern := simd.BloomGroup(hash, uint64(len(words)/(8*width)))
	for block := range width {
		for word := range 8 {
			w, bit := &words[(int(group)*width+block)*8+word], uint64(1)<<simd.PatternBit(pattern, uint(word))
			if *w&bit == 0 {
				missing++
			}
			if write {
				*w |= bit
			}
		}
		pattern = simd.NextPattern(pattern)
	}
	return missing
}

func TestBloomBlocksMatchTheModel(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		for width := 1; width <= 4; width++ {
			for i, groups := range []int{1, 3, 40, 1<<14 + 1} { // the last is large enough to be prefetched
				t.Run(fmt.Sprintf("%dx%d", groups, width), func(t *testing.T) {
					checkBloomBlocks(t, groups, width, i%2 == 0)
				})
			}
		}
	})
}

func checkBloomBlocks(t *testing.T, groups, width int, shared bool) {
	rng := rand.New(rand.NewPCG(uint64(groups), uint64(width)))
	want, words := make([]uint64, groups*width*8), make([]uint64, groups*width*8)
	blocks := simd.NewBloomBlocks(words, width, shared)
	for _, n := range []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 15, 16, 17, 23, 24, 25, 31, 32, 33, 255, 256} {
		hashes := make([]uint64, n)
		for i := range hashes {
			hashes[i] = simd.Mix(rng.Uint64N(400)) // few, so that they repeat
		}
		found := make([]bool, n+1)
		for i := range found {
			found[i] = rng.IntN(4) == 0
		}
		wantFound := slices.Clone(found)
		for i, hash := range hashes {
			contains := bloomModel(want, width, hash, false) == 0
			require.Equal(t, contains, blocks.Contains(hash))
			wantFound[i] = wantFound[i] || contains
		}
		blocks.Mark(hashes, found)
		require.Equal(t, wantFound, found)

		wantKeys, wantSet := 0, 0
		for i, hash := range hashes {
			missing := bloomModel(want, width, hash, true)
			wantFound[i], wantKeys, wantSet = missing > 0, wantKeys+min(missing, 1), wantSet+missing
		}
		keys, set := blocks.AddMany(hashes, found)
		require.Equal(t, wantFound, found)
		require.Equal(t, []int{wantKeys, wantSet}, []int{keys, set})

		hash := rng.Uint64()
		require.Equal(t, bloomModel(want, width, hash, true), blocks.Add(hash))
	}
	require.True(t, slices.Equal(want, words))
	require.Panics(t, func() { blocks.Mark(make([]uint64, 2), make([]bool, 1, 2)) })
	require.Panics(t, func() { blocks.AddMany(make([]uint64, 2), make([]bool, 1, 2)) })
	require.Panics(t, func() { simd.NewBloomBlocks(words[1:], width, shared) })
}
