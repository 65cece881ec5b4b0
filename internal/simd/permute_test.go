package simd_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/internal/simd"
	"example.com/ashlar.git/internal/simd/simdtest"
)

func TestPermutationInverseUndoesIt(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for width := range 25 {
		for range 100 {
			perm, x := simd.NewPermutation(rng.Uint64(), width), rng.Uint32N(1<<width)
			inverse := perm.Inverse()
			require.Less(t, perm.Apply(x), uint32(1)<<width)
			require.Equal(t, x, inverse.Apply(perm.Apply(x)), "width %d", width)
		}
	}
}

func TestApplyRunMatchesApply(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 3))
		for width := range 25 {
			perm, first := simd.NewPermutation(rng.Uint64(), width), rng.Uint32N(1<<width)
			var got, want [simd.RunSize]uint32
			for i := range want {
				want[i] = perm.Apply((first + uint32(i)) % (1 << width))
			}
			perm.ApplyRun(&got, first)
			require.Equal(t, want, got, "width %d", width)
		}
	})
}

func TestPanelMatchesItsPermutations(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(2, 2))
		for count := range simd.PanelSize + 1 {
			for width := range 25 {
				var panel simd.Panel
				var want uint64
				x, bound := rng.Uint32N(1<<width), float32(rng.Uint32N(1<<width))/2
				for i := range count {
					perm, weight := simd.NewPermutation(rng.Uint64(), width), float32(1+rng.IntN(4))
					panel.Append(&perm, weight)
					if float32(perm.Apply(x)) < bound*weight {
						want |= 1 << i
					}
				}
				require.Equal(t, want, panel.Below(x, bound), "%d permutations of width %d", count, width)
			}
		}
	})
}
