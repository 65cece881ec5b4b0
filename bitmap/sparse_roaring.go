package bitmap

import (
	"bytes"
	"io"
	"math"
	"reflect"
	"slices"
	"sort"

	"github.com/RoaringBitmap/roaring/v2"
	"golang.org/x/exp/constraints"

	"example.com/ashlar.git/bitmap/internal/blocks"
	"example.com/ashlar.git/internal/ordered"
)

// ReadRoaring replaces the members with a set in the portable Roaring format that
// the C, Java and Go libraries share. It takes the 64-bit format if T has 64 bits
// or is int, uint or uintptr, and otherwise the 32-bit one. Signed values are two's
// complement in that width.
//
// It reads nothing past the set's own bytes, in small pieces, so give it a buffered
// reader. Malformed bytes give [ErrCorrupt], a value that T cannot hold gives
// [ErrOutOfRange], and the set is then unchanged.
func (s *Sparse[T]) ReadRoaring(r io.Reader) (int64, error) {
	in := portableReader{r: r}
	var keys keySet
	if usesRoaring64[T]() {
		keys = readRoaring64(&in, ordered.Key(T(0)))
	} else {
		in.readBitmap()
		if lows := in.bitmap(); in.err == nil {
			keys = keysOfLows(lows, ordered.Key(T(0)), true)
		}
	}
	if in.err != nil {
		return in.total, prefixed(in.err)
	}
	return in.total, prefixed(s.load(keys))
}

// WriteRoaring writes the set in the format that [Sparse.ReadRoaring] reads. That
// has no checksum, and takes 22 bytes for a scattered 64-bit value where
// [Sparse.WriteTo] takes 8.
func (s *Sparse[T]) WriteRoaring(w io.Writer) (int64, error) {
	out := portableWriter{w: w}
	if usesRoaring64[T]() {
		writeRoaring64(&out, s.view(), ordered.Key(T(0)))
	} else {
		out.writeBitmap(s.view().lows())
	}
	out.flush()
	return out.total, prefixed(out.err)
}

// usesRoaring64 depends on T alone, so that every platform reads what another wrote.
func usesRoaring64[T constraints.Integer]() bool {
	kind := reflect.TypeFor[T]().Kind()
	return !hasAtMost32Bits[T]() || kind == reflect.Int || kind == reflect.Uint || kind == reflect.Uintptr
}

// The 64-bit format is a count of buckets, then for each its high 32 bits and a
// 32-bit bitmap. The buckets are in unsigned order, so negative values come last.
// A value's bits are its key XOR zero, the key of 0.

func readRoaring64(in *portableReader, zero uint64) (keys keySet) {
	buckets := le.Uint64(in.read(8))
	if buckets > 1<<32 {
		in.fail("not a 64-bit Roaring bitmap: it claims %d buckets", buckets)
	}
	var scattered []uint64
	for previous := int64(-1); buckets > 0 && in.err == nil; buckets-- {
		high := int64(le.Uint32(in.read(4)))
		if high <= previous {
			in.fail("Roaring bucket %d comes after bucket %d", high, previous)
		}
		previous = high
		in.readBitmap()
		base := uint64(high)<<32 ^ zero
		if in.arrays != nil && !isCrowded(in.count, uint64(len(in.entries)/4)) {
			scattered = in.appendKeys(scattered, base)
		} else {
			keys.segments.unite(base, in.bitmap())
		}
	}
	keys.scattered = blocks.Of(SortUnique(scattered))
	return keys
}

func writeRoaring64(out *portableWriter, keys *keySet, zero uint64) {
	scattered, segments := keys.scattered.Keys(), slices.Collect(keys.segments.all())
	buckets := len(segments)
	for range bySegment(scattered) {
		buckets++
	}
	out.buffer.Write(le.AppendUint64(nil, uint64(buckets)))
	i := sort.Search(len(segments), func(i int) bool { return segments[i].base >= zero })
	j, _ := slices.BinarySearch(scattered, zero)
	writeBuckets(out, segments[i:], scattered[j:], zero)
	writeBuckets(out, segments[:i], scattered[:j], zero)
}

func writeBuckets(out *portableWriter, segments []*segment, scattered []uint64, zero uint64) {
	writeSegmentsThrough := func(key uint64) {
		for ; len(segments) > 0 && segments[0].base <= key; segments = segments[1:] {
			out.buffer.Write(le.AppendUint32(out.buffer.AvailableBuffer(), uint32((segments[0].base^zero)>>32)))
			out.writeBitmap(segments[0].lows)
		}
	}
	for group := range bySegment(scattered) {
		writeSegmentsThrough(group[0])
		out.buffer.Write(appendPortable(le.AppendUint32(out.buffer.AvailableBuffer(), uint32((group[0]^zero)>>32)), group))
		out.flushIfFull()
	}
	writeSegmentsThrough(math.MaxUint64)
}

// A portableWriter gathers small writes. After its first failure it drops everything.
type portableWriter struct {
	w      io.Writer
	buffer bytes.Buffer
	total  int64 // bytes written
	err    error
}

func (p *portableWriter) writeBitmap(lows *roaring.Bitmap) {
	if p.flush(); p.err == nil {
		var n int64
		n, p.err = lows.WriteTo(p.w)
		p.total += n
	}
}

func (p *portableWriter) flushIfFull() {
	if p.buffer.Len() >= 32<<10 {
		p.flush()
	}
}

func (p *portableWriter) flush() {
	if p.err == nil {
		var n int64
		n, p.err = p.buffer.WriteTo(p.w)
		p.total += n
	}
	p.buffer.Reset()
}
