package guava

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"example.com/ashlar.git/bloom/internal/layout"
	"example.com/ashlar.git/internal/envelope"
	"example.com/ashlar.git/internal/mem"
	"example.com/ashlar.git/internal/simd"
)

// headerSize covers a strategy byte, a byte for the number of hashes, and a count of words.
const headerSize = 6

// MarshalBinary returns the bytes that Guava's writeTo would write.
func (f *Filter[K]) MarshalBinary() ([]byte, error) { return f.AppendBinary(nil) }

// AppendBinary appends what MarshalBinary returns to dst.
func (f *Filter[K]) AppendBinary(dst []byte) ([]byte, error) {
	if len(f.words) == 0 {
		return dst, fmt.Errorf("guava: %w", layout.ErrZero)
	}
	dst = append(slices.Grow(dst, headerSize+f.SizeBytes()), f.strategy, f.hashes)
	dst = binary.BigEndian.AppendUint32(dst, uint32(len(f.words)))
	for _, word := range f.words {
		dst = binary.BigEndian.AppendUint64(dst, word)
	}
	return dst, nil
}

// WriteTo writes what MarshalBinary returns to w.
func (f *Filter[K]) WriteTo(w io.Writer) (int64, error) {
	data, err := f.MarshalBinary()
	if err != nil {
		return 0, err
	}
	return bytes.NewReader(data).WriteTo(w)
}

// UnmarshalBinary replaces the filter with the one that Guava's writeTo wrote to
// data. On error nothing changes. The format has no checksum, so damage to the
// bits themselves cannot be seen.
func (f *Filter[K]) UnmarshalBinary(data []byte) error {
	size, err := checkHeader(data)
	switch {
	case err != nil:
	case len(data) < size:
		err = truncated(len(data), size)
	case len(data) > size:
		err = envelope.Corrupt("%d trailing bytes after the filter", len(data)-size)
	}
	if err != nil {
		return fmt.Errorf("guava: %w", err)
	}
	words := mem.Words((size - headerSize) / 8)
	for i := range words {
		words[i] = binary.BigEndian.Uint64(data[headerSize+8*i:])
	}
	*f = Filter[K]{words: words, set: simd.OnesCount(words), strategy: data[0], hashes: data[1]}
	return nil
}

// ReadFrom is UnmarshalBinary from a stream. It reads one filter and nothing past it.
func (f *Filter[K]) ReadFrom(r io.Reader) (int64, error) {
	data, err := envelope.ReadMore(r, nil, headerSize)
	var size int
	if err == nil {
		size, err = checkHeader(data)
	}
	if err == nil {
		data, err = envelope.ReadMore(r, data, size-headerSize)
	}
	if err != nil {
		return int64(len(data)), fmt.Errorf("guava: %w", err)
	}
	return int64(len(data)), f.UnmarshalBinary(data)
}

// checkHeader returns the size of the whole filter that data begins.
func checkHeader(data []byte) (size int, err error) {
	if len(data) < headerSize {
		return 0, truncated(len(data), headerSize)
	}
	switch words := int32(binary.BigEndian.Uint32(data[2:])); {
	case data[0] > murmur128Mitz64:
		return 0, envelope.Corrupt("not what Guava's writeTo writes: the strategy byte is %d, not 0 or 1", data[0])
	case data[1] == 0:
		return 0, envelope.Corrupt("the number of hashes is 0")
	case words < 1 || int(words) > maxWords:
		return 0, envelope.Corrupt("the header claims %d words; it must be from 1 to %d", words, maxWords)
	default:
		return headerSize + 8*int(words), nil
	}
}

func truncated(have, want int) error {
	return envelope.Corrupt("truncated after %d of %d bytes: %w", have, want, io.ErrUnexpectedEOF)
}
