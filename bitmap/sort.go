package bitmap

import (
	"math/bits"
	"slices"

	"golang.org/x/exp/constraints"

	"example.com/ashlar.git/internal/mem"
	"example.com/ashlar.git/internal/simd"
)

// SortUnique sorts values in place and removes repeats, as slices.Sort and then
// slices.Compact do: it returns the shorter slice and zeroes the rest.
//
// It takes linear time, and temporary memory of up to about the slice's own size.
// Values that are close together are marked in a bitmap and read back in order.
// Others are first split by their leading bits, again and again, until each part
// is that close or is tiny.
func SortUnique[T constraints.Integer](values []T) []T {
	if isAscending(values) {
		return values
	}
	var s sorter[T]
	n := s.sort(values, values, nil)
	clear(values[n:])
	return values[:n]
}

// isAscending reports whether values are sorted and distinct.
func isAscending[T constraints.Integer](values []T) bool {
	for i := 1; i < len(values); i++ {
		if values[i-1] >= values[i] {
			return false
		}
	}
	return true
}

const (
	tinyPart     = 24 // the most values that are sorted by insertion
	maxSplitBits = 11 // more parts at once than this would not stay in the cache

	// A bitmap may be as large as the values themselves, as it replaces a split. One
	// that stays in the cache may have this many words for each value.
	cachedWords, wordsPerValue = 1 << 16, 8
)

// A sorter holds the memory that the parts of one sort share.
type sorter[T constraints.Integer] struct {
	words     []uint64 // all zero between uses
	positions []uint32
	ends      []int // a stack, with the end of each part of each split under way
}

// sort writes the distinct values of src to dst in order, and returns their number.
// It overwrites src and spare, which is nil or as long. dst may overlap either, if
// it starts no later.
func (s *sorter[T]) sort(dst, src, spare []T) int {
	if len(src) <= tinyPart {
		return insertionSort(dst, src)
	}
	if sortIfMonotonic(src) {
		return compactInto(dst, src)
	}
	smallest, largest := src[0], src[0]
	for _, v := range src {
		smallest, largest = min(smallest, v), max(largest, v)
	}
	span := uint64(largest) - uint64(smallest)
	words, n := span/64+1, uint64(len(src))
	if span <= lowMask && (words <= n/2 || words <= n*wordsPerValue && words <= cachedWords && spare != nil) {
		return s.sortByBitmap(dst, src, smallest, int(words))
	}
	if spare == nil {
		spare = mem.Make[T](len(src))
	}
	return s.sortBySplit(dst, src, spare, smallest, span)
}

func (s *sorter[T]) sortByBitmap(dst, src []T, smallest T, size int) (n int) {
	if size > len(s.words) {
		s.words = mem.Words(size + size/8)
	}
	words := s.words[:size]
	for _, v := range src {
		offset := uint64(v) - uint64(smallest)
		words[offset/64] |= 1 << (offset % 64)
	}
	for start := 0; start < size; start += blockWords {
		block := words[start:min(start+blockWords, size)]
		s.positions = simd.AppendPositions(s.positions[:0], block, 64*uint32(start))
		clear(block)
		out := dst[n:][:len(s.positions)]
		for i, offset := range s.positions {
			out[i] = smallest + T(offset)
		}
		n += len(out)
	}
	return n
}

func (s *sorter[T]) sortBySplit(dst, src, spare []T, smallest T, span uint64) (n int) {
	shift := max(bits.Len64(span)-min(bits.Len(uint(len(src)))+1, maxSplitBits), 0) & 63
	depth, parts := len(s.ends), int(span>>shift)+1
	s.ends = slices.Grow(s.ends, parts)[:depth+parts]
	ends := s.ends[depth:]
	clear(ends)
	for _, v := range src {
		ends[(uint64(v)-uint64(smallest))>>shift]++
	}
	start, largestPart := 0, 0
	for i, count := range ends {
		ends[i], start, largestPart = start, start+count, max(largestPart, count)
	}
	for _, v := range src {
		end := &ends[(uint64(v)-uint64(smallest))>>shift]
		spare[*end] = v
		*end++
	}

	// A stretch of tiny parts is nearly in order, so one insertion sort does them all.
	done := 0
	if start = 0; largestPart > tinyPart {
		for _, end := range ends {
			if end-start > tinyPart {
				n += insertionSort(dst[n:], spare[done:start])
				n += s.sort(dst[n:], spare[start:end], src[start:end])
				done = end
			}
			start = end
		}
	}
	s.ends = s.ends[:depth]
	return n + insertionSort(dst[n:], spare[done:])
}

// insertionSort is sorter.sort for values that are each near their place.
func insertionSort[T constraints.Integer](dst, src []T) int {
	if len(src) == 0 {
		return 0
	}
	// One pass of bubble sort, with no branches, spares insertion most of its mispredictions.
	dst = dst[:len(src)]
	largest := src[0]
	for i, v := range src[1:] {
		dst[i], largest = min(largest, v), max(largest, v)
	}
	dst[len(dst)-1] = largest
	for i, v := range dst {
		for ; i > 0 && dst[i-1] > v; i-- {
			dst[i] = dst[i-1]
		}
		dst[i] = v
	}
	return compactInto(dst, dst)
}

// sortIfMonotonic reports whether values were in order, or in reverse and are now in order.
func sortIfMonotonic[T constraints.Integer](values []T) bool {
	if values[0] <= values[len(values)-1] {
		return slices.IsSorted(values)
	}
	for i := 1; i < len(values); i++ {
		if values[i-1] < values[i] {
			return false
		}
	}
	slices.Reverse(values)
	return true
}

// compactInto is sorter.sort for at least one value, already sorted.
func compactInto[T constraints.Integer](dst, src []T) int {
	last, n := src[0], 1
	dst[0] = last
	for _, v := range src[1:] {
		if dst[n] = v; v != last {
			n++
		}
		last = v
	}
	return n
}
