package bitmap

import (
	"math/bits"
	"slices"

	"example.com/ashlar.git/internal/simd"
)

// AddRange adds the values from first to last, both included. Here as everywhere,
// a range with first > last is empty.
func (d *Dense) AddRange(first, last uint32) {
	if first <= last {
		d.extend(int(last/64) + 1)
		d.applyRange(simd.Or, first, last)
	}
}

// RemoveRange removes the values from first to last, both included.
func (d *Dense) RemoveRange(first, last uint32) {
	if last, ok := d.clamp(first, last); ok {
		d.applyRange(simd.AndNot, first, last)
		d.trim(int((last - first) / 64))
	}
}

// FlipRange adds the absent values from first to last, both included, and removes
// the present ones.
func (d *Dense) FlipRange(first, last uint32) {
	if first <= last {
		d.extend(int(last/64) + 1)
		d.applyRange(simd.Xor, first, last)
		d.trim(int((last - first) / 64))
	}
}

// CountRange returns the number of members from first to last, both included.
func (d *Dense) CountRange(first, last uint32) uint64 {
	last, ok := d.clamp(first, last)
	if !ok {
		return 0
	}
	words := d.words[first/64 : last/64+1]
	outside := bits.OnesCount64(words[0]&^fromBit(first)) + bits.OnesCount64(words[len(words)-1]&^throughBit(last))
	return simd.OnesCount(words) - uint64(outside)
}

// clamp returns the end of the part of a range that the words cover, if any.
func (d *Dense) clamp(first, last uint32) (uint32, bool) {
	words := d.view()
	last = min(last, uint32(len(words))*64-1) // wraps to the right answer at maxWords
	return last, first <= last && len(words) > 0
}

// fullWords is the second operand of an operation on a range.
var fullWords = slices.Repeat([]uint64{allOnes}, blockWords)

// applyRange applies op to whole words, then restores the bits outside the range.
func (d *Dense) applyRange(op simd.BitOp, first, last uint32) {
	words := d.words[first/64 : last/64+1]
	head, tail := &words[0], &words[len(words)-1]
	if head == tail {
		mask := fromBit(first) & throughBit(last)
		*head = [...]uint64{simd.Or: *head | mask, simd.Xor: *head ^ mask, simd.AndNot: *head &^ mask}[op]
		return
	}
	below, above := *head&^fromBit(first), *tail&^throughBit(last)
	for block := range slices.Chunk(words, blockWords) {
		simd.Combine(op, block, block, fullWords)
	}
	*head = *head&fromBit(first) | below
	*tail = *tail&throughBit(last) | above
}

// Shift adds offset to every member. Those that leave the range of uint32 are dropped.
func (d *Dense) Shift(offset int64) {
	switch {
	case offset <= -1<<32 || offset >= 1<<32:
		d.Clear()
	case offset > 0:
		d.shiftUp(uint32(offset))
	case offset < 0:
		d.shiftDown(uint32(-offset))
	}
}

func (d *Dense) shiftUp(by uint32) {
	d.RemoveRange(-by, 1<<32-1)
	last, ok := d.Max()
	if !ok {
		return
	}
	n, whole, part := int((last+by)/64)+1, int(by/64), by%64
	d.extend(n)
	dst := d.words[whole:n]
	src := d.words[:len(dst)]
	for i := len(dst) - 1; i > 0; i-- {
		dst[i] = src[i]<<part | src[i-1]>>1>>(63-part)
	}
	dst[0] = src[0] << part
	clear(d.words[:whole])
}

func (d *Dense) shiftDown(by uint32) {
	src, part := d.words[min(int(by/64), len(d.words)):], by%64
	dst := d.words[:len(src)]
	for i := 1; i < len(src); i++ {
		dst[i-1] = src[i-1]>>part | src[i]<<1<<(63-part)
	}
	if n := len(src); n > 0 {
		dst[n-1] = src[n-1] >> part
	}
	work := len(d.words)
	d.resize(len(dst))
	d.trim(work)
}
