package bitmap

import (
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"runtime"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/stretchr/testify/require"
	"golang.org/x/exp/constraints"

	"example.com/ashlar.git/internal/dataset"
)

func writeRoaring[T constraints.Integer](t testing.TB, s *Sparse[T]) []byte {
	var out bytes.Buffer
	n, err := s.WriteRoaring(&out)
	require.NoError(t, err)
	require.Equal(t, int64(out.Len()), n)
	return out.Bytes()
}

func mustReadRoaring[T constraints.Integer](t testing.TB, s *Sparse[T], data []byte) *Sparse[T] {
	in := bytes.NewReader(append(slices.Clip(data), "after"...))
	n, err := s.ReadRoaring(iotest.HalfReader(in))
	require.NoError(t, err)
	require.Equal(t, int64(len(data)), n)
	require.Equal(t, len("after"), in.Len(), "it reads only its own bytes")
	return s
}

// readWithRoaring decodes data with the roaring library alone.
func readWithRoaring[T constraints.Integer](t testing.TB, data []byte) (values []T) {
	if usesRoaring64[T]() {
		b := roaring64.New()
		require.NoError(t, b.UnmarshalBinary(data))
		require.NoError(t, b.Validate())
		for x := range roaring64.Values(b) {
			values = append(values, T(x))
		}
	} else {
		b := roaring.New()
		require.NoError(t, b.UnmarshalBinary(data))
		require.NoError(t, b.Validate())
		for x := range roaring.Values(b) {
			values = append(values, T(x))
		}
	}
	slices.Sort(values)
	return values
}

// stepped returns first, first+step and so on, below end.
func stepped[T constraints.Integer](first, end, step T) (values []T) {
	for x := first; x < end; x += step {
		values = append(values, x)
	}
	return values
}

func checkSpecFile[T constraints.Integer](t *testing.T, name string, count int, parts ...[]T) {
	data, err := os.ReadFile(dataset.Path(t, "bitmap/RoaringFormatSpec/"+name))
	require.NoError(t, err)
	want, s := slices.Concat(parts...), mustReadRoaring(t, SparseOf[T](1), data)
	require.Len(t, want, count)
	requireSame(t, want, s.AppendTo(nil))
	requireSame(t, want, readWithRoaring[T](t, writeRoaring(t, s)))
}

func TestRoaringFormatSpecFiles(t *testing.T) {
	for _, name := range []string{"testdata/bitmapwithruns.bin", "testdata/bitmapwithoutruns.bin"} {
		checkSpecFile(t, name, 200100,
			stepped[uint32](0, 100000, 1000), stepped[uint32](300000, 600000, 3), stepped[uint32](700000, 800000, 1))
	}
	checkSpecFile(t, "testdata64/bitmap64.bin", 1032769,
		stepped[uint64](0, 65536, 2), stepped[uint64](1<<32, 1<<32+1000000, 1), []uint64{1 << 48})
	var parts [][]int64
	for _, base := range []int64{0, 1 << 32} {
		parts = append(parts, stepped(base, base+0x9001, 1), stepped(base+0xA000, base+0x10001, 1),
			[]int64{base + 0x20000, base + 0x20005}, stepped(base+0x80000, base+0x90000, 2))
	}
	checkSpecFile(t, "testdata64/portable_bitmap64.bin", 188424, parts...)
}

func TestRoaringSignedValuesAreTwosComplement(t *testing.T) {
	require.Equal(t, []uint32{127, 1<<32 - 128, 1<<32 - 1}, readWithRoaring[uint32](t, writeRoaring(t, SparseOf[int8](-128, -1, 127))))
	require.Equal(t, []uint64{5, 1<<64 - 2}, readWithRoaring[uint64](t, writeRoaring(t, SparseOf(-2, 5))), "int is always 64-bit")
	require.Equal(t, "{-1,3}", mustReadRoaring(t, new(Sparse[int16]), writeRoaring(t, SparseOf[uint32](3, math.MaxUint32))).String())
}

func TestRoaringValueOutsideTheType(t *testing.T) {
	for _, x := range []uint32{128, 255, 1 << 31, 1<<32 - 129} {
		s := SparseOf[int8](1)
		_, err := s.ReadRoaring(bytes.NewReader(writeRoaring(t, SparseOf(0, x))))
		require.ErrorIs(t, err, ErrOutOfRange)
		require.Equal(t, "{1}", s.String())
	}
	_, err := new(Sparse[uint16]).ReadRoaring(bytes.NewReader(writeRoaring(t, SparseOf[uint32](65536))))
	require.EqualError(t, err, "bitmap: value out of range: uint16 cannot hold 65536")
}

// mixed returns a set with every kind of container, and with scattered values if T is wide.
func mixed[T constraints.Integer](bitmapContainer bool) *Sparse[T] {
	s := new(Sparse[T])
	for _, x := range []int64{-1 << 40, -3, 5, 9, 1 << 20, 1 << 33, 1<<33 + 1, 1<<33 + 1<<17} {
		s.Add(T(x))
	}
	first := int64(1 << 16)
	if err := s.AddRange(T(first), T(first+999)); err != nil {
		panic(err)
	}
	if bitmapContainer {
		s.AddMany(stepped(T(2*first), T(3*first), 3))
	}
	return s
}

