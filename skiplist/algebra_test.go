package skiplist_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/skiplist"
)

type intSet = skiplist.SortedSet[int, int]

func TestAlgebraAgainstModel(t *testing.T) {
	rng := newRand()
	for round := range scaled(240) {
		cfg, how := configs[round%4], skiplist.Combine[int]{Aggregate: skiplist.Aggregate(round % 3)}
		var sets []*intSet
		var arrivals []int
		weighted := map[int][]int{}
		for i := range 1 + rng.IntN(4) {
			z := skiplist.New[int, int](configs[(round+i)%4])
			for range rng.IntN(1 << rng.IntN(10)) {
				mustAdd(t, z, rng.IntN(300), rng.IntN(7)-3)
			}
			sets, how.Weights = append(sets, z), append(how.Weights, rng.IntN(5)-2)
			for member, score := range z.All() {
				if weighted[member] = append(weighted[member], score*how.Weights[i]); len(weighted[member]) == 1 {
					arrivals = append(arrivals, member)
				}
			}
		}
		union, common, rest := skiplist.New[int, int](cfg), skiplist.New[int, int](cfg), skiplist.New[int, int](cfg)
		for _, member := range arrivals {
			scores, sum := weighted[member], 0
			for _, score := range scores {
				sum += score
			}
			score := []int{sum, slices.Min(scores), slices.Max(scores)}[how.Aggregate]
			mustAdd(t, union, member, score)
			if len(scores) == len(sets) {
				mustAdd(t, common, member, score)
			}
			if own, ok := sets[0].Score(member); ok && len(scores) == 1 {
				mustAdd(t, rest, member, own)
			}
		}

		got, err := skiplist.Union(how, sets...)
		require.NoError(t, err)
		requireSame(t, entriesOf(union), entriesOf(got))
		got, err = skiplist.Intersection(how, sets...)
		require.NoError(t, err)
		requireSame(t, entriesOf(common), entriesOf(got))
		requireSame(t, entriesOf(rest), entriesOf(skiplist.Difference(sets[0], sets[1:]...)))
		require.Equal(t, common.Len(), skiplist.IntersectionLen(0, sets...))
		require.Equal(t, min(common.Len(), 3), skiplist.IntersectionLen(3, sets...))
	}
}

// combined returns the score that one member gets from these, in both operations and
// in every rotation and reflection of the operands.
func combined[S skiplist.Score](t *testing.T, aggregate skiplist.Aggregate, weights []S, scores ...S) (score S, err error) {
	var results []S
	for turn := range 2 * len(scores) {
		how, sets := skiplist.Combine[S]{Aggregate: aggregate}, []*skiplist.SortedSet[string, S]{}
		for i := range scores {
			if i = (i + turn) % len(scores); turn >= len(scores) {
				i = len(scores) - 1 - i
			}
			sets = append(sets, setOf(t, skiplist.Config{}, "a", scores[i]))
			if weights != nil {
				how.Weights = append(how.Weights, weights[i])
			}
		}
		union, unionErr := skiplist.Union(how, sets...)
		common, commonErr := skiplist.Intersection(how, sets...)
		require.Equal(t, unionErr, commonErr)
		if err = unionErr; err == nil {
			results = append(results, entriesOf(union)[0].Score, entriesOf(common)[0].Score)
		}
	}
	if len(results) > 0 {
		score = results[0]
		require.Equal(t, slices.Repeat(results[:1], 4*len(scores)), results)
	}
	return score, err
}

func TestOperandOrderDoesNotMatter(t *testing.T) {
	for _, c := range []struct {
		aggregate       skiplist.Aggregate
		weights, scores []float64
		want            float64
	}{
		{skiplist.Sum, []float64{1, 0}, []float64{5, inf}, 5},
		{skiplist.Min, []float64{1, 0}, []float64{5, inf}, 0},
		{skiplist.Max, []float64{inf}, []float64{0}, 0},
		{skiplist.Sum, nil, []float64{inf, -inf, 5}, 0},
		{skiplist.Sum, nil, []float64{-inf, 1e308, 1e308}, -inf},
		{skiplist.Sum, nil, []float64{inf, -1e308, -1e308}, inf},
		{skiplist.Sum, nil, []float64{1 << 53, 1, 1}, 1<<53 + 2},
	} {
		got, err := combined(t, c.aggregate, c.weights, c.scores...)
		require.NoError(t, err)
		require.Equal(t, c.want, got, "%+v", c)
	}
}

func TestIntegerAlgebraIsExactOrFails(t *testing.T) {
	edges := []int8{math.MinInt8, -64, -2, -1, 0, 1, 2, 16, 100, math.MaxInt8}
	check := func(want int, got int8, err error) {
		if want != int(int8(want)) {
			require.ErrorIs(t, err, skiplist.ErrOverflow)
			return
		}
		require.NoError(t, err)
		require.Equal(t, int8(want), got)
	}
	for _, a := range edges {
		for _, b := range edges {
			got, err := combined(t, skiplist.Sum, []int8{a}, b)
			check(int(a)*int(b), got, err)
			got, err = combined(t, skiplist.Sum, nil, a, b, 100) // the total may fit where a part does not
			check(int(a)+int(b)+100, got, err)
		}
	}
	_, err := combined[uint8](t, skiplist.Sum, nil, 200, 56)
	require.ErrorIs(t, err, skiplist.ErrOverflow)
}

func TestAlgebraArguments(t *testing.T) {
	z := setOf(t, skiplist.Config{Descending: true}, "a b", 1.0, 2)
	for want, how := range map[string]skiplist.Combine[float64]{
		"2 weights for 1 sets": {Weights: []float64{1, 2}},
		"Weights[0] is NaN":    {Weights: []float64{nan}},
		"Aggregate is 3":       {Aggregate: 3},
	} {
		_, err := skiplist.Union(how, z)
		require.ErrorContains(t, err, want)
		_, err = skiplist.Intersection(how, z)
		require.ErrorContains(t, err, want)
	}

	union, err := skiplist.Union(skiplist.Combine[float64]{}, nil, z)
	require.NoError(t, err)
	require.Equal(t, "b a", words(union.All()), "nil is an empty set")
	require.Equal(t, "b a", words(skiplist.Difference(z, nil).All()))
	require.Zero(t, skiplist.Difference(nil, z).Len()+skiplist.IntersectionLen(0, z, nil)+skiplist.IntersectionLen[string, int](0))
}

// An accumulator that starts as a zero value has no order to give to struct members.
func TestUnionTakesNoOrderFromASetWithoutOne(t *testing.T) {
	type id struct{ n int }
	scores := skiplist.NewFunc[id, int](func(a, b id) int { return a.n - b.n }, skiplist.Config{Descending: true})
	for n := range 100 {
		_, err := scores.Add(id{n}, n%7)
		require.NoError(t, err)
	}
	union, err := skiplist.Union(skiplist.Combine[int]{}, new(skiplist.SortedSet[id, int]), scores)
	require.NoError(t, err)
	require.Equal(t, slices.Collect(scores.Range().Entries()), slices.Collect(union.Range().Entries()))
}
