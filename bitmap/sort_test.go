package bitmap

import (
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/exp/constraints"

	"example.com/ashlar.git/internal/simd/simdtest"
)

func checkSortUnique[T constraints.Integer](t *testing.T) {
	rng := rand.New(rand.NewPCG(*seed, 1))
	sizes := []int{0, 1, 2, 24, 25, 100, 3000}
	if !testing.Short() {
		sizes = append(sizes, 60000)
	}
	for name, value := range map[string]func(i int) uint64{
		"uniform":    func(int) uint64 { return rng.Uint64() },
		"around 0":   func(int) uint64 { return rng.Uint64N(5000) - 2500 },
		"22 bits":    func(int) uint64 { return rng.Uint64N(1 << 22) },
		"skewed":     func(int) uint64 { return uint64(int64(rng.Uint64()) >> rng.IntN(64)) },
		"few values": func(int) uint64 { return rng.Uint64N(3) << rng.IntN(64) },
		"clusters":   func(int) uint64 { return rng.Uint64N(5)<<61 | rng.Uint64N(4)<<29 | rng.Uint64N(900) },
		"equal":      func(int) uint64 { return 1<<64 - 1 },
		"ascending":  func(i int) uint64 { return uint64(i/2) * 1e9 },
		"descending": func(i int) uint64 { return uint64(-i) * 77 },
	} {
		for _, n := range sizes {
			values := make([]T, n)
			for i := range values {
				values[i] = T(value(i))
			}
			want := slices.Sorted(slices.Values(values))
			requireSame(t, slices.Compact(want), SortUnique(values), "%s, %d values", name, n)
			requireSame(t, want, values, "%s, %d values: in place, and the rest is zero", name, n)
		}
	}
}

func TestSortUnique(t *testing.T) {
	simdtest.EachLevel(t, checkSortUnique[uint32])
	t.Run("int8", checkSortUnique[int8])
	t.Run("uint16", checkSortUnique[uint16])
	t.Run("int32", checkSortUnique[int32])
	t.Run("int64", checkSortUnique[int64])
	t.Run("uint64", checkSortUnique[uint64])
}
