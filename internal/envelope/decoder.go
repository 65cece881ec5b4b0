package envelope

import (
	"encoding/binary"

	"golang.org/x/sys/cpu"

	"example.com/ashlar.git/internal/mem"
)

// A Decoder reads a payload's fields in the order an [Encoder] added them. After
// its first failure every method returns zero, and the load fails.
type Decoder struct {
	rest []byte
	err  error
}

// Err returns the first failure.
func (d *Decoder) Err() error { return d.err }

// Len returns the number of bytes not yet read.
func (d *Decoder) Len() int { return len(d.rest) }

func (d *Decoder) fail(format string, args ...any) {
	if d.err == nil {
		d.rest, d.err = nil, Corrupt(format, args...)
	}
}

// Fits returns count, having checked that the payload has room for that many
// items of at least size bytes each. Allocating for them is then safe.
func (d *Decoder) Fits(count uint64, size int) int {
	if count > uint64(len(d.rest)/size) {
		d.fail("the payload claims %d items of %d bytes where %d bytes remain", count, size, len(d.rest))
		return 0
	}
	return int(count)
}

// Raw returns the next n bytes. They belong to the caller's input: copy what is kept.
func (d *Decoder) Raw(n uint64) []byte {
	size := d.Fits(n, 1)
	b := d.rest[:size:size]
	d.rest = d.rest[size:]
	return b
}

// fixed returns the next n bytes, at most 8, or zeros if there are too few.
func (d *Decoder) fixed(n uint64) []byte {
	if b := d.Raw(n); d.err == nil {
		return b
	}
	return make([]byte, 8)
}

// Uint8 reads one byte.
func (d *Decoder) Uint8() uint8 { return d.fixed(1)[0] }

// Uint32 reads four bytes.
func (d *Decoder) Uint32() uint32 { return binary.LittleEndian.Uint32(d.fixed(4)) }

// Uint64 reads eight bytes.
func (d *Decoder) Uint64() uint64 { return binary.LittleEndian.Uint64(d.fixed(8)) }

// Uvarint reads one to ten bytes.
func (d *Decoder) Uvarint() uint64 {
	v, n := binary.Uvarint(d.rest)
	if n <= 0 {
		d.fail("the payload has a malformed varint")
		return 0
	}
	d.rest = d.rest[n:]
	return v
}

// Text reads a length and that many bytes.
func (d *Decoder) Text() string { return string(d.Raw(d.Uvarint())) }

// Words reads n words into a new array from [mem.Words].
func (d *Decoder) Words(n uint64) []uint64 {
	words := mem.Words(d.Fits(n, 8))
	raw := d.Raw(8 * uint64(len(words)))
	if !cpu.IsBigEndian {
		copy(mem.Bytes(words), raw)
		return words
	}
	for i := range words {
		words[i] = binary.LittleEndian.Uint64(raw[8*i:])
	}
	return words
}
