package cuckoo

import (
	"io"

	"example.com/ashlar.git/bloom/internal/layout"
	"example.com/ashlar.git/internal/envelope"
)

var format = envelope.Format{Package: "cuckoo", Kind: envelope.CuckooFilter, Version: 1}

// MarshalBinary returns the filter's stored bytes, which are the same on every platform.
func (f *Filter[K]) MarshalBinary() ([]byte, error) { return f.AppendBinary(nil) }

// AppendBinary appends the filter's stored bytes to dst.
func (f *Filter[K]) AppendBinary(dst []byte) ([]byte, error) { return format.Append(dst, f.encode) }

// WriteTo writes the filter's stored bytes to w, without copying them first.
func (f *Filter[K]) WriteTo(w io.Writer) (int64, error) { return format.Write(w, f.encode) }

// UnmarshalBinary replaces the filter, configuration included, with the one that
// data holds. A zero Filter takes on the stored hasher unless it is custom; any
// other must have the same hasher already. On error nothing changes.
func (f *Filter[K]) UnmarshalBinary(data []byte) error { return format.Unmarshal(data, f.decode) }

// ReadFrom is UnmarshalBinary from a stream. It reads one filter and nothing past it.
func (f *Filter[K]) ReadFrom(r io.Reader) (int64, error) { return format.Read(r, f.decode) }

func (f *Filter[K]) encode(e *envelope.Encoder) error {
	if f.isZero() {
		return layout.ErrZero
	}
	layout.EncodeHasher(e, f.hasher.ID())
	layout.EncodeRange(e, f.config.Capacity, f.config.FalsePositiveRate)
	e.Raw(f.table.data[:f.table.size()])
	return nil
}

func (f *Filter[K]) decode(d *envelope.Decoder) (commit func(), err error) {
	var loaded Filter[K]
	if loaded.hasher, err = layout.DecodeHasher(d, f.hasher, !f.isZero()); err != nil {
		return nil, err
	}
	if loaded.config.Capacity, loaded.config.FalsePositiveRate, err = layout.DecodeRange(d); err != nil {
		return nil, err
	}
	s, err := loaded.config.shape()
	if err != nil {
		return nil, envelope.Corrupt("%w", err)
	}
	slots := d.Raw(s.size())
	if d.Err() != nil {
		return nil, d.Err()
	}
	loaded.table = newTable(s)
	copy(loaded.table.data, slots)
	loaded.len = loaded.table.count()
	return func() { *f = loaded }, nil
}
