package ordered

import (
	"cmp"
	"math"
	"testing"

	"github.com/stretchr/testify/require"
)

func checkOrder[T Number](t *testing.T, values ...T) {
	t.Helper()
	for _, a := range values {
		require.Equal(t, a, Value[T](Key(a)))
		for _, b := range values {
			require.Equal(t, cmp.Compare(a, b), cmp.Compare(Key(a), Key(b)), "%v and %v", a, b)
		}
	}
}

func TestKeysKeepOrder(t *testing.T) {
	checkOrder[int8](t, math.MinInt8, -1, 0, 1, math.MaxInt8)
	checkOrder[int64](t, math.MinInt64, -1, 0, 1<<53, 1<<53+1, math.MaxInt64)
	checkOrder[uint64](t, 0, 1, 1<<63-1, 1<<63, math.MaxUint64)
	checkOrder[float32](t, -math.MaxFloat32, -1.5, 0, math.SmallestNonzeroFloat32, 2)
	checkOrder(t, math.Inf(-1), -3, -2, -math.SmallestNonzeroFloat64, math.Copysign(0, -1), 0, 0.5, math.Inf(1))
}
