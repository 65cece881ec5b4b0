package bitindex

import (
	"math/bits"

	"example.com/ashlar.git/bitmap"
	"example.com/ashlar.git/internal/mem"
)

// Sliced is a bit-sliced index: it gives each row at most one int64, and keeps a
// bitmap for each bit of the values. A query reads each bitmap once, so its time and
// the memory follow the number of bits in the widest value stored.
type Sliced struct {
	present bitmap.Dense
	// planes[i] has bit i of each row's value in two's complement, so the last has the
	// signs. All are as long, and cover present. The bits of absent rows mean nothing.
	planes [][]uint64
}

// Set gives row the value, in place of any other.
func (s *Sliced) Set(row uint32, value int64) {
	s.reserve(row, width(value))
	s.present.Add(row)
	i, shift := row/64, row%64
	for _, plane := range s.planes {
		plane[i] = plane[i]&^(1<<shift) | uint64(value&1)<<shift
		value >>= 1
	}
}

// SetMany gives the values to consecutive rows from first on. It is several times as
// fast as Set. It panics if the rows would pass 2^32-1.
func (s *Sliced) SetMany(first uint32, values []int64) {
	if uint64(first)+uint64(len(values)) > 1<<32 {
		panic("bitindex: SetMany: the rows would pass 2^32-1")
	}
	for ; len(values) > 0 && first%64 != 0; first, values = first+1, values[1:] {
		s.Set(first, values[0])
	}
	if whole := len(values) &^ 63; whole > 0 {
		s.setWords(first, values[:whole])
		first, values = first+uint32(whole), values[whole:]
	}
	for i, value := range values {
		s.Set(first+uint32(i), value)
	}
}

// setWords is SetMany for rows that fill whole words.
func (s *Sliced) setWords(first uint32, values []int64) {
	var magnitudes int64
	for _, value := range values {
		magnitudes |= value ^ value>>63
	}
	last := first + uint32(len(values)-1)
	s.reserve(last, width(magnitudes))
	s.present.AddRange(first, last)
	for word := first / 64; len(values) > 0; word, values = word+1, values[64:] {
		matrix := [64]int64(values)
		transpose(&matrix)
		for i, plane := range s.planes {
			plane[word] = uint64(matrix[i])
		}
	}
}

// transpose swaps bit j of matrix[i] with bit i of matrix[j], by swapping ever smaller squares.
func transpose(matrix *[64]int64) {
	mask := int64(1<<32 - 1)
	for size := uint(32); size > 0; size, mask = size/2, mask^mask<<(size/2) {
		for i := uint(0); i < 64; i = (i + size + 1) &^ size {
			low, high := &matrix[i], &matrix[(i+size)%64]
			swapped := (*low>>(size%64) ^ *high) & mask
			*low, *high = *low^swapped<<(size%64), *high^swapped
		}
	}
}

// Get returns the value of row, or false if it has none.
func (s *Sliced) Get(row uint32) (int64, bool) {
	if !s.present.Contains(row) {
		return 0, false
	}
	var top uint64 // fills from the top, so that shifting down extends the sign
	for _, plane := range s.planes {
		top = top>>1 | plane[row/64]>>(row%64)<<63
	}
	return int64(top) >> (64 - len(s.planes)), true
}

// Delete takes the value from row, and reports whether it had one.
func (s *Sliced) Delete(row uint32) bool {
	if !s.present.Remove(row) {
		return false
	}
	// The planes shrink when present has, which is after most of its upper rows have gone.
	if words := int(s.present.SizeBytes() / 8); words < len(s.planes[0])/2 {
		s.planes = resized(s.planes, words)
	}
	return true
}

// Rows returns the rows in the filters that have a value.
func (s *Sliced) Rows(filters ...*bitmap.Dense) *bitmap.Dense {
	return s.present.Intersection(filters...)
}

// Count returns how many rows in the filters have a value.
func (s *Sliced) Count(filters ...*bitmap.Dense) uint64 { return s.present.AndCount(filters...) }

// Clone returns a copy that shares nothing with the index.
func (s *Sliced) Clone() *Sliced {
	present := s.present.Clone()
	return &Sliced{present: *present, planes: resized(s.planes, len(present.Words()))}
}

// Clear removes every value and gives the memory back.
func (s *Sliced) Clear() { *s = Sliced{} }

// SizeBytes returns the memory that the bitmaps take.
func (s *Sliced) SizeBytes() uint64 {
	size := s.present.SizeBytes()
	for _, plane := range s.planes {
		size += 8 * uint64(len(plane))
	}
	return size
}

// width returns the number of bits that value needs in two's complement.
func width(value int64) int { return bits.Len64(uint64(value^value>>63)) + 1 }

// reserve makes the planes cover row, and values of the given width.
func (s *Sliced) reserve(row uint32, width int) {
	if len(s.planes) == 0 {
		s.planes = [][]uint64{nil}
	}
	if have, need := len(s.planes[0]), int(row/64)+1; need > have {
		s.planes = resized(s.planes, max(need, have+have/2))
	}
	for len(s.planes) < width {
		signs := s.planes[len(s.planes)-1]
		s.planes = append(s.planes, append(mem.Words(len(signs))[:0], signs...))
	}
}

// resized returns copies of the planes, cut or padded to a number of words.
func resized(planes [][]uint64, words int) [][]uint64 {
	copies := make([][]uint64, len(planes))
	for i, plane := range planes {
		copies[i] = mem.Words(words)
		copy(copies[i], plane)
	}
	return copies
}
