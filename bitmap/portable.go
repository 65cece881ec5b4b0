package bitmap

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
	"golang.org/x/exp/constraints"

	"example.com/ashlar.git/internal/envelope"
)

// This file handles one 32-bit bitmap in the portable Roaring format, as far as
// roaring itself cannot: finding its end without trusting its header, and going
// straight between its bytes and sorted keys.
// The format is at https://github.com/RoaringBitmap/RoaringFormatSpec.
const (
	cookieNoRuns   = 12346
	cookieWithRuns = 12347
	maxContainers  = 1 << 16
	fewContainers  = 4    // with runs, fewer than this have no table of offsets
	maxArrayKeys   = 4096 // a container with more is a bitmap, unless it is runs
	bitmapBytes    = 8192
)

var le = binary.LittleEndian

// appendPortable appends the bitmap of the sorted keys of one segment.
func appendPortable[K constraints.Integer](dst []byte, keys []K) []byte {
	containers, start := int(countContainers(keys)), len(dst)
	dst = slices.Grow(dst, 8+8*containers+min(2*len(keys), bitmapBytes*containers))
	dst = le.AppendUint32(le.AppendUint32(dst, cookieNoRuns), uint32(containers))
	entry := len(dst) // of the next container in the table of keys and counts; its offset is in the table after
	dst = dst[:len(dst)+8*containers]
	for group := range byPrefix(keys, containerMask) {
		le.PutUint32(dst[entry:], uint32(group[0])>>16|uint32(len(group)-1)<<16)
		le.PutUint32(dst[entry+4*containers:], uint32(len(dst)-start))
		entry += 4

		body := dst[len(dst):][:min(2*len(group), bitmapBytes)]
		dst = dst[:len(dst)+len(body)]
		if len(group) <= maxArrayKeys {
			for i, key := range group {
				le.PutUint16(body[2*i:], uint16(key))
			}
			continue
		}
		clear(body)
		for _, key := range group {
			body[uint16(key)/8] |= 1 << (uint16(key) % 8)
		}
	}
	return dst
}

// roaringOf returns the bitmap of the sorted keys of one segment.
func roaringOf[K constraints.Integer](keys []K) *roaring.Bitmap {
	lows := roaring.New()
	if !areCrowded(keys) {
		addLows(lows, keys)
	} else if err := lows.UnmarshalBinary(appendPortable(nil, keys)); err != nil { // several times as fast as adding
		panic("bitmap: roaring refused a well-formed bitmap: " + err.Error())
	}
	return lows
}

func addLows[K constraints.Integer](lows *roaring.Bitmap, keys []K) {
	var batch [64]uint32
	for chunk := range slices.Chunk(keys, len(batch)) {
		for i, key := range chunk {
			batch[i] = uint32(key)
		}
		lows.AddMany(batch[:len(chunk)])
	}
}

// A portableReader reads bitmaps, taking no byte past the last and allocating only
// for bytes that have arrived. After its first failure it returns zeros.
type portableReader struct {
	r     io.Reader
	total int64 // bytes read
	err   error

	// The bitmap read last.
	data    []byte
	entries []byte // for each container, its key and its count less one
	count   uint64
	arrays  []byte // the containers, if they are all arrays
}

// read appends n bytes to p.data and returns them.
func (p *portableReader) read(n int) []byte {
	start := len(p.data)
	if p.err == nil {
		p.data, p.err = envelope.ReadMore(p.r, slices.Grow(p.data, min(n, start+64)), n)
		p.total += int64(len(p.data) - start)
		if errors.Is(p.err, io.EOF) && p.total > 0 { // only an empty stream ends cleanly
			p.err = envelope.Corrupt("truncated after %d bytes: %w", p.total, io.ErrUnexpectedEOF)
		}
	}
	if p.err != nil {
		return make([]byte, 8)
	}
	return p.data[start:]
}

func (p *portableReader) fail(format string, args ...any) {
	if p.err == nil {
		p.err = envelope.Corrupt(format, args...)
	}
}

// readBitmap reads the bytes of the next bitmap.
func (p *portableReader) readBitmap() {
	p.data, p.entries, p.count, p.arrays = p.data[:0], nil, 0, nil
	containers, isRuns := p.readCookie()
	tables := 8 * containers
	if isRuns != nil && containers < fewContainers {
		tables = 4 * containers
	}
	if entries := p.read(tables); p.err == nil {
		p.entries = entries[:4*containers]
	}

	pending := 0 // bytes of containers, to be read in one call
	for i := 0; i < containers && p.err == nil; i++ {
		count := int(le.Uint16(p.entries[4*i+2:])) + 1
		p.count += uint64(count)
		if isRuns != nil && isRuns[i/8]>>(i%8)&1 != 0 {
			data := p.read(pending + 2)
			pending = 4 * int(le.Uint16(data[len(data)-2:]))
		} else {
			pending += min(2*count, bitmapBytes)
		}
	}
	if data := p.read(pending); p.err == nil && isRuns == nil && p.count <= maxArrayKeys {
		p.arrays = data
	}
}

// readCookie returns the number of containers and, if any may be runs, a bit for each that says so.
func (p *portableReader) readCookie() (containers int, isRuns []byte) {
	switch cookie := le.Uint32(p.read(4)); {
	case uint16(cookie) == cookieWithRuns:
		containers = int(cookie>>16) + 1
		return containers, p.read((containers + 7) / 8)
	case cookie != cookieNoRuns:
		p.fail("not a Roaring bitmap of this width: the cookie is %#x", cookie)
	}
	claimed := le.Uint32(p.read(4))
	if claimed > maxContainers {
		p.fail("a Roaring bitmap claims %d containers", claimed)
		return 0, nil
	}
	return int(claimed), nil
}

// bitmap returns the bitmap read last, validated.
func (p *portableReader) bitmap() *roaring.Bitmap {
	lows := roaring.New()
	if p.err != nil {
		return lows
	}
	_, err := lows.ReadFrom(bytes.NewReader(p.data))
	if err == nil {
		err = lows.Validate()
	}
	if err != nil {
		p.fail("malformed Roaring bitmap: %w", err)
	} else if count := lows.GetCardinality(); count != p.count {
		p.fail("a Roaring bitmap has %d values where its header says %d", count, p.count)
	}
	return lows
}

// appendKeys appends the keys of the bitmap read last, which is all arrays.
func (p *portableReader) appendKeys(keys []uint64, base uint64) []uint64 {
	start, arrays := len(keys), p.arrays
	for entries := p.entries; len(entries) > 0; entries = entries[4:] {
		container := base | uint64(le.Uint16(entries))<<16
		for range int(le.Uint16(entries[2:])) + 1 {
			keys, arrays = append(keys, container|uint64(le.Uint16(arrays))), arrays[2:]
		}
	}
	if !isAscending(keys[start:]) {
		p.fail("the values of a Roaring bitmap are out of order")
	}
	return keys
}
