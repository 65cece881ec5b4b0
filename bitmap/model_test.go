package bitmap

import (
	"encoding/json"
	"flag"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/exp/constraints"

	"example.com/ashlar.git/internal/envelope/envelopetest"
	"example.com/ashlar.git/internal/ordered"
	"example.com/ashlar.git/internal/simd"
	"example.com/ashlar.git/internal/simd/simdtest"
)

var seed = flag.Uint64("seed", 1, "the seed of the model tests")

// set is what Dense and Sparse have in common, but for AddRange and FlipRange.
type set[T constraints.Integer, S any] interface {
	comparable
	envelopetest.Stored
	fmt.Stringer
	Add(T) bool
	Remove(T) bool
	Contains(T) bool
	AddMany([]T)
	ContainsMany([]T, []bool)
	RemoveRange(first, last T)
	CountRange(first, last T) uint64
	Shift(int64)
	Count() uint64
	IsEmpty() bool
	Clear()
	And(...S)
	Or(...S)
	Xor(...S)
	AndNot(...S)
	AndCount(...S) uint64
	OrCount(...S) uint64
	XorCount(...S) uint64
	AndNotCount(...S) uint64
	Union(...S) S
	Intersection(...S) S
	Intersects(S) bool
	IsSubset(S) bool
	Equal(S) bool
	Clone() S
	All() iter.Seq[T]
	From(T) iter.Seq[T]
	Backward() iter.Seq[T]
	AppendTo([]T) []T
	Min() (T, bool)
	Max() (T, bool)
	Next(T) (T, bool)
	Previous(T) (T, bool)
	NextAbsent(T) (T, bool)
}

// A subject is one type under test. The model of a set is a sorted slice.
type subject[T constraints.Integer, S set[T, S]] struct {
	fresh      func() S
	applyRange func(s S, op simd.BitOp, first, last T)
	extra      func(t *testing.T, rng *rand.Rand, s S, model []T) // invariants, and the type's own methods
	anchors    []T                                                // values gather near these
	maxSpread  int                                                // in bits
	keep       func(T) T                                          // maps a value into the range under test
}

func TestDenseMatchesModel(t *testing.T) {
	simdtest.EachLevel(t, subject[uint32, *Dense]{
		fresh: func() *Dense { return new(Dense) },
		applyRange: func(d *Dense, op simd.BitOp, first, last uint32) {
			if op == simd.Or {
				d.AddRange(first, last)
			} else {
				d.FlipRange(first, last)
			}
		},
		extra:     checkDense,
		anchors:   []uint32{0, 0, 64, 2048, 1 << 16, 3 << 16},
		maxSpread: 17,
		keep:      func(x uint32) uint32 { return x % (1 << 19) },
	}.run)
}

func TestSparseMatchesModel(t *testing.T) {
	type userID int64
	simdtest.EachLevel(t, func(t *testing.T) {
		t.Run("uint32", sparseSubject[uint32]().run)
		t.Run("uint64", sparseSubject[uint64]().run)
	})
	t.Run("int8", sparseSubject[int8]().run)
	t.Run("uint8", sparseSubject[uint8]().run)
	t.Run("int16", sparseSubject[int16]().run)
	t.Run("uint16", sparseSubject[uint16]().run)
	t.Run("int32", sparseSubject[int32]().run)
	t.Run("int", sparseSubject[int]().run)
	t.Run("uintptr", sparseSubject[uintptr]().run)
	t.Run("named int64", sparseSubject[userID]().run)
}

func sparseSubject[T constraints.Integer]() subject[T, *Sparse[T]] {
	first, last := keyRange[T]()
	anchors := []T{0, 0, ordered.Value[T](first), ordered.Value[T](last)}
	for _, bit := range []int{16, 31, 32, 33} {
		anchors = append(anchors, T(1)<<bit)
	}
	return subject[T, *Sparse[T]]{
		fresh: func() *Sparse[T] { return new(Sparse[T]) },
		applyRange: func(s *Sparse[T], op simd.BitOp, first, last T) {
			apply := s.FlipRange
			if op == simd.Or {
				apply = s.AddRange
			}
			if err := apply(first, last); err != nil {
				panic(err)
			}
		},
		extra:     checkSparse[T],
		anchors:   anchors,
		maxSpread: 64,
		keep:      func(x T) T { return x },
	}
}

