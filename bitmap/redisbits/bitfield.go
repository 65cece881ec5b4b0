package redisbits

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// ErrOverflow is returned where BITFIELD replies nil: the result did not fit, and the mode is [Fail].
var ErrOverflow = errors.New("redisbits: the value does not fit the field")

// A Field is an integer within a string, as BITFIELD names one.
type Field struct {
	Signed bool
	Bits   int    // from 1 to 64 if signed, or else to 63
	Offset uint32 // of its highest bit
}

// Overflow says what a write does with a result that does not fit its field.
type Overflow uint8

// The modes of BITFIELD's OVERFLOW.
const (
	Wrap     Overflow = iota // keeps the low bits; Redis's default
	Saturate                 // stops at the smallest or largest value
	Fail                     // leaves the field alone and gives ErrOverflow
)

// ParseField reads a field as BITFIELD spells it. The encoding is like "i8" or "u4".
// The offset is in bits, like "100", or in fields of that width, like "#2".
func ParseField(encoding, offset string) (Field, error) {
	sign := strings.ToLower(encoding[:min(len(encoding), 1)])
	width, err := strconv.ParseUint(encoding[min(len(encoding), 1):], 10, 8)
	if err != nil || sign != "i" && sign != "u" {
		return Field{}, fmt.Errorf("redisbits: the encoding %q is not like i8 or u4", encoding)
	}
	digits, inFields := strings.CutPrefix(offset, "#")
	at, err := strconv.ParseUint(digits, 10, 32)
	if inFields {
		at *= width
	}
	if err != nil || at >= 1<<32 {
		return Field{}, fmt.Errorf("redisbits: the offset %q is not a bit from 0 to 2^32-1", offset)
	}
	f := Field{Signed: sign == "i", Bits: int(width), Offset: uint32(at)}
	return f, f.check()
}

// GetField is BITFIELD GET. It fails only if f is not a valid field.
func (b Bitmap) GetField(f Field) (int64, error) {
	if err := f.check(); err != nil {
		return 0, err
	}
	return b.read(f), nil
}

// SetField is BITFIELD SET, and returns the old value. As in Redis, an unsigned field
// takes a negative value as a very large one, and the string is lengthened to hold
// the field even if the result is [ErrOverflow].
func (b *Bitmap) SetField(f Field, value int64, mode Overflow) (old int64, err error) {
	if err := b.prepare(f, mode); err != nil {
		return 0, err
	}
	old = b.read(f)
	smallest, largest := f.limits()
	return old, b.store(f, value, mode, f.Signed && value < smallest, value > largest || !f.Signed && value < 0)
}

// IncrField is BITFIELD INCRBY, and returns the new value.
func (b *Bitmap) IncrField(f Field, increment int64, mode Overflow) (int64, error) {
	if err := b.prepare(f, mode); err != nil {
		return 0, err
	}
	old := b.read(f)
	smallest, largest := f.limits()
	// The room on either side always fits a uint64.
	under := increment < 0 && uint64(-increment) > uint64(old-smallest)
	over := increment > 0 && uint64(increment) > uint64(largest-old)
	err := b.store(f, old+increment, mode, under, over)
	return b.read(f), err
}

func (f Field) check() error {
	if f.Bits < 1 || f.Bits > 64 || f.Bits == 64 && !f.Signed {
		return fmt.Errorf("redisbits: Field.Bits is %d, not from 1 to 64 if signed or to 63 if not", f.Bits)
	}
	if f.end() > 8*maxBytes {
		return fmt.Errorf("redisbits: Field.Offset is %d, so its %d bits pass the limit of 2^32", f.Offset, f.Bits)
	}
	return nil
}

func (f Field) end() uint64 { return uint64(f.Offset) + uint64(f.Bits) }

func (f Field) limits() (smallest, largest int64) {
	if f.Signed {
		return -1 << (f.Bits - 1), 1<<(f.Bits-1) - 1
	}
	return 0, 1<<f.Bits - 1
}

// prepare checks the arguments of a write, and lengthens the string to hold the field.
func (b *Bitmap) prepare(f Field, mode Overflow) error {
	if mode > Fail {
		return fmt.Errorf("redisbits: unknown overflow mode %d", mode)
	}
	err := f.check()
	if err == nil {
		b.extend(int((f.end() + 7) / 8))
	}
	return err
}

// window returns the nine bytes that a field can touch.
func (b Bitmap) window(f Field) (high uint64, low byte) {
	from := b[min(int(f.Offset/8), len(b)):]
	if len(from) < 9 {
		var padded [9]byte
		copy(padded[:], from)
		from = padded[:]
	}
	return binary.BigEndian.Uint64(from), from[8]
}

// top returns the field in the highest bits of a word.
func (b Bitmap) top(f Field) uint64 {
	high, low := b.window(f)
	return high<<(f.Offset%8) | uint64(low)>>(8-f.Offset%8)
}

func (b Bitmap) read(f Field) int64 {
	if f.Signed {
		return int64(b.top(f)) >> (64 - f.Bits)
	}
	return int64(b.top(f) >> (64 - f.Bits))
}

// store writes value, or what mode asks for if the true result is under or over the limits.
func (b Bitmap) store(f Field, value int64, mode Overflow, under, over bool) error {
	switch smallest, largest := f.limits(); {
	case mode == Fail && (under || over):
		return ErrOverflow
	case mode == Saturate && under:
		value = smallest
	case mode == Saturate && over:
		value = largest
	}
	changed := uint64(value^b.read(f)) << (64 - f.Bits)
	touched := b[f.Offset/8 : (f.end()+7)/8]
	touched[0] ^= byte(changed >> (56 + f.Offset%8))
	changed <<= 8 - f.Offset%8
	for i := 1; i < len(touched); i, changed = i+1, changed<<8 {
		touched[i] ^= byte(changed >> 56)
	}
	return nil
}
