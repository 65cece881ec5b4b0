package simd_test

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/internal/simd"
	"example.com/ashlar.git/internal/simd/simdtest"
)

// wordsAtDensity returns n words in which each bit is set with the given chance.
func wordsAtDensity(rng *rand.Rand, n int, density float64) []uint64 {
	words := make([]uint64, n)
	for i := range 64 * n {
		if rng.Float64() < density {
			words[i/64] |= 1 << (i % 64)
		}
	}
	return words
}

func TestLogicKernelsMatchPlainLoops(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	lengths := []int{1 << 15, 1<<15 + 37}
	for n := range 75 {
		lengths = append(lengths, n)
	}
	left, right := make([]uint64, 1<<16), make([]uint64, 1<<16)
	for i := range left {
		left[i], right[i] = rng.Uint64(), rng.Uint64()
	}
	simdtest.EachLevel(t, func(t *testing.T) {
		for _, n := range lengths {
			a, b := left[n%5:][:n], right[n%3:]
			for op := range simd.AndNot + 1 {
				got, want, ones := make([]uint64, n+1), make([]uint64, n+1), uint64(0)
				got[n], want[n] = 7, 7
				for i, x := range a {
					want[i] = [...]uint64{x & b[i], x | b[i], x ^ b[i], x &^ b[i]}[op]
					ones += uint64(bits.OnesCount64(want[i]))
				}
				simd.Combine(op, got[:n], a, b)
				require.True(t, slices.Equal(want, got), "op %d, length %d", op, n)
				require.Equal(t, ones, simd.CombineCount(op, a, b), "op %d, length %d", op, n)
				require.Equal(t, ones, simd.OnesCount(got[:n]), "length %d", n)

				// Fold takes in a third operand, over all but the first few words.
				start, sets := min(n, 3), [][]uint64{a, b, right[9:]}
				simd.Combine(op, want[start:n], want[start:], right[9+start:])
				require.Zero(t, simd.Fold(op, got, sets, start, n))
				require.True(t, slices.Equal(want, got), "op %d, length %d", op, n)
				require.Equal(t, simd.OnesCount(want[start:n]), simd.Fold(op, nil, sets, start, n), "op %d, length %d", op, n)
			}
		}
		require.Panics(t, func() { simd.Combine(simd.Or, left[:8], left[:8], right[:7]) })
		require.Panics(t, func() { simd.Fold(simd.Or, nil, [][]uint64{left, right[:7]}, 0, 8) })
		require.Panics(t, func() { simd.CombineCount(simd.Or, left[:8], right[:7]) })
	})
}

func TestAppendPositionsMatchesPlainLoop(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	var inputs [][]uint64
	for _, density := range []float64{0, 0.001, 0.01, 0.05, 0.11, 0.25, 0.5, 0.8, 1} {
		for _, n := range []int{0, 1, 2, 7, 8, 9, 31, 32, 33, 39, 511, 512, 513, 1061} {
			inputs = append(inputs, wordsAtDensity(rng, n, density))
		}
	}
	// Sparse on average, but with a full stretch, or with no byte empty.
	inputs = append(inputs, append(make([]uint64, 480), wordsAtDensity(rng, 32, 1)...), slices.Repeat([]uint64{0x0101010101010101}, 512))
	inputs[len(inputs)-1][0] = 1

	simdtest.EachLevel(t, func(t *testing.T) {
		for _, words := range inputs {
			const base, guard = 1<<32 - 1<<17, 12345
			want := []uint32{guard}
			for i := range 64 * len(words) {
				if words[i/64]>>(i%64)&1 != 0 {
					want = append(want, base+uint32(i))
				}
			}
			require.True(t, slices.Equal(want, simd.AppendPositions([]uint32{guard}, words, base)), "%d words", len(words))

			roomy := slices.Repeat([]uint32{guard}, len(want)+64)
			require.True(t, slices.Equal(want, simd.AppendPositions(roomy[:1], words, base)), "%d words", len(words))
			require.Equal(t, slices.Repeat([]uint32{guard}, 64), roomy[len(want):], "spare capacity is left alone")
		}
	})
}