// values returns n values around one anchor, from packed to scattered.
func (c subject[T, S]) values(rng *rand.Rand, n int) []T {
	anchor, spread := c.anchors[rng.IntN(len(c.anchors))], 1+rng.IntN(c.maxSpread)
	if rng.IntN(2) == 0 {
		spread = 1 + rng.IntN(17)
	}
	values := make([]T, n)
	for i := range values {
		values[i] = c.keep(anchor + T(int64(rng.Uint64())>>(64-spread)))
	}
	return values
}

// probe returns a value that is often a member or next to one.
func (c subject[T, S]) probe(rng *rand.Rand, model []T) T {
	if len(model) > 0 && rng.IntN(3) > 0 {
		return c.keep(model[rng.IntN(len(model))] + T(rng.IntN(3)) - 1)
	}
	return c.values(rng, 1)[0]
}

// batchSize is mostly small, and sometimes enough for a bitmap container.
func batchSize(rng *rand.Rand) int {
	return rng.IntN([]int{4, 40, 40, 300, 300, 1500, 12000}[rng.IntN(7)])
}

func (c subject[T, S]) run(t *testing.T) {
	steps := 400
	if testing.Short() {
		steps = 60
	}
	rng := rand.New(rand.NewPCG(*seed, uint64(simd.Current())))
	var none S
	sets := []S{c.fresh(), c.fresh(), c.fresh(), c.fresh(), none}
	models := make([][]T, len(sets))
	for step := range steps {
		i := rng.IntN(len(sets) - 1)
		if rng.IntN(3) == 0 {
			c.logic(t, rng, sets, models, i)
		} else {
			sets[i], models[i] = c.change(t, rng, sets[i], models[i])
		}
		// Checking every set finds memory that two of them share.
		for k, s := range sets {
			requireSame(t, models[k], s.AppendTo(nil), "step %d, set %d", step, k)
		}
		c.query(t, rng, sets[i], models[i])
		c.extra(t, rng, sets[i], models[i])
	}
	c.query(t, rng, none, nil)
}

func (c subject[T, S]) change(t *testing.T, rng *rand.Rand, s S, model []T) (S, []T) {
	switch action := rng.IntN(20); {
	case action < 4:
		values := c.values(rng, batchSize(rng))
		input := slices.Clone(values)
		s.AddMany(input)
		requireSame(t, values, input, "AddMany leaves its input alone")
		return s, modelOp(simd.Or, model, sorted(values))
	case action < 7:
		values, added := c.values(rng, batchSize(rng)), 0
		for _, x := range values {
			if s.Add(x) {
				added++
			}
		}
		after := modelOp(simd.Or, model, sorted(values))
		require.Equal(t, len(after)-len(model), added)
		return s, after
	case action < 9:
		values, removed := make([]T, batchSize(rng)), 0
		for i := range values {
			if values[i] = c.probe(rng, model); s.Remove(values[i]) {
				removed++
			}
		}
		after := modelOp(simd.AndNot, model, sorted(values))
		require.Equal(t, len(model)-len(after), removed)
		return s, after
	case action < 13:
		op, first := []simd.BitOp{simd.Or, simd.Xor}[action%2], c.probe(rng, model)
		last := first + T(batchSize(rng)) - 1
		if first <= last && uint64(last)-uint64(first) > 1<<16 {
			first, last = last, first // it wrapped around
		}
		c.applyRange(s, op, first, last)
		var values []T
		for x := first; first <= last; x++ {
			if values = append(values, x); x == last {
				break
			}
		}
		return s, modelOp(op, model, values)
	case action < 16:
		first, last := c.probe(rng, model), c.probe(rng, model)
		s.RemoveRange(first, last)
		return s, slices.DeleteFunc(slices.Clone(model), func(x T) bool { return first <= x && x <= last })
	case action < 17:
		offset := int64(rng.Uint64()) >> (63 - rng.IntN(c.maxSpread)) >> 6 << (6 * rng.IntN(2))
		s.Shift(offset)
		return s, modelShift(model, offset)
	case action < 18:
		loaded := c.fresh()
		loaded.Add(7)
		require.NoError(t, loaded.UnmarshalBinary(envelopetest.Marshal(t, s)))
		return loaded, model
	case action < 19 && len(model) < 5000:
		text, err := json.Marshal(s)
		require.NoError(t, err)
		s.Add(7)
		require.NoError(t, json.Unmarshal(text, s))
		return s, model
	}
	s.Clear()
	return s, nil
}

