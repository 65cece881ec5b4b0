package bitmap

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/internal/envelope"
	"example.com/ashlar.git/internal/envelope/envelopetest"
)

func newDense() *Dense          { return new(Dense) }
func newSparse() *Sparse[int64] { return new(Sparse[int64]) }

func TestLoaderContract(t *testing.T) {
	envelopetest.Check(t, DenseOf(0, 63, 64, 9000), newDense)
	envelopetest.Check(t, newDense(), newDense)
	envelopetest.Check(t, mixed[int64](false), newSparse)
	envelopetest.Check(t, newSparse(), newSparse)
}

func TestGoldenFiles(t *testing.T) {
	dense, sparse := DenseOf(0, 63, 64, 1000), mixed[int64](true)
	loadedDense, loadedSparse := newDense(), newSparse()
	require.NoError(t, loadedDense.UnmarshalBinary(envelopetest.Golden(t, "dense-v1.bin", dense)))
	require.NoError(t, loadedSparse.UnmarshalBinary(envelopetest.Golden(t, "sparse-v1.bin", sparse)))
	require.True(t, dense.Equal(loadedDense) && sparse.Equal(loadedSparse))
}

func TestSparseLoadsAnyTypeWhoseValuesFit(t *testing.T) {
	var wide Sparse[int64]
	require.NoError(t, wide.UnmarshalBinary(envelopetest.Marshal(t, SparseOf[uint8](0, 200))))
	require.Equal(t, "{0,200}", wide.String())

	narrow := SparseOf[uint16](9)
	require.NoError(t, narrow.UnmarshalBinary(envelopetest.Marshal(t, SparseOf[int64](1, 65535))))
	narrow.Add(2)
	for _, other := range []envelopetest.Stored{SparseOf(-1, 5), SparseOf(5, 65536), SparseOf[uint64](1 << 63)} {
		require.ErrorIs(t, narrow.UnmarshalBinary(envelopetest.Marshal(t, other)), ErrOutOfRange)
	}
	require.Equal(t, "{1,2,65535}", narrow.String())
	require.ErrorIs(t, wide.UnmarshalBinary(envelopetest.Marshal(t, SparseOf[uint64](1<<63))), ErrOutOfRange)
}

func TestLoadersCheckStructure(t *testing.T) {
	sealed := func(sample envelopetest.Stored, payload ...[]byte) []byte {
		header := envelopetest.Marshal(t, sample)[:envelope.HeaderSize]
		return envelopetest.Reseal(slices.Concat(header, slices.Concat(payload...), make([]byte, envelope.ChecksumSize)))
	}
	word := func(x uint64) []byte { return le.AppendUint64(nil, x) }
	segment := func(high uint32, keys ...uint64) []byte { return appendPortable(le.AppendUint32(nil, high), keys) }

	require.ErrorContains(t, newDense().UnmarshalBinary(sealed(newDense(), word(1), word(0))), "the last of 2 words is zero")
	require.ErrorIs(t, newDense().UnmarshalBinary(sealed(newDense(), word(1), []byte{1})), ErrCorrupt)
	for cause, payload := range map[string][][]byte{
		"signedness is 2":           {{2, 0}},
		"claims 5 items":            {{0, 5}, word(1)},
		"values are out of order":   {{0, 2}, word(1), word(1)},
		"segment 3 is out of order": {{0, 0}, segment(3, 1), segment(3, 2)},
		"segment 3 is empty":        {{0, 0}, segment(3)},
		"also has scattered values": {{0, 1}, word(3<<32 + 9), segment(3, 1)},
		"truncated":                 {{0, 0}, {1}},
	} {
		err := newSparse().UnmarshalBinary(sealed(newSparse(), payload...))
		require.ErrorIs(t, err, ErrCorrupt)
		require.ErrorContains(t, err, cause)
	}
}

func FuzzDense(f *testing.F) {
	envelopetest.Fuzz(f, newDense, func(t *testing.T, d *Dense) {
		require.True(t, DenseOf(d.AppendTo(nil)...).Equal(d))
	}, DenseOf(1, 700), newDense())
}

func FuzzSparse(f *testing.F) {
	envelopetest.Fuzz(f, newSparse, exerciseSparse[int64], mixed[int64](false), SparseOf[int64](-1, 1), newSparse())
}

func TestConversions(t *testing.T) {
	dense := DenseOf(3, 200)
	_, err := SparseFromDense[int8](dense)
	require.EqualError(t, err, "bitmap: value out of range: int8 cannot hold 200")
	wide, err := SparseFromDense[int64](dense)
	require.NoError(t, err)
	wide.Add(9)
	back, err := wide.ToDense()
	require.NoError(t, err)
	require.Equal(t, "{3,9,200} {3,200}", back.String()+" "+dense.String())

	for _, x := range []int64{-1, 1 << 32} {
		_, err = SparseOf(5, x).ToDense()
		require.ErrorIs(t, err, ErrOutOfRange)
		_, err = SparseOf(5, x).ToRoaring()
		require.ErrorIs(t, err, ErrOutOfRange)
	}
	b, err := SparseOf[int32](-1, 5).ToRoaring()
	require.NoError(t, err)
	require.Equal(t, []uint32{5, math.MaxUint32}, b.ToArray())
	narrow, err := SparseFromRoaring[int16](b)
	require.NoError(t, err)
	wide, err = SparseFromRoaring[int64](b)
	require.NoError(t, err)
	require.Equal(t, "{-1,5} {5,4294967295}", narrow.String()+" "+wide.String())

	wide, err = SparseFromRoaring[int64](nil)
	require.NoError(t, err)
	require.True(t, wide.IsEmpty() && FromRoaring(nil).IsEmpty() && (*Dense)(nil).ToRoaring().IsEmpty())
}

func TestConversionsCopy(t *testing.T) {
	data := writeRoaring(t, SparseOf[uint32](1, 2, 3))
	source := roaring.New()
	_, err := source.FromBuffer(data)
	require.NoError(t, err)
	source.SetCopyOnWrite(true)
	s, err := SparseFromRoaring[uint32](source)
	require.NoError(t, err)
	copy(data, bytes.Repeat([]byte{9}, len(data)))
	out, err := s.ToRoaring()
	require.NoError(t, err)
	out.Remove(2)
	require.Equal(t, "{1,2,3}", s.String())
	checkKeySet(t, s.view())

	words := []uint64{1, 1 << 63, 0}
	d := FromWords(words)
	words[0] = 0
	require.Equal(t, []uint32{0, 127}, d.AppendTo(nil))
	require.Equal(t, []uint64{1, 1 << 63}, d.Words())
}
