package bitmap

import (
	"io"

	"example.com/ashlar.git/internal/envelope"
)

var denseFormat = envelope.Format{Package: "bitmap", Kind: envelope.DenseBitmap, Version: 1, MaxPayload: 8 * maxWords}

// MarshalBinary returns the set's stored bytes, which end in a checksum.
func (d *Dense) MarshalBinary() ([]byte, error) { return d.AppendBinary(nil) }

// AppendBinary appends the set's stored bytes to dst.
func (d *Dense) AppendBinary(dst []byte) ([]byte, error) { return denseFormat.Append(dst, d.encode) }

// WriteTo writes the set's stored bytes to w.
func (d *Dense) WriteTo(w io.Writer) (int64, error) { return denseFormat.Write(w, d.encode) }

// UnmarshalBinary replaces the members with those stored in data. Damaged bytes
// give an error that wraps [ErrCorrupt], and change nothing.
func (d *Dense) UnmarshalBinary(data []byte) error { return denseFormat.Unmarshal(data, d.decode) }

// ReadFrom is [Dense.UnmarshalBinary] from a reader. It reads nothing past the set's own bytes.
func (d *Dense) ReadFrom(r io.Reader) (int64, error) { return denseFormat.Read(r, d.decode) }

func (d *Dense) encode(e *envelope.Encoder) error {
	e.Words(d.Words())
	return nil
}

func (d *Dense) decode(in *envelope.Decoder) (commit func(), err error) {
	words := in.Words(uint64(in.Len() / 8))
	if n := len(words); n > 0 && words[n-1] == 0 {
		return nil, envelope.Corrupt("the last of %d words is zero", n)
	}
	return func() { *d = Dense{words: words} }, nil
}