func (c subject[T, S]) logic(t *testing.T, rng *rand.Rand, sets []S, models [][]T, i int) {
	s, op := sets[i], []simd.BitOp{simd.And, simd.Or, simd.Or, simd.Xor, simd.AndNot}[rng.IntN(5)]
	var others []S
	want := [...][]T{models[i], models[i], models[i], models[i]}
	for range []int{0, 1, 1, 1, 2, 3, 5}[rng.IntN(7)] {
		k := rng.IntN(len(sets))
		others = append(others, sets[k])
		for op := range want {
			want[op] = modelOp(simd.BitOp(op), want[op], models[k])
		}
		common := len(modelOp(simd.And, models[i], models[k]))
		require.Equal(t, common > 0, s.Intersects(sets[k]))
		require.Equal(t, common == len(models[i]), s.IsSubset(sets[k]))
		require.Equal(t, slices.Equal(models[i], models[k]), s.Equal(sets[k]))
	}
	for op, count := range []func(...S) uint64{s.AndCount, s.OrCount, s.XorCount, s.AndNotCount} {
		require.Equal(t, uint64(len(want[op])), count(others...), "op %d", op)
	}
	union, intersection := s.Union(others...), s.Intersection(others...)
	requireSame(t, want[simd.Or], union.AppendTo(nil), "Union")
	requireSame(t, want[simd.And], intersection.AppendTo(nil), "Intersection")
	require.True(t, s.IsSubset(union) && intersection.IsSubset(s))

	switch models[i] = want[op]; {
	case op == simd.Or && rng.IntN(3) == 0:
		sets[i] = union
	case op == simd.And && rng.IntN(3) == 0:
		sets[i] = intersection
	default:
		[]func(...S){s.And, s.Or, s.Xor, s.AndNot}[op](others...)
	}
}

func (c subject[T, S]) query(t *testing.T, rng *rand.Rand, s S, model []T) {
	at := func(i int) string {
		if i < 0 || i >= len(model) {
			return "0 false"
		}
		return fmt.Sprint(model[i], true)
	}
	require.Equal(t, uint64(len(model)), s.Count())
	require.Equal(t, len(model) == 0, s.IsEmpty())
	require.Equal(t, at(0), fmt.Sprint(s.Min()))
	require.Equal(t, at(len(model)-1), fmt.Sprint(s.Max()))

	rebuilt := c.fresh()
	rebuilt.AddMany(model)
	require.True(t, s.Equal(rebuilt) && rebuilt.Equal(s.Clone()))
	requireSame(t, model, slices.Collect(s.All()), "All")
	backward := slices.Collect(s.Backward())
	slices.Reverse(backward)
	requireSame(t, model, backward, "Backward")

	probes, found := make([]T, 8), make([]bool, 8)
	for k := range probes {
		probes[k] = c.probe(rng, model)
	}
	s.ContainsMany(probes, found)
	for k, x := range probes {
		i, member := slices.BinarySearch(model, x)
		require.True(t, member == s.Contains(x) && member == found[k], "Contains(%d)", x)
		require.Equal(t, at(i), fmt.Sprint(s.Next(x)), "Next(%d)", x)
		require.Equal(t, at(countThrough(model, x)-1), fmt.Sprint(s.Previous(x)), "Previous(%d)", x)
		require.Equal(t, fmt.Sprint(modelNextAbsent(model[i:], x)), fmt.Sprint(s.NextAbsent(x)), "NextAbsent(%d)", x)
		last := probes[(k+1)%len(probes)]
		require.Equal(t, uint64(max(countThrough(model, last)-i, 0)), s.CountRange(x, last), "CountRange(%d, %d)", x, last)
		if k == 0 {
			requireSame(t, model[i:], slices.Collect(s.From(x)), "From(%d)", x)
		}
	}
}
