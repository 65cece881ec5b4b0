package envelope

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/cespare/xxhash/v2"

	"example.com/ashlar.git/internal/mem"
)

// Decode builds a value from a payload whose checksum is right, and validates
// its structure. It leaves the receiver alone: commit installs the value, and is
// called only if the payload was sound and was read exactly to its end.
type Decode func(d *Decoder) (commit func(), err error)

// Unmarshal loads data, which must be exactly one envelope.
func (f Format) Unmarshal(data []byte, decode Decode) error {
	return f.wrap(f.unmarshal(data, decode))
}

// Read loads one envelope from r, reads nothing past it, and returns the number
// of bytes read. If r is already at its end, the error wraps io.EOF.
func (f Format) Read(r io.Reader, decode Decode) (int64, error) {
	data, err := ReadMore(r, nil, HeaderSize)
	if err != nil {
		return int64(len(data)), f.wrap(err)
	}
	size, err := f.checkHeader(data)
	if err == nil {
		data, err = ReadMore(r, data, size-HeaderSize)
	}
	if err == nil {
		err = f.unmarshal(data, decode)
	}
	return int64(len(data)), f.wrap(err)
}

func (f Format) unmarshal(data []byte, decode Decode) error {
	size, err := f.checkHeader(data)
	switch {
	case err != nil:
		return err
	case len(data) < size:
		return truncated(len(data), size)
	case len(data) > size:
		return Corrupt("%d trailing bytes after the %v", len(data)-size, f.Kind)
	}
	body, checksum := data[:size-ChecksumSize], data[size-ChecksumSize:]
	if xxhash.Sum64(body) != binary.LittleEndian.Uint64(checksum) {
		return Corrupt("checksum mismatch: the %v is damaged", f.Kind)
	}

	d := Decoder{rest: body[HeaderSize:]}
	commit, err := decode(&d)
	// A short payload comes first, as it explains whatever decode made of the zeros.
	if err := cmp.Or(d.err, err); err != nil {
		return err
	}
	if len(d.rest) > 0 {
		return Corrupt("%d unused bytes in the payload", len(d.rest))
	}
	commit()
	return nil
}

// checkHeader returns the size of the whole envelope that data begins.
func (f Format) checkHeader(data []byte) (size int, err error) {
	if start := data[:min(len(data), len(magic))]; !bytes.HasPrefix([]byte(magic), start) {
		return 0, Corrupt("not an Ashlar format: the magic is %q, not %q", start, magic)
	}
	if len(data) < HeaderSize {
		return 0, truncated(len(data), HeaderSize)
	}
	kind := Kind(binary.LittleEndian.Uint16(data[4:]))
	version := binary.LittleEndian.Uint16(data[6:])
	length := binary.LittleEndian.Uint64(data[8:])
	limit := min(cmp.Or(f.MaxPayload, maxPayload), math.MaxInt-HeaderSize-ChecksumSize)
	switch {
	case kind != f.Kind:
		return 0, Corrupt("wrong kind: they hold a %v, not a %v", kind, f.Kind)
	case version == 0 || version > f.Version:
		return 0, Corrupt("unknown format version %d: this release reads up to version %d", version, f.Version)
	case length > limit:
		return 0, Corrupt("the header claims a length of %d bytes, over the limit of %d", length, limit)
	}
	return HeaderSize + int(length) + ChecksumSize, nil
}

func truncated(have, want int) error {
	cause := io.ErrUnexpectedEOF
	if have == 0 {
		cause = io.EOF
	}
	return Corrupt("truncated after %d of %d bytes: %w", have, want, cause)
}

// ReadMore appends exactly n bytes of r to data, or as many as it can and an
// error. It trusts n for nothing: memory grows with the bytes that arrive.
func ReadMore(r io.Reader, data []byte, n int) ([]byte, error) {
	const firstStep, growth = 4096, 4
	want := len(data) + n
	for len(data) < want {
		if len(data) == cap(data) {
			size := max(firstStep, growth*int64(len(data)))
			if size < int64(want) {
				size = max(size, int64(len(data))+remaining(r))
			}
			data = append(mem.Make[byte](int(min(size, int64(want))))[:0], data...)
		}
		got, err := io.ReadFull(r, data[len(data):min(cap(data), want)])
		data = data[:len(data)+got]
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return data, truncated(len(data), want)
		}
		if err != nil {
			return data, fmt.Errorf("after %d bytes: %w", len(data), err)
		}
	}
	return data, nil
}

// remaining returns how many bytes r is known to hold, so that the common
// sources need one allocation.
func remaining(r io.Reader) int64 {
	switch r := r.(type) {
	case *bytes.Reader:
		return int64(r.Len())
	case *bytes.Buffer:
		return int64(r.Len())
	case *os.File:
		info, statErr := r.Stat()
		offset, seekErr := r.Seek(0, io.SeekCurrent)
		if statErr == nil && seekErr == nil {
			return info.Size() - offset
		}
	}
	return 0
}
