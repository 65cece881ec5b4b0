// Package envelope frames everything that the library stores:
//
//	"ASHL" | kind uint16 | version uint16 | length uint64 | payload | XXH64 of all before it
//
// Numbers are little-endian. A type describes its payload with an [Encode] and a
// [Decode] function, and its stored-bytes methods are one call each to its [Format].
package envelope

import (
	"errors"
	"fmt"
)

// The frame's fixed parts.
const (
	magic        = "ASHL"
	HeaderSize   = 16
	ChecksumSize = 8
)

// maxPayload is the limit of a Format that sets none: 512 GiB.
const maxPayload = 1 << 39

// ErrCorrupt is wrapped by every error for damaged, truncated or foreign bytes.
// Each package exports it under the same name.
var ErrCorrupt = errors.New("invalid stored bytes")

// Corrupt returns an error that wraps [ErrCorrupt] and names the cause.
func Corrupt(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrCorrupt, fmt.Errorf(format, args...))
}

// A Kind says which type a payload describes. The numbers are stored, so they never change.
type Kind uint16

// The kinds.
const (
	DenseBitmap   Kind = 1
	SparseBitmap  Kind = 2
	Calendar      Kind = 3
	BloomFilter   Kind = 16
	RotatingBloom Kind = 17
	CuckooFilter  Kind = 18
	RedisFilter   Kind = 19
	SortedSet     Kind = 32
	SortedCursor  Kind = 33
)

var kindNames = map[Kind]string{
	DenseBitmap:   "dense bitmap",
	SparseBitmap:  "sparse bitmap",
	Calendar:      "calendar",
	BloomFilter:   "Bloom filter",
	RotatingBloom: "rotating Bloom filter",
	CuckooFilter:  "cuckoo filter",
	RedisFilter:   "record of a Bloom filter in Redis",
	SortedSet:     "sorted set",
	SortedCursor:  "sorted-set cursor",
}

// String names the kind for an error message.
func (k Kind) String() string {
	if name, ok := kindNames[k]; ok {
		return name
	}
	return fmt.Sprintf("structure of unknown kind %d", uint16(k))
}

// A Format is one type's stored form.
type Format struct {
	Package    string // prefixes errors
	Kind       Kind
	Version    uint16 // the one written, from 1; later ones are refused
	MaxPayload uint64 // longer claims are refused unread; 0 means 512 GiB
}

func (f Format) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", f.Package, err)
}
