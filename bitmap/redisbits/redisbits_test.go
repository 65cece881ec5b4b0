package redisbits

import (
	"bytes"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/bitmap"
)

// The comparison with a real Redis is in internal/integration. These tests need none.

func TestKnownReplies(t *testing.T) {
	require.Zero(t, Bitmap("1111").BitCountRange(-6, -7, Bytes))
	require.Equal(t, uint64(3), Bitmap("1111").BitCountRange(-7, -6, Bytes))
	require.Equal(t, uint64(26), Bitmap("foobar").BitCount())
	require.Equal(t, uint64(17), Bitmap("foobar").BitCountRange(5, 30, Bits))
	require.Equal(t, uint64(26), Bitmap("foobar").BitCountRange(math.MinInt64, math.MaxInt64, Bytes))

	ones := Bitmap("\xff\xff")
	require.Equal(t, []int64{16, 16, -1, -1, 0, -1, -1}, []int64{
		ones.BitPos(false), ones.BitPosFrom(false, 1), ones.BitPosFrom(false, 2), ones.BitPosRange(false, 0, -1, Bytes),
		Bitmap(nil).BitPos(false), Bitmap(nil).BitPos(true), Bitmap{}.BitPos(false),
	})
	require.Nil(t, And())
	require.Nil(t, Not(Bitmap{}))
}

// randomBitmap returns a string at any alignment, with long stretches of zeros and ones.
func randomBitmap(rng *rand.Rand) Bitmap {
	b := make(Bitmap, 8)
	for range rng.IntN(6) {
		b = append(b, bytes.Repeat([]byte{byte(-rng.IntN(2))}, rng.IntN(1<<rng.IntN(14)))...)
		b = append(b, byte(rng.Uint32()))
	}
	return b[rng.IntN(9):]
}

func TestCommandsMatchBitByBit(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		a, b := randomBitmap(rng), randomBitmap(rng)
		and, or, xor, not := And(a, b), Or(a, b), Xor(a, b), Not(a)
		require.Equal(t, []int{max(len(a), len(b)), len(a)}, []int{len(and), len(not)})
		first, last := rng.Int64N(8*int64(len(a))+9), rng.Int64N(8*int64(len(a))+9)
		var members bitmap.Dense
		var rebuilt Bitmap
		count, positions := uint64(0), map[bool]int64{false: -1, true: -1}
		for i := int64(8*len(and)) - 1; i >= 0; i-- {
			at := uint32(i)
			x, y, inside := a.GetBit(at), b.GetBit(at), int(i) < 8*len(a)
			if and.GetBit(at) != (x && y) || or.GetBit(at) != (x || y) || xor.GetBit(at) != (x != y) || not.GetBit(at) != (inside && !x) {
				t.Fatalf("BITOP is wrong at bit %d", i)
			}
			if x {
				members.Add(at)
				rebuilt.SetBit(at, true)
			}
			if first <= i && i <= last && inside {
				if positions[x] = i; x {
					count++
				}
			}
		}
		require.Equal(t, count, a.BitCountRange(first, last, Bits))
		require.Equal(t, positions,
			map[bool]int64{false: a.BitPosRange(false, first, last, Bits), true: a.BitPosRange(true, first, last, Bits)})
		require.Equal(t, rebuilt, FromDense(&members))
		dense, err := a.ToDense()
		require.NoError(t, err)
		require.True(t, dense.Equal(&members))
	}
}

func TestFieldsMatchExactArithmetic(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var b Bitmap
	for range 5000 {
		f, mode := Field{Signed: rng.IntN(2) == 0, Bits: 1 + rng.IntN(63), Offset: rng.Uint32N(100)}, Overflow(rng.IntN(3))
		smallest, size := new(big.Int), new(big.Int).Lsh(big.NewInt(1), uint(f.Bits))
		if f.Signed {
			f.Bits++
			smallest.Neg(size)
			size.Lsh(size, 1)
		}
		before, increment := slices.Clone(b), int64(rng.Uint64())>>rng.IntN(64)
		old, err := b.GetField(f)
		require.NoError(t, err)
		got, err := b.IncrField(f, increment, mode)

		want := big.NewInt(old)
		want.Add(want, big.NewInt(increment)).Sub(want, smallest)
		switch under, over := want.Sign() < 0, want.Cmp(size) >= 0; {
		case mode == Fail && (under || over):
			require.ErrorIs(t, err, ErrOverflow)
			want.Sub(big.NewInt(old), smallest)
		case mode == Saturate && under:
			want.SetInt64(0)
		case mode == Saturate && over:
			want.SetInt64(-1)
		}
		require.Equal(t, want.Mod(want, size).Add(want, smallest).Int64(), got)
		require.Equal(t, got&1 != 0, b.GetBit(f.Offset+uint32(f.Bits)-1))
		if rng.IntN(2) == 0 {
			replaced, err := b.SetField(f, old, Fail)
			require.NoError(t, err)
			require.Equal(t, got, replaced)
			require.Zero(t, Xor(b, before).BitCount(), "the other bits are untouched")
		}
	}
}

func TestBadFields(t *testing.T) {
	f, err := ParseField("I5", "#3")
	require.NoError(t, err)
	require.Equal(t, Field{Signed: true, Bits: 5, Offset: 15}, f)
	for _, bad := range [][2]string{
		{"", "0"}, {"u64", "0"}, {"i65", "0"}, {"i0", "0"}, {"x8", "0"}, {"é8", "0"}, {"i8", "-1"}, {"i8", "#"},
		{"i8", "4294967296"}, {"i8", "#536870912"}, {"i8", "4294967289"},
	} {
		_, err := ParseField(bad[0], bad[1])
		require.Error(t, err, "%q", bad)
	}
	var b Bitmap
	_, err = b.SetField(Field{}, 1, Wrap)
	require.ErrorContains(t, err, "Field.Bits is 0")
	_, err = b.IncrField(f, 1, 3)
	require.ErrorContains(t, err, "overflow mode 3")
	require.Nil(t, b)
}

func TestSegments(t *testing.T) {
	ids := bitmap.SparseOf[uint64](0, 999, 1000, 1<<40+5, math.MaxUint64)
	segments, err := NewSegments(Config{Prefix: "seen:", Bits: 1000})
	require.NoError(t, err)
	values := maps.Collect(segments.Split(ids))
	require.Equal(t, []string{"seen:0", "seen:1", "seen:1099511627", "seen:18446744073709551"}, slices.Sorted(maps.Keys(values)))
	for id := range ids.All() {
		key, offset := segments.Locate(id)
		require.True(t, values[key].GetBit(offset))
		back, err := segments.ID(key, offset)
		require.NoError(t, err)
		require.Equal(t, id, back)
	}
	merged := new(bitmap.Sparse[uint64])
	for key, value := range values {
		require.NoError(t, segments.Merge(merged, key, value))
	}
	for _, key := range []string{"1", "seen:", "seen:01", "seen:x", "seen:18446744073709551", "seen:18446744073709552"} {
		require.Error(t, segments.Merge(merged, key, values["seen:0"]), key)
	}
	require.ErrorIs(t, segments.Merge(merged, "seen:1", append(make(Bitmap, 125), 0x80)), bitmap.ErrOutOfRange)
	require.True(t, ids.Equal(merged))

	key, offset := Segments{}.Locate(65537)
	require.Equal(t, []any{"1", uint32(1)}, []any{key, offset})
	for _, bad := range []Config{{Bits: 1<<32 + 1}, {Prefix: "day7"}} {
		_, err := NewSegments(bad)
		require.Error(t, err)
	}
}
