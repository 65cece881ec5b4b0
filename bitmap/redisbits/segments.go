package redisbits

import (
	"cmp"
	"fmt"
	"iter"
	"math/bits"
	"strconv"
	"strings"

	"example.com/ashlar.git/bitmap"
)

// Config describes [Segments]. Changing either field moves IDs to other keys.
type Config struct {
	// Prefix starts every key, and the segment's number in decimal ends it. It must
	// not end in a digit, or its keys could be those of a shorter prefix.
	Prefix string
	// Bits is the number of IDs to a key, at most 2^32. Redis allocates a key up to its
	// highest bit, so the more scattered the IDs, the smaller this should be. The
	// default is 65,536, for keys of up to 8 KiB.
	Bits uint64
}

// Segments spreads a set of 64-bit IDs over Redis keys: ID x is bit x%Bits of segment
// x/Bits. The zero value has the default [Config]. It is safe for concurrent use.
type Segments struct{ config Config }

// NewSegments returns the layout that config describes.
func NewSegments(config Config) (Segments, error) {
	if config.Bits > 1<<32 {
		return Segments{}, fmt.Errorf("redisbits: Config.Bits is %d, over Redis's limit of 2^32", config.Bits)
	}
	if strings.TrimRight(config.Prefix, "0123456789") != config.Prefix {
		return Segments{}, fmt.Errorf("redisbits: Config.Prefix %q ends in a digit; add a separator such as a colon", config.Prefix)
	}
	return Segments{config}, nil
}

func (s Segments) size() uint64 { return cmp.Or(s.config.Bits, 1<<16) }

// Locate returns the key and the offset of id, for SETBIT and GETBIT.
func (s Segments) Locate(id uint64) (key string, offset uint32) {
	var digits [20]byte
	return s.config.Prefix + string(strconv.AppendUint(digits[:0], id/s.size(), 10)), uint32(id % s.size())
}

// ID is the inverse of [Segments.Locate]. It fails for a key or offset that Locate never returns.
func (s Segments) ID(key string, offset uint32) (uint64, error) {
	digits, ok := strings.CutPrefix(key, s.config.Prefix)
	segment, err := strconv.ParseUint(digits, 10, 64)
	if !ok || err != nil || len(digits) > 1 && digits[0] == '0' {
		return 0, fmt.Errorf("redisbits: the key %q is not %q and a segment number", key, s.config.Prefix)
	}
	over, first := bits.Mul64(segment, s.size())
	id, carry := bits.Add64(first, uint64(offset), 0)
	if over != 0 || carry != 0 || uint64(offset) >= s.size() {
		return 0, fmt.Errorf("redisbits: %w: no ID is at offset %d of the key %q", bitmap.ErrOutOfRange, offset, key)
	}
	return id, nil
}

// Split iterates over the keys that hold the IDs and their new values, in ascending
// order, for SET or MSET. ids may be changed meanwhile, as in [bitmap.Sparse.All].
func (s Segments) Split(ids *bitmap.Sparse[uint64]) iter.Seq2[string, Bitmap] {
	return func(yield func(string, Bitmap) bool) {
		var key string
		var value Bitmap
		var first uint64 // the ID of bit 0
		size := s.size()
		for id := range ids.All() {
			if value == nil || id-first >= size {
				if value != nil && !yield(key, value) {
					return
				}
				key, _ = s.Locate(id)
				value, first = nil, id-id%size
			}
			value.SetBit(uint32(id-first), true)
		}
		if value != nil {
			yield(key, value)
		}
	}
}

// Merge adds to ids those that the value of one key holds. An error changes nothing.
func (s Segments) Merge(ids *bitmap.Sparse[uint64], key string, value Bitmap) error {
	offsets, err := value.ToDense()
	if err != nil {
		return err
	}
	lastOffset, _ := offsets.Max()
	last, err := s.ID(key, lastOffset)
	if err != nil {
		return err
	}
	first := last - uint64(lastOffset)
	batch := make([]uint64, 0, min(offsets.Count(), 1<<16))
	for offset := range offsets.All() {
		if batch = append(batch, first+uint64(offset)); len(batch) == cap(batch) {
			ids.AddMany(batch)
			batch = batch[:0]
		}
	}
	ids.AddMany(batch)
	return nil
}
