package bitmap

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/internal/simd"
)

// treeHeight also checks the width of every node, which bounds the cost of a change.
func treeHeight(t *testing.T, tree *segmentTree) (height int) {
	require.LessOrEqual(t, len(tree.leaf)+len(tree.branches), maxTreeWidth)
	require.True(t, tree.branches == nil || tree.leaf == nil && len(tree.branches) > 1)
	for i := range tree.branches {
		require.False(t, tree.branches[i].isEmpty())
		height = max(height, treeHeight(t, &tree.branches[i].segmentTree))
	}
	return height + 1
}

func TestManySegmentsInRandomOrder(t *testing.T) {
	const n = maxTreeWidth * maxTreeWidth
	rng := rand.New(rand.NewPCG(*seed, 0))
	var s Sparse[uint64]
	for _, i := range rng.Perm(n) {
		require.NoError(t, s.AddRange(uint64(i)<<40, uint64(i)<<40+99))
	}
	require.Equal(t, 3, treeHeight(t, &s.keys.segments))
	for left, i := range rng.Perm(n) {
		if left = n - left; left%(n/2) == 10 {
			treeHeight(t, &s.keys.segments)
			checkKeySet(t, &s.keys)
			require.Equal(t, uint64(100*left), s.Count())
		}
		s.RemoveRange(uint64(i)<<40, uint64(i+1)<<40-1)
	}
	require.Zero(t, s.keys.segments)
}

func TestManySegmentsMatchModel(t *testing.T) {
	rng := rand.New(rand.NewPCG(*seed, 0))
	// Half of the segments are crowded, and so are the type's first and last.
	build := func() (*Sparse[int64], []int64) {
		values := slices.Concat(stepped[int64](math.MinInt64, math.MinInt64+70, 1), stepped[int64](math.MaxInt64-70, math.MaxInt64, 1))
		for range 6 * maxTreeWidth {
			first := (rng.Int64N(1000)-500)<<32 + rng.Int64N(50)
			values = append(values, stepped(first, first+1+70*rng.Int64N(2), 1)...)
		}
		return SparseOf(values...), sorted(values)
	}
	subject := sparseSubject[int64]()
	for op, apply := range map[simd.BitOp]func(*Sparse[int64], ...*Sparse[int64]){
		simd.And: (*Sparse[int64]).And, simd.Or: (*Sparse[int64]).Or, simd.Xor: (*Sparse[int64]).Xor, simd.AndNot: (*Sparse[int64]).AndNot,
	} {
		rng = rand.New(rand.NewPCG(*seed, uint64(op)))
		s, model := build()
		other, otherModel := build()
		require.Equal(t, 2, treeHeight(t, &s.keys.segments))
		common := modelOp(simd.And, model, otherModel)
		require.Equal(t, uint64(len(common)), s.AndCount(other))
		requireSame(t, common, s.Intersection(other).AppendTo(nil))
		requireSame(t, modelOp(simd.Or, model, otherModel), s.Union(other, other).AppendTo(nil))

		apply(s, other)
		s.Shift(-30)
		model = modelShift(modelOp(op, model, otherModel), -30)
		requireSame(t, model, s.AppendTo(nil))
		subject.query(t, rng, s, model)
		checkSparse(t, rng, s, model)
		require.True(t, s.Clone().Equal(SparseOf(model...)))

		var loaded Sparse[int64]
		mustReadRoaring(t, &loaded, writeRoaring(t, s))
		require.True(t, loaded.Equal(s))

		s.RemoveRange(math.MinInt64, -1)
		data, err := s.MarshalBinary()
		require.NoError(t, err)
		var unsigned Sparse[uint64]
		require.NoError(t, unsigned.UnmarshalBinary(data))
		require.Equal(t, s.Count(), unsigned.CountRange(0, math.MaxInt64))
		treeHeight(t, &s.keys.segments)
	}
}
