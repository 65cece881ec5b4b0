package bitmap

import (
	"iter"
	"math/bits"

	"example.com/ashlar.git/internal/simd"
)

// All iterates over the members in ascending order. The set may be changed
// meanwhile: values that are members throughout are visited once each, and those
// added or removed may or may not be.
func (d *Dense) All() iter.Seq[uint32] { return d.From(0) }

// From is [Dense.All] for the members that are at least first.
func (d *Dense) From(first uint32) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		words, mask := d.view(), fromBit(first)
		for i := int(first / 64); i < len(words); i, mask = i+1, allOnes {
			for word := words[i] & mask; word != 0; word &= word - 1 {
				if !yield(lowest(i, word)) {
					return
				}
			}
		}
	}
}

// Backward is [Dense.All] in descending order.
func (d *Dense) Backward() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		words := d.view()
		for i := len(words) - 1; i >= 0; i-- {
			for word := words[i]; word != 0; {
				x := highest(i, word)
				if !yield(x) {
					return
				}
				word &^= 1 << (x % 64)
			}
		}
	}
}

// AppendTo appends the members to dst in ascending order. It is the fastest way
// to read them all.
func (d *Dense) AppendTo(dst []uint32) []uint32 { return simd.AppendPositions(dst, d.view(), 0) }

// Min returns the smallest member, or false if the set is empty.
func (d *Dense) Min() (uint32, bool) { return d.Next(0) }

// Max returns the largest member, or false if the set is empty.
func (d *Dense) Max() (uint32, bool) { return lastMember(d.view()) }

// Next returns the smallest member that is at least x, or false if there is none.
func (d *Dense) Next(x uint32) (uint32, bool) {
	words, i := d.view(), int(x/64)
	if i < len(words) {
		if word := words[i] >> (x % 64); word != 0 {
			return x + uint32(bits.TrailingZeros64(word)), true
		}
	}
	if i = skipWords(words, i+1, 0); i < len(words) {
		return lowest(i, words[i]), true
	}
	return 0, false
}

// Previous returns the largest member that is at most x, or false if there is none.
func (d *Dense) Previous(x uint32) (uint32, bool) {
	words, i := d.view(), int(x/64)
	if i >= len(words) {
		return lastMember(words)
	}
	if word := words[i] & throughBit(x); word != 0 {
		return highest(i, word), true
	}
	return lastMember(words[:i])
}

// NextAbsent returns the smallest value that is at least x and is not a member,
// or false if there is none.
func (d *Dense) NextAbsent(x uint32) (uint32, bool) {
	words, i := d.view(), int(x/64)
	if i >= len(words) {
		return x, true
	}
	if absent := ^words[i] & fromBit(x); absent != 0 {
		return lowest(i, absent), true
	}
	if i = skipWords(words, i+1, allOnes); i < len(words) {
		return lowest(i, ^words[i]), true
	}
	return uint32(i) * 64, i < maxWords
}

func lastMember(words []uint64) (uint32, bool) {
	if i := len(trimZeros(words)) - 1; i >= 0 {
		return highest(i, words[i]), true
	}
	return 0, false
}
