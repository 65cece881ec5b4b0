package ring

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestBufferHoldsExactlyItsCapacity(t *testing.T) {
	for _, capacity := range []int{1, 3, 1000} {
		b := NewBuffer[int](capacity)
		for i := range capacity {
			require.True(t, b.TryPush(i))
		}
		require.False(t, b.TryPush(-1))
		require.Equal(t, capacity, b.Cap())
		equal(t, count(0, capacity), b.AppendTo(nil))
	}
}

func TestBufferAgainstASlice(t *testing.T) {
	for seed := range scaled(120) {
		rng := newRand(seed)
		capacity := 1 + rng.IntN(20)
		b := NewBuffer[int](capacity)
		b.head, b.tail = nearWrap(seed), nearWrap(seed)
		var model []int
		var next counter
		// drop removes and returns the model's oldest n items, or as many as there are.
		drop := func(n int) (dropped []int) {
			n = min(max(n, 0), len(model))
			dropped, model = model[:n], model[n:]
			return dropped
		}
		for range 200 {
			n := rng.IntN(capacity + 3)
			switch rng.IntN(12) {
			case 0, 1:
				v, fits := next.one(), len(model) < capacity
				require.Equal(t, fits, b.TryPush(v))
				if fits {
					model = append(model, v)
				}
			case 2, 3:
				model = append(model, next.one())
				evicted := optional(b.Overwrite(model[len(model)-1]))
				equal(t, drop(len(model)-capacity), evicted)
			case 4, 5:
				equal(t, drop(1), optional(b.TryPop()))
			case 6:
				vs := next.many(n)
				fit := min(n, capacity-len(model))
				require.Equal(t, fit, b.PushMany(vs))
				model = append(model, vs[:fit]...)
			case 7:
				vs := next.many(n)
				if n%3 == 0 {
					vs, _ = b.Slices()
				}
				model = append(model, vs...)
				require.Len(t, drop(len(model)-capacity), b.OverwriteMany(vs))
			case 8:
				dst := make([]int, n)
				equal(t, drop(n), dst[:b.PopMany(dst)])
			case 9:
				require.Len(t, drop(n), b.Discard(n))
			case 10:
				original := b
				b = b.Clone()
				original.Clear()
				checkSequence(t, &original.sequence, nil, rng)
			}
			checkSequence(t, &b.sequence, slices.Clip(model), rng)
		}
	}
}

// optional returns v alone if ok, and otherwise nothing, provided that v is zero.
func optional(v int, ok bool) []int {
	if !ok && v == 0 {
		return nil
	}
	if !ok {
		return []int{v, -1}
	}
	return []int{v}
}
