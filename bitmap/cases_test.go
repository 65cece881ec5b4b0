package bitmap

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/exp/constraints"
)

func TestCases(t *testing.T) {
	t.Run("Dense", func(t *testing.T) { checkCases(t, DenseOf) })
	t.Run("Sparse[uint32]", func(t *testing.T) { checkCases(t, SparseOf[uint32]) })
	t.Run("Sparse[int64]", func(t *testing.T) { checkCases(t, SparseOf[int64]) })
}

// checkCases has the mistakes that are easy to make in a bitmap.
func checkCases[T uint32 | int64, S set[T, S]](t *testing.T, of func(...T) S) {
	var none S
	for _, c := range []struct {
		start  []T
		change func(S)
		want   string
	}{
		{[]T{1}, func(s S) { s.Or(of(200), of(2)) }, "{1,2,200}"},
		{[]T{1}, func(s S) { s.Or(none) }, "{1}"},
		{[]T{1}, func(s S) { s.And(none) }, "{}"},
		{[]T{1}, func(s S) { s.And(); s.Or(); s.Xor(); s.AndNot() }, "{1}"},
		{[]T{1, 100}, func(s S) { s.AndNot(of(100), of(1)) }, "{}"},
		{[]T{1, 100}, func(s S) { s.Xor(s) }, "{}"},
		{[]T{1, 100}, func(s S) { s.And(s) }, "{1,100}"},
		{[]T{1, 100}, func(s S) { s.Or(s) }, "{1,100}"},
		{[]T{1, 100}, func(s S) { s.Xor(of(1, 2), s) }, "{1,2}"},
		{[]T{1, 100}, func(s S) { s.Xor(s, of(1, 2), s) }, "{2,100}"},
		{[]T{1, 100}, func(s S) { s.AndNot(of(1), s) }, "{}"},
		{[]T{1, 500}, func(s S) { s.Clear(); s.Add(600) }, "{600}"},
		{[]T{1, 500}, func(s S) { s.And(of(1)); s.Add(600) }, "{1,600}"},
		{[]T{1, 500}, func(s S) { s.RemoveRange(2, math.MaxUint32); s.Add(600) }, "{1,600}"},
		{[]T{500}, func(s S) { s.Shift(-400); s.Add(600) }, "{100,600}"},
		{[]T{560}, func(s S) { s.Shift(16) }, "{576}"},
		{[]T{65539, 65540}, func(s S) { s.Shift(-3) }, "{65536,65537}"},
		{[]T{5}, func(s S) { s.RemoveRange(6, 4) }, "{5}"},
	} {
		s := of(c.start...)
		c.change(s)
		require.Equal(t, c.want, s.String())
	}
	require.Equal(t, uint64(1), of(63).CountRange(0, 63))
	require.PanicsWithValue(t, "bitmap: an output of length 1 is too short for 2 values", func() {
		of().ContainsMany([]T{1, 2}, make([]bool, 1, 2))
	})
	require.Regexp(t, `^\{0,1,2,.*,998,999,\.\.\.\}$`, of(stepped[T](0, 1001, 1)...).String())
	require.Regexp(t, `,999\}$`, of(stepped[T](0, 1000, 1)...).String())

	s := of(stepped[T](0, 3000, 3)...)
	require.Zero(t, testing.AllocsPerRun(100, func() {
		s.Remove(300)
		s.Add(300)
		s.Contains(301)
		s.Next(301)
	}))
}

func TestXorSharesNothingWithItsOperand(t *testing.T) {
	for _, n := range []uint64{1, 100, 10000} {
		a, b := SparseOf[uint64](1<<40), SparseOf(stepped(1, 2*n, 2)...)
		a.Xor(b)
		a.Add(2)
		requireSame(t, stepped(1, 2*n, 2), b.AppendTo(nil))
	}
}

func TestDenseAtTheLargestValue(t *testing.T) {
	if testing.Short() {
		t.Skip("takes 512 MiB")
	}
	const top = math.MaxUint32
	var d Dense
	d.AddRange(top-2, top)
	require.Equal(t, uint64(512<<20), d.SizeBytes())
	require.Equal(t, uint64(2), d.CountRange(top-1, top))
	require.Equal(t, "0 false", fmt.Sprint(d.NextAbsent(top-1)))
	require.Equal(t, []uint32{top}, slices.Collect(d.From(top)))
	d.FlipRange(top-3, top-1)
	require.Equal(t, []uint32{top - 3, top}, d.AppendTo(nil))
	d.Shift(2)
	require.Equal(t, fmt.Sprint(uint32(top-1), true), fmt.Sprint(d.Max()))
	d.RemoveRange(0, top)
	require.True(t, d.IsEmpty())

	for _, offset := range []int64{math.MinInt64, -1 << 32, 1 << 32, math.MaxInt64, top} {
		small := DenseOf(1, 70)
		small.Shift(offset)
		require.True(t, small.IsEmpty())
	}
}

