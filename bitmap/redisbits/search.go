package redisbits

import (
	"math/bits"

	"example.com/ashlar.git/internal/mem"
	"example.com/ashlar.git/internal/simd"
)

// A Unit says what the indexes of a range count. A range includes both ends, and a
// negative index counts from the end of the string, where -1 is the last.
type Unit bool

// The units.
const (
	Bytes Unit = false // BYTE, which is Redis's default
	Bits  Unit = true  // BIT
)

// BitCount is BITCOUNT: the number of one bits.
func (b Bitmap) BitCount() uint64 {
	head, words, tail := mem.SplitWords(b)
	count := simd.OnesCount(words)
	for _, edge := range [...][]byte{head, tail} {
		for _, x := range edge {
			count += uint64(bits.OnesCount8(x))
		}
	}
	return count
}

// BitCountRange is BITCOUNT with a range.
func (b Bitmap) BitCountRange(start, end int64, unit Unit) uint64 {
	first, last := b.resolve(start, end, unit)
	// Two indexes before the string both resolve to 0. BITCOUNT, unlike BITPOS, still minds their order.
	if first > last || end < start && start < 0 {
		return 0
	}
	outside := bits.OnesCount8(b[first/8]&^fromBit(first)) + bits.OnesCount8(b[last/8]&^throughBit(last))
	return b[first/8:last/8+1].BitCount() - uint64(outside)
}

// BitPos is BITPOS: the offset of the first bit that is one, or zero, or -1 if there
// is none. The string counts as padded with zeros.
func (b Bitmap) BitPos(one bool) int64 { return b.BitPosFrom(one, 0) }

// BitPosFrom is BITPOS from the byte start, with no end.
func (b Bitmap) BitPosFrom(one bool, start int64) int64 {
	offset := b.BitPosRange(one, start, -1, Bytes)
	if offset < 0 && !one && max(start, 0) < int64(len(b)) {
		return 8 * int64(len(b))
	}
	return offset
}

// BitPosRange is BITPOS with a range, which is not padded. As in Redis, the first zero
// of a key that does not exist is at 0 whatever the range.
func (b Bitmap) BitPosRange(one bool, start, end int64, unit Unit) int64 {
	if b == nil && !one {
		return 0
	}
	first, last := b.resolve(start, end, unit)
	if first > last {
		return -1
	}
	var fill byte
	if !one {
		fill = 0xff
	}
	i := first / 8
	wanted := (b[i] ^ fill) & fromBit(first)
	if wanted == 0 && i < last/8 {
		i += 1 + int64(countLeading(b[i+1:last/8], fill))
		wanted = b[i] ^ fill
	}
	if offset := 8*i + int64(bits.LeadingZeros8(wanted)); offset <= last {
		return offset
	}
	return -1
}

// countLeading returns how many bytes at the start of b are fill, which is 0 or 0xff.
func countLeading(b Bitmap, fill byte) (n int) {
	for _, stride := range [...]int{4096, 64} {
		for n+stride <= len(b) && b[n] == fill && b[n:n+stride].BitCount() == uint64(stride*bits.OnesCount8(fill)) {
			n += stride
		}
	}
	for n < len(b) && b[n] == fill {
		n++
	}
	return n
}

// resolve returns the offsets of the first and last bit of a range.
func (b Bitmap) resolve(start, end int64, unit Unit) (first, last int64) {
	size := int64(8)
	if unit == Bits {
		size = 1
	}
	length := 8 * int64(len(b)) / size
	if start < 0 {
		start = max(start+length, 0)
	}
	if end < 0 {
		end = max(end+length, 0)
	}
	return min(start, length) * size, min(end, length-1)*size + size - 1
}

// fromBit and throughBit return the bits of a byte from an offset on, and up to it.
func fromBit(offset int64) byte    { return 0xff >> (offset % 8) }
func throughBit(offset int64) byte { return 0xff << (7 - offset%8) }
