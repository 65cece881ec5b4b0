package hashing

import (
	"hash/maphash"
	"math/bits"
	"reflect"
	"unsafe"

	"example.com/ashlar.git/internal/simd"
)

// Random hashes any comparable key under a secret seed, for in-memory tables
// that chosen keys must not flood. Its hashes mean nothing to another Random or
// another process, so they are never stored. It is safe for concurrent use.
// Make one with [NewRandom].
type Random[K comparable] struct {
	seed        maphash.Seed
	left, right uint64 // secrets drawn from the seed, for integers
	kind        kind
}

// NewRandom returns a hasher with a new random seed.
func NewRandom[K comparable]() Random[K] {
	seed := maphash.MakeSeed()
	k, _ := kindOf(reflect.TypeFor[K]())
	if k == kindString && simd.Best() != simd.Portable {
		k = kindUnresolved // Comparable is the faster for text, except under purego, where it uses reflection
	}
	return Random[K]{seed: seed, left: maphash.String(seed, "left"), right: maphash.String(seed, "right"), kind: k}
}

// Sum returns the hash of key. Keys that are == have the same hash.
func (r Random[K]) Sum(key K) uint64 {
	switch size := unsafe.Sizeof(key); {
	case size <= 8 && (r.kind == kindSigned || r.kind == kindUnsigned):
		// Two keyed wide multiplies, in the manner of wyhash, cost less than the calls inside maphash.
		x := asInteger(&key, false)
		hi, lo := bits.Mul64(x^r.left, bits.RotateLeft64(x, 32)^r.right)
		hi, lo = bits.Mul64(hi^r.left, lo^r.right)
		return hi ^ lo
	case size == unsafe.Sizeof("") && r.kind == kindString:
		return maphash.String(r.seed, asString(&key))
	}
	return maphash.Comparable(r.seed, key)
}
