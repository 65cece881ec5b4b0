package hashring

import (
	"crypto/md5"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"strings"
	"unsafe"

	"example.com/ashlar.git/hashing"
)

// A KeyHash is one of twemproxy's "hash" settings.
type KeyHash uint8

// The key hashes of [Twemproxy].
const (
	MD5     KeyHash = iota + 1 // "md5"
	FNV1a64                    // "fnv1a_64", its default
)

// String returns the constant's name.
func (h KeyHash) String() string {
	switch h {
	case MD5:
		return "MD5"
	case FNV1a64:
		return "FNV1a64"
	default:
		return fmt.Sprintf("KeyHash(%d)", uint8(h))
	}
}

// Hash returns the hash by which the ring places key, for [Ring.GetHash] and
// [Move]. It is the XXH64 of the key or its hash tag; under [Nginx], [Libmemcached]
// and [Twemproxy], that program's 32-bit hash.
func (r *Ring[V]) Hash(key string) uint64 { return r.config.hash(key) }

func (c *Config) hash(key string) uint64 {
	if c.HashTags {
		key = hashTag(key)
	}
	switch p := &c.Placement; {
	case p.scheme <= virtualNodes:
		return hashing.String(key)
	case p.scheme == nginx:
		return uint64(crc(asBytes(key)))
	case p.scheme == twemproxy && key == "":
		return 0 // twemproxy does not hash it
	case p.hash == FNV1a64:
		return uint64(twemproxyFNV(key))
	default:
		sum := md5.Sum(asBytes(key))
		return uint64(binary.LittleEndian.Uint32(sum[:]))
	}
}

// position returns the place of a key on the ring.
func (c *Config) position(key string) uint32 {
	if c.Placement.scheme <= virtualNodes && !c.HashTags {
		return c.Placement.position(hashing.String(key)) // spares the usual case a call
	}
	return c.Placement.position(c.hash(key))
}

// hashOnly reduces c to what decides the hash of a key.
func (c *Config) hashOnly() Config {
	reduced := *c
	if c.Placement.scheme <= virtualNodes {
		reduced.Placement = Placement{}
	}
	return reduced
}

// position returns the place of a hash on the ring, which has 2^32 of them.
func (p *Placement) position(hash uint64) uint32 { return uint32(hash >> p.spareBits()) }

// spareBits is the number of low bits of a hash that do not affect its position.
func (p *Placement) spareBits() uint {
	if p.scheme <= virtualNodes {
		return 32
	}
	return 0
}

func hashTag(key string) string {
	if open := strings.IndexByte(key, '{'); open >= 0 {
		if length := strings.IndexByte(key[open+1:], '}'); length > 0 {
			return key[open+1:][:length]
		}
	}
	return key
}

// twemproxyFNV is twemproxy's "fnv1a_64", which keeps only the low halves of the
// 64-bit constants and reads bytes as x86's signed char.
func twemproxyFNV(key string) uint32 {
	sum := uint32(0x84222325)
	for i := range len(key) {
		sum = (sum ^ uint32(int8(key[i]))) * 0x1b3
	}
	return sum
}

// crcTables[i][b] is what the byte b adds to a CRC when i bytes follow it.
var crcTables = func() (tables [8]crc32.Table) {
	tables[0] = *crc32.IEEETable
	for i := 1; i < len(tables); i++ {
		for b, sum := range &tables[i-1] {
			tables[i][b] = tables[0][byte(sum)] ^ sum>>8
		}
	}
	return tables
}()

// crc is [crc32.ChecksumIEEE], whose argument escapes: calling it would force the
// keys of every lookup, under every placement, onto the heap.
func crc(data []byte) uint32 {
	sum, t := ^uint32(0), &crcTables
	for ; len(data) >= 8; data = data[8:] {
		w := binary.LittleEndian.Uint64(data) ^ uint64(sum)
		sum = t[7][byte(w)] ^ t[6][byte(w>>8)] ^ t[5][byte(w>>16)] ^ t[4][byte(w>>24)] ^
			t[3][byte(w>>32)] ^ t[2][byte(w>>40)] ^ t[1][byte(w>>48)] ^ t[0][w>>56]
	}
	for _, b := range data {
		sum = t[0][byte(sum)^b] ^ sum>>8
	}
	return ^sum
}

// asBytes and asString view a key as the other type. They are sound because the
// hashes only read a key, and nothing keeps it.
func asBytes(key string) []byte  { return unsafe.Slice(unsafe.StringData(key), len(key)) }
func asString(key []byte) string { return unsafe.String(unsafe.SliceData(key), len(key)) }
