// Package redisbits runs Redis's bit commands on the bytes of a Redis string, in
// this process. One GET fetches a whole bitmap and one SET stores it, in place of a
// round trip for each bit. It works with any client, as it opens no connection.
//
// Redis numbers bits from the high bit of byte 0, where [bitmap.Dense] starts at the
// low bit; [FromDense] and [Bitmap.ToDense] convert. [Segments] spreads 64-bit IDs over
// many keys, since one string holds only 2^32 bits.
package redisbits

import (
	"encoding/binary"
	"fmt"
	"math/bits"

	"example.com/ashlar.git/bitmap"
)

// maxBytes is the size of Redis's longest string.
const maxBytes = 512 << 20

// A Bitmap is the value of a Redis key, and nil is a key that does not exist. Convert
// it to []byte to pass it to a client. Like any slice, it is not safe to change
// while another goroutine uses it.
type Bitmap []byte

// GetBit is GETBIT. Bits past the end are zero.
func (b Bitmap) GetBit(offset uint32) bool {
	return int(offset/8) < len(b) && b[offset/8]&(0x80>>(offset%8)) != 0
}

// SetBit is SETBIT: it lengthens the string as needed and returns the old bit.
func (b *Bitmap) SetBit(offset uint32, on bool) (old bool) {
	b.extend(int(offset/8) + 1)
	at, bit := &(*b)[offset/8], byte(0x80)>>(offset%8)
	old = *at&bit != 0
	if *at &^= bit; on {
		*at |= bit
	}
	return old
}

func (b *Bitmap) extend(size int) {
	if size > len(*b) {
		*b = append(*b, make([]byte, size-len(*b))...)
	}
}

// FromDense returns the string that a SETBIT for each member of d would make.
func FromDense(d *bitmap.Dense) Bitmap {
	last, ok := d.Max()
	if !ok {
		return nil
	}
	words := d.Words()
	b := make(Bitmap, 8*len(words))
	for i, word := range words {
		binary.LittleEndian.PutUint64(b[8*i:], mirrorBytes(word))
	}
	return b[:last/8+1]
}

// ToDense returns the offsets of the one bits. It gives [bitmap.ErrOutOfRange] for a
// string longer than Redis's limit of 512 MiB.
func (b Bitmap) ToDense() (*bitmap.Dense, error) {
	if len(b) > maxBytes {
		return nil, fmt.Errorf("redisbits: %w: a string of %d bytes has offsets past 2^32-1", bitmap.ErrOutOfRange, len(b))
	}
	d := new(bitmap.Dense)
	if len(b) == 0 {
		return d, nil
	}
	d.Add(uint32(len(b)-1) * 8) // makes the words, which are then overwritten
	words := d.Words()
	for i := range len(words) - 1 {
		words[i] = mirrorBytes(binary.LittleEndian.Uint64(b[8*i:]))
	}
	var last [8]byte
	copy(last[:], b[8*(len(words)-1):])
	words[len(words)-1] = mirrorBytes(binary.LittleEndian.Uint64(last[:]))
	return d, nil
}

// mirrorBytes reverses the bits within each byte.
func mirrorBytes(word uint64) uint64 { return bits.ReverseBytes64(bits.Reverse64(word)) }