func allocatedBy(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// checkAnyRoaringBytes requires data to load as a sound set, or to change nothing.
func checkAnyRoaringBytes[T constraints.Integer](t *testing.T, data []byte) error {
	s := SparseOf[T](42)
	_, err := s.ReadRoaring(bytes.NewReader(data))
	if err != nil {
		require.True(t, errors.Is(err, ErrCorrupt) || errors.Is(err, ErrOutOfRange), "%v", err)
		require.Equal(t, "{42}", s.String())
		return err
	}
	exerciseSparse(t, s)
	return nil
}

func exerciseSparse[T constraints.Integer](t *testing.T, s *Sparse[T]) {
	checkKeySet(t, s.view())
	require.True(t, mustReadRoaring(t, new(Sparse[T]), writeRoaring(t, s)).Equal(s))
	if s.Count() < 1<<17 {
		values := s.AppendTo(nil)
		require.True(t, isAscending(values))
		require.Zero(t, s.XorCount(SparseOf(values...)))
	}
}

func checkDamagedRoaring[T constraints.Integer](t *testing.T) {
	data := writeRoaring(t, mixed[T](false))
	for i := range data {
		err := checkAnyRoaringBytes[T](t, data[:i])
		require.ErrorIs(t, err, ErrCorrupt)
		require.Equal(t, i == 0, errors.Is(err, io.EOF), "only an empty stream ends cleanly")
		for _, flip := range []byte{1, 0x80} {
			damaged := slices.Clone(data)
			damaged[i] ^= flip
			_ = checkAnyRoaringBytes[T](t, damaged) // with no checksum, some damage is another set
		}
	}
}

func TestReadRoaringDamagedBytes(t *testing.T) {
	checkDamagedRoaring[int32](t)
	checkDamagedRoaring[int64](t)

	const oneBucket = "\x01\x00\x00\x00\x00\x00\x00\x00" + "\x00\x00\x00\x00"
	for name, data := range map[string]string{
		"65536 containers":  "\x3a\x30\x00\x00\x00\x00\x01\x00",
		"2^32-1 containers": "\x3a\x30\x00\x00\xff\xff\xff\xff",
		"65535 runs":        "\x3b\x30\x00\x00\x01\x00\x00\x00\x00\xff\xff",
		"a wrong count":     "\x3b\x30\x00\x00\x01\x00\x00\x05\x00\x01\x00\x00\x00\x09\x00",
		"a repeated value":  "\x3a\x30\x00\x00\x01\x00\x00\x00\x00\x00\x01\x00\x10\x00\x00\x00\x07\x00\x07\x00",
	} {
		require.Less(t, allocatedBy(func() {
			require.ErrorIs(t, checkAnyRoaringBytes[uint32](t, []byte(data)), ErrCorrupt, name)
			require.ErrorIs(t, checkAnyRoaringBytes[uint64](t, []byte(oneBucket+data)), ErrCorrupt, name)
		}), uint64(32<<10), name)
	}
	bucket := writeRoaring(t, SparseOf[uint64](7))[8:]
	twice := slices.Concat([]byte{2, 0, 0, 0, 0, 0, 0, 0}, bucket, bucket)
	require.ErrorContains(t, checkAnyRoaringBytes[uint64](t, twice), "bucket 0 comes after bucket 0")
}

// failingWriter takes so many bytes and then fails.
type failingWriter int

func (w *failingWriter) Write(p []byte) (int, error) {
	n := min(len(p), int(*w))
	if *w -= failingWriter(n); n < len(p) {
		return n, os.ErrClosed
	}
	return n, nil
}

func TestRoaringPassesOnIOErrors(t *testing.T) {
	s := mixed[int64](false)
	data := writeRoaring(t, s)
	for size := range data {
		room := failingWriter(size)
		_, err := s.WriteRoaring(&room)
		require.ErrorIs(t, err, os.ErrClosed)
		_, err = s.ReadRoaring(io.MultiReader(bytes.NewReader(data[:size]), iotest.ErrReader(os.ErrClosed)))
		require.ErrorIs(t, err, os.ErrClosed)
	}
}

func FuzzReadRoaring(f *testing.F) {
	f.Add(writeRoaring(f, mixed[int32](false)))
	f.Add(writeRoaring(f, mixed[int64](false)))
	f.Add(writeRoaring(f, mixed[uint32](true)))
	f.Fuzz(func(t *testing.T, data []byte) {
		require.Less(t, allocatedBy(func() { _, _ = new(Sparse[int64]).ReadRoaring(bytes.NewReader(data)) }), 1<<20+64*uint64(len(data)))
		_ = checkAnyRoaringBytes[int32](t, data) // either outcome is checked
		_ = checkAnyRoaringBytes[int64](t, data)
	})
}