func checkEnds[T constraints.Integer](t *testing.T, smallest, largest T) {
	var s Sparse[T]
	require.NoError(t, s.AddRange(largest-99, largest))
	require.NoError(t, s.FlipRange(smallest, smallest+1))
	require.NoError(t, s.AddRange(largest, smallest))
	require.Equal(t, uint64(102), s.CountRange(smallest, largest))
	require.Equal(t, uint64(101), s.Rank(largest))
	require.Equal(t, "0 false", fmt.Sprint(s.NextAbsent(largest-50)))
	require.Equal(t, []T{largest}, slices.Collect(s.From(largest)))
	s.Shift(1)
	s.Shift(-2)
	require.Equal(t, fmt.Sprint(smallest, true), fmt.Sprint(s.Min()))
	require.Equal(t, fmt.Sprint(largest-2, true), fmt.Sprint(s.Max()))
	require.Equal(t, uint64(100), s.Count())
	s.RemoveRange(smallest, largest)
	require.True(t, s.IsEmpty())
}

func TestSparseAtTheEndsOfEachType(t *testing.T) {
	checkEnds[int8](t, math.MinInt8, math.MaxInt8)
	checkEnds[uint8](t, 0, math.MaxUint8)
	checkEnds[int16](t, math.MinInt16, math.MaxInt16)
	checkEnds[uint16](t, 0, math.MaxUint16)
	checkEnds[int32](t, math.MinInt32, math.MaxInt32)
	checkEnds[uint32](t, 0, math.MaxUint32)
	checkEnds[int64](t, math.MinInt64, math.MaxInt64)
	checkEnds[uint64](t, 0, math.MaxUint64)
	checkEnds(t, math.MinInt, math.MaxInt)

	s := SparseOf[int64](-1, 0, math.MaxInt64)
	s.Shift(math.MinInt64)
	require.Equal(t, []int64{math.MinInt64, -1}, s.AppendTo(nil))
}

func TestSparseRangeLimit(t *testing.T) {
	s := SparseOf[int64](-7)
	require.ErrorIs(t, s.AddRange(-5, 1<<32-5), ErrRangeTooLarge)
	require.ErrorIs(t, s.FlipRange(math.MinInt64, math.MaxInt64), ErrRangeTooLarge)
	require.Equal(t, "{-7}", s.String())
	require.NoError(t, s.AddRange(-5, 1<<32-6))
	require.NoError(t, s.AddRange(0, 1<<32-1))
	require.Equal(t, uint64(1<<32+6), s.Count())
	require.Equal(t, "4294967295 true", fmt.Sprint(s.Select(1<<32+5)))
	require.Equal(t, "4294967296 true", fmt.Sprint(s.NextAbsent(-5)))
}

func TestDenseLogicWithManyOperandsOfUnequalLength(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var others []*Dense
	want := map[uint32]bool{}
	for range 100 {
		x := rng.Uint32N(1 << rng.IntN(21))
		others, want[x] = append(others, DenseOf(x)), true
	}
	var d Dense
	require.Equal(t, uint64(len(want)), d.OrCount(others...))
	d.Or(others...)
	require.Equal(t, uint64(len(want)), d.Count())
	require.Zero(t, d.AndNotCount(others...))
}

func TestLongBatches(t *testing.T) {
	t.Run("Dense", func(t *testing.T) { checkLongBatches(t, DenseOf, 1<<20) })
	t.Run("Dense beyond the cache", func(t *testing.T) { checkLongBatches(t, DenseOf, 1<<27) })
	t.Run("Sparse", func(t *testing.T) { checkLongBatches(t, SparseOf[int64], 1<<60) })
}

func checkLongBatches[T uint32 | int64, S set[T, S]](t *testing.T, of func(...T) S, below T) {
	rng, values := rand.New(rand.NewPCG(1, 1)), stepped[T](0, 10_001, 1)
	for i := 500; i < len(values); i++ { // the first stay crowded
		values[i] = T(rng.Int64N(int64(below)))
	}
	rng.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
	s := of(values[:5000]...)
	members := sorted(values[:5000])
	requireSame(t, members, s.AppendTo(nil))

	got, want := make([]bool, len(values)), make([]bool, len(values))
	s.ContainsMany(values, got)
	for i, x := range values {
		_, want[i] = slices.BinarySearch(members, x)
	}
	requireSame(t, want, got)
}

func TestSparseAroundTheLargestArrayContainer(t *testing.T) {
	for n := uint32(maxArrayKeys - 1); n <= maxArrayKeys+1; n++ {
		values := stepped(0, 3*n, 3)
		s := SparseOf(values...)
		requireSame(t, values, s.AppendTo(nil))
		exerciseSparse(t, s)
	}
}
