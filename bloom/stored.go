package bloom

import (
	"io"

	"example.com/ashlar.git/bloom/internal/layout"
	"example.com/ashlar.git/internal/envelope"
)

// MarshalBinary returns the filter's stored bytes, which are the same on every platform.
func (f *Filter[K]) MarshalBinary() ([]byte, error) { return f.AppendBinary(nil) }

// AppendBinary appends the filter's stored bytes to dst.
func (f *Filter[K]) AppendBinary(dst []byte) ([]byte, error) {
	return layout.Format.Append(dst, f.encode)
}

// WriteTo writes the filter's stored bytes to w, without copying them first.
func (f *Filter[K]) WriteTo(w io.Writer) (int64, error) { return layout.Format.Write(w, f.encode) }

// UnmarshalBinary replaces the filter, configuration included, with the one that
// data holds. A zero Filter takes on the stored hasher unless it is custom; any
// other must have the same hasher already. On error nothing changes.
func (f *Filter[K]) UnmarshalBinary(data []byte) error {
	return layout.Format.Unmarshal(data, f.decoder(false))
}

// ReadFrom is UnmarshalBinary from a stream. It reads one filter and nothing past it.
func (f *Filter[K]) ReadFrom(r io.Reader) (int64, error) {
	return layout.Format.Read(r, f.decoder(false))
}

func (f *Filter[K]) encode(e *envelope.Encoder) error { return layout.Encode(e, f.hasher, &f.stages) }

func (f *Filter[K]) decoder(shared bool) envelope.Decode {
	return func(d *envelope.Decoder) (func(), error) {
		hasher, stages, err := layout.Decode(d, f.hasher, !f.stages.IsZero(), shared)
		return func() { *f = *newFilter(hasher, stages) }, err
	}
}

// MarshalBinary returns the stored bytes of a snapshot, which has every key added
// before the call. Adds go on meanwhile. A [Filter] loads the same bytes.
func (c *Concurrent[K]) MarshalBinary() ([]byte, error) { return c.AppendBinary(nil) }

// AppendBinary appends what MarshalBinary returns to dst.
func (c *Concurrent[K]) AppendBinary(dst []byte) ([]byte, error) {
	return c.Snapshot().AppendBinary(dst)
}

// WriteTo writes what MarshalBinary returns to w. A slow writer holds up no one.
func (c *Concurrent[K]) WriteTo(w io.Writer) (int64, error) { return c.Snapshot().WriteTo(w) }

// UnmarshalBinary is [Filter.UnmarshalBinary], and replaces the contents in one step.
func (c *Concurrent[K]) UnmarshalBinary(data []byte) error {
	return layout.Format.Unmarshal(data, c.decode)
}

// ReadFrom is UnmarshalBinary from a stream. It reads one filter and nothing past it.
func (c *Concurrent[K]) ReadFrom(r io.Reader) (int64, error) { return layout.Format.Read(r, c.decode) }

func (c *Concurrent[K]) decode(d *envelope.Decoder) (func(), error) {
	loaded := c.current().filter
	commit, err := loaded.decoder(true)(d)
	return func() {
		commit()
		c.replace(func(f *Filter[K]) { *f = loaded })
	}, err
}
