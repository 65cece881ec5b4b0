package bitmap

import (
	"bytes"
	"io"
	"math"

	"example.com/ashlar.git/bitmap/internal/blocks"
	"example.com/ashlar.git/internal/envelope"
	"example.com/ashlar.git/internal/ordered"
)

var sparseFormat = envelope.Format{Package: "bitmap", Kind: envelope.SparseBitmap, Version: 1}

// MarshalBinary returns the set's stored bytes, which end in a checksum.
func (s *Sparse[T]) MarshalBinary() ([]byte, error) { return s.AppendBinary(nil) }

// AppendBinary appends the set's stored bytes to dst.
func (s *Sparse[T]) AppendBinary(dst []byte) ([]byte, error) {
	return sparseFormat.Append(dst, s.encode)
}

// WriteTo writes the set's stored bytes to w.
func (s *Sparse[T]) WriteTo(w io.Writer) (int64, error) { return sparseFormat.Write(w, s.encode) }

// UnmarshalBinary replaces the members with those stored in data, by a Sparse of any
// type. Damaged bytes give [ErrCorrupt], a value that T cannot hold gives
// [ErrOutOfRange], and the set is then unchanged.
func (s *Sparse[T]) UnmarshalBinary(data []byte) error { return sparseFormat.Unmarshal(data, s.decode) }

// ReadFrom is [Sparse.UnmarshalBinary] from a reader. It reads nothing past the set's own bytes.
func (s *Sparse[T]) ReadFrom(r io.Reader) (int64, error) { return sparseFormat.Read(r, s.decode) }

func (s *Sparse[T]) encode(e *envelope.Encoder) error {
	keys := s.view()
	e.Uint8(uint8(ordered.Key(T(0)) >> 63))
	e.Uvarint(uint64(keys.scattered.Len()))
	for run := range keys.scattered.Runs(0, math.MaxUint64) {
		e.Words(run)
	}
	for g := range keys.segments.all() {
		data := bytes.NewBuffer(make([]byte, 0, g.lows.GetSerializedSizeInBytes()))
		if _, err := g.lows.WriteTo(data); err != nil {
			return err
		}
		e.Uint32(uint32(g.base >> 32))
		e.Raw(data.Bytes())
	}
	return nil
}

func (s *Sparse[T]) decode(d *envelope.Decoder) (commit func(), err error) {
	signed := d.Uint8()
	scattered := d.Words(d.Uvarint())
	switch {
	case signed > 1:
		return nil, envelope.Corrupt("the signedness is %d, not 0 or 1", signed)
	case !isAscending(scattered):
		return nil, envelope.Corrupt("the scattered values are out of order")
	}
	keys := keySet{scattered: blocks.Of(scattered)}
	if err := keys.readSegments(d.Raw(uint64(d.Len()))); err != nil {
		return nil, err
	}
	if err := checkKeys[T](&keys, signed == 1); err != nil {
		return nil, err
	}
	if ordered.IsSigned[T]() != (signed == 1) {
		keys.flipSignedness()
	}
	return func() { s.edit().replace(keys) }, nil
}

// readSegments reads segments to the end of data, into a set that has its scattered members.
func (s *keySet) readSegments(data []byte) error {
	in := portableReader{r: bytes.NewReader(data)}
	for in.total < int64(len(data)) && in.err == nil {
		base := uint64(le.Uint32(in.read(4))) << 32
		in.readBitmap()
		lows := in.bitmap()
		switch {
		case len(s.segments.runFrom(base)) > 0:
			in.fail("segment %d is out of order", base>>32)
		case lows.IsEmpty():
			in.fail("segment %d is empty", base>>32)
		case s.scattered.CountRange(base, base|lowMask) > 0:
			in.fail("segment %d also has scattered values", base>>32)
		}
		if in.err == nil {
			s.segments.unite(base, lows)
		}
	}
	return in.err
}

// flipSignedness turns the keys of signed values into those of the same values
// unsigned, or the reverse. Both types must hold them all.
func (s *keySet) flipSignedness() {
	keys := s.scattered.Keys()
	for i := range keys {
		keys[i] ^= 1 << 63
	}
	flipped := keySet{scattered: blocks.Of(keys)}
	for g := range s.segments.all() {
		flipped.segments.unite(g.base^1<<63, g.lows)
	}
	s.replace(flipped)
}
