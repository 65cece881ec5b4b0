package envelope

import (
	"encoding/binary"
	"io"
	"slices"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sys/cpu"

	"example.com/ashlar.git/internal/mem"
)

// Encode describes a payload to e.
type Encode func(e *Encoder) error

// An Encoder collects a payload. Large arrays are referred to, not copied, so
// they must stay unchanged until the Format's call returns.
type Encoder struct {
	parts [][]byte // finished parts, in order
	tail  []byte   // small fields since the last part
}

// Grow makes room for n more bytes of small fields.
func (e *Encoder) Grow(n int) { e.tail = slices.Grow(e.tail, n) }

// Uint8 adds one byte.
func (e *Encoder) Uint8(v uint8) { e.tail = append(e.tail, v) }

// Uint32 adds four bytes.
func (e *Encoder) Uint32(v uint32) { e.tail = binary.LittleEndian.AppendUint32(e.tail, v) }

// Uint64 adds eight bytes.
func (e *Encoder) Uint64(v uint64) { e.tail = binary.LittleEndian.AppendUint64(e.tail, v) }

// Uvarint adds v in one to ten bytes, as encoding/binary does.
func (e *Encoder) Uvarint(v uint64) { e.tail = binary.AppendUvarint(e.tail, v) }

// Text adds the length of v as a Uvarint, then its bytes.
func (e *Encoder) Text(v string) {
	e.Uvarint(uint64(len(v)))
	e.tail = append(e.tail, v...)
}

// Raw adds b with no length.
func (e *Encoder) Raw(b []byte) {
	const worthReferring = 1024
	if len(b) < worthReferring {
		e.tail = append(e.tail, b...)
		return
	}
	e.parts = append(e.parts, e.tail, b)
	e.tail = e.tail[len(e.tail):]
}

// Words adds eight bytes for each word, with no length.
func (e *Encoder) Words(words []uint64) {
	if !cpu.IsBigEndian {
		e.Raw(mem.Bytes(words))
		return
	}
	e.Grow(8 * len(words))
	for _, word := range words {
		e.Uint64(word)
	}
}

// frame returns the parts of the whole envelope, and their total size.
func (f Format) frame(encode Encode) (parts [][]byte, size int, err error) {
	var e Encoder
	e.Grow(128)
	e.Raw([]byte(magic))
	e.Uint32(uint32(f.Kind) | uint32(f.Version)<<16)
	e.Uint64(0) // the length, once it is known
	if err := encode(&e); err != nil {
		return nil, 0, f.wrap(err)
	}
	e.parts = append(e.parts, e.tail)
	parts = e.parts
	for _, part := range parts {
		size += len(part)
	}
	binary.LittleEndian.PutUint64(parts[0][8:], uint64(size-HeaderSize))

	digest := xxhash.New()
	for _, part := range parts {
		_, _ = digest.Write(part) // never fails
	}
	last := &parts[len(parts)-1]
	*last = binary.LittleEndian.AppendUint64(*last, digest.Sum64())
	return parts, size + ChecksumSize, nil
}

// Append appends an envelope to dst. On error it returns dst as it was.
func (f Format) Append(dst []byte, encode Encode) ([]byte, error) {
	parts, size, err := f.frame(encode)
	if err != nil {
		return dst, err
	}
	if dst == nil && len(parts) == 1 {
		return parts[0], nil
	}
	dst = slices.Grow(dst, size)
	for _, part := range parts {
		dst = append(dst, part...)
	}
	return dst, nil
}

// Write writes an envelope to w and returns the number of bytes written.
func (f Format) Write(w io.Writer, encode Encode) (int64, error) {
	parts, _, err := f.frame(encode)
	if err != nil {
		return 0, err
	}
	var written int64
	for _, part := range parts {
		if len(part) == 0 {
			continue
		}
		n, err := w.Write(part)
		written += int64(n)
		if err == nil && n < len(part) {
			err = io.ErrShortWrite
		}
		if err != nil {
			return written, f.wrap(err)
		}
	}
	return written, nil
}
