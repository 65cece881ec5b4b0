package bench

import (
	"bytes"
	"io"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/bits-and-blooms/bitset"
	kelindar "github.com/kelindar/bitmap"
	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/bitmap"
)

// bitmapForms is one set in each library. Each form is built when first asked for.
type bitmapForms struct {
	dense    func() *bitmap.Dense
	bitset   func() *bitset.BitSet
	kelindar func() *kelindar.Bitmap
	roaring  func() *roaring.Bitmap
}

// bitmapRandom returns a set in which each bit is one with the given chance.
func bitmapRandom(seed uint64, bits int, density float64) bitmapForms {
	words := sync.OnceValue(func() []uint64 {
		if density == 0.5 {
			return randomUint64s(seed, bits/64)
		}
		rng, words := newRand(seed), make([]uint64, bits/64)
		for x := 0; ; x++ {
			if x += int(rng.ExpFloat64() / -math.Log1p(-density)); x >= bits {
				return words
			}
			words[x/64] |= 1 << (x % 64)
		}
	})
	return bitmapForms{
		dense:    sync.OnceValue(func() *bitmap.Dense { return bitmap.FromWords(words()) }),
		bitset:   sync.OnceValue(func() *bitset.BitSet { return bitset.From(slices.Clone(words())) }),
		kelindar: sync.OnceValue(func() *kelindar.Bitmap { return new(kelindar.Bitmap(slices.Clone(words()))) }),
		roaring:  sync.OnceValue(func() *roaring.Bitmap { return roaring.FromDense(words(), true) }),
	}
}

// bitmapResults makes the bodies of contenders, and requires them all to give one result.
type bitmapResults struct {
	items int // in each call, if the time is to be for one of them
	want  *uint64
}

// time calls prepare, and then times the function that it returns.
func (r *bitmapResults) time(prepare func() func() uint64) func(*testing.B) {
	return func(b *testing.B) {
		work := prepare()
		var got uint64
		for b.Loop() {
			got = work()
		}
		if r.want == nil {
			r.want = &got
		}
		require.Equal(b, *r.want, got)
		perItem(b, max(r.items, 1))
	}
}

// bitmapOn times work on a fixture.
func bitmapOn[S any](r *bitmapResults, fixture func() S, work func(S) uint64) func(*testing.B) {
	return r.time(func() func() uint64 {
		s := fixture()
		return func() uint64 { return work(s) }
	})
}

func bitmapBit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// bitmapOn2 times work on two fixtures.
func bitmapOn2[A, B any](r *bitmapResults, first func() A, second func() B, work func(A, B) uint64) func(*testing.B) {
	return r.time(func() func() uint64 {
		a, b := first(), second()
		return func() uint64 { return work(a, b) }
	})
}

// of times work that needs no preparing.
func (r *bitmapResults) of(work func() uint64) func(*testing.B) {
	return r.time(func() func() uint64 { return work })
}

func bitmapValues(seed uint64, n int, below uint64) []uint32 {
	rng, values := newRand(seed), make([]uint32, n)
	for i := range values {
		values[i] = uint32(rng.Uint64N(below))
	}
	return values
}

// bitmapSample sums up the first answers, at a cost that does not show.
func bitmapSample(found []bool) (digest uint64) {
	for _, f := range found[:min(len(found), 256)] {
		digest = 3*digest + bitmapBit(f)
	}
	return digest
}

func bitmapRoundTrip[S interface {
	io.WriterTo
	io.ReaderFrom
}](b *testing.B, buffer *bytes.Buffer, from, to S) S {
	_, err := from.WriteTo(buffer)
	require.NoError(b, err)
	_, err = to.ReadFrom(buffer)
	require.NoError(b, err)
	return to
}
