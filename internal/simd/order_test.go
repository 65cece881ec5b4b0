package simd_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/internal/simd"
	"example.com/ashlar.git/internal/simd/simdtest"
)

// shuffledOrder returns an order of n slots and the same sequence as a slice.
func shuffledOrder(rng *rand.Rand, n int) (o simd.Order, slots []int) {
	for i := range simd.OrderSlots {
		position := rng.IntN(i + 1)
		slots = slices.Insert(slots, position, o.Insert(position))
	}
	for o.Len > n {
		count := 1 + rng.IntN(min(3, o.Len-n))
		position := rng.IntN(o.Len - count + 1)
		o.Remove(position, count)
		slots = slices.Delete(slots, position, position+count)
	}
	return o, slots
}

func TestOrderSearch(t *testing.T) {
	edges := []uint64{0, 1, 1<<32 - 1, 1 << 32, 1<<63 - 1, 1 << 63, 1<<64 - 2, 1<<64 - 1}
	simdtest.EachLevel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 1))
		for n := range simd.OrderSlots + 1 {
			o, slots := shuffledOrder(rng, n)
			var keys, ties simd.Column
			pairs := make([][2]uint64, simd.OrderSlots)
			for i := range pairs {
				pairs[i] = [2]uint64{edges[rng.IntN(len(edges))], edges[rng.IntN(len(edges))]}
				keys[i], ties[i] = pairs[i][1], pairs[i][0] // what free slots hold must not count
			}
			pairs = pairs[:n]
			slices.SortFunc(pairs, func(a, b [2]uint64) int { return slices.Compare(a[:], b[:]) })
			for position, slot := range slots {
				require.Equal(t, position, o.Position(slot))
				keys[slot], ties[slot] = pairs[position][0], pairs[position][1]
			}
			for i := range len(edges) * len(edges) {
				key, tie := edges[i/len(edges)], edges[i%len(edges)]
				var got, want [4]int
				for _, pair := range pairs {
					byKey := cmp.Compare(pair[0], key)
					byBoth := cmp.Or(byKey, cmp.Compare(pair[1], tie))
					for j, counts := range []bool{byKey < 0, byKey <= 0, byBoth < 0, byBoth <= 0} {
						if counts {
							want[j]++
						}
					}
				}
				got[0], got[1] = o.Search(&keys, nil, key, tie)
				got[2], got[3] = o.Search(&keys, &ties, key, tie)
				require.Equal(t, want, got)
			}
		}
	})
}

func TestOrderAddAfter(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(2, 2))
		for n := range simd.OrderSlots + 1 {
			o, slots := shuffledOrder(rng, n)
			for after := range slots {
				var values simd.Column
				var got, want []uint64
				for position, slot := range slots {
					values[slot] = uint64(position) << 58
					want = append(want, values[slot]-uint64(min(max(position-after, 0), 1)))
				}
				o.AddAfter(&values, slots[after], 1<<64-1)
				for _, slot := range slots {
					got = append(got, values[slot])
				}
				require.Equal(t, want, got)
			}
		}
	})
}
