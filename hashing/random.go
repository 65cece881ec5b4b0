package hashing

import (
	"hash/maphash"
	"math/bits"
	"reflect"
	"unsafe"
)

// Random hashes any comparable key under a secret seed, for in-memory tables
// that chosen keys must not flood. Its hashes mean nothing to another Random or
// another process, so they are never stored. It is safe for concurrent use.
// Make one with [NewRandom].
type Random[K comparable] struct {
	seed maphash.Seed
	// Secrets drawn from the seed, for integer keys alone. left is then odd.
	left, right uint64
}

// NewRandom returns a hasher with a new random seed.
func NewRandom[K comparable]() Random[K] {
	r := Random[K]{seed: maphash.MakeSeed()}
	if k, _ := kindOf(reflect.TypeFor[K]()); k == kindSigned || k == kindUnsigned {
		r.left, r.right = maphash.Comparable(r.seed, 0)|1, maphash.Comparable(r.seed, 1)
	}
	return r
}

// Sum returns the hash of key. Keys that are == have the same hash.
func (r Random[K]) Sum(key K) uint64 {
	if unsafe.Sizeof(key) > 8 || r.left == 0 {
		return maphash.Comparable(r.seed, key)
	}
	// Two keyed wide multiplies, in the manner of wyhash, cost less than the calls inside maphash.
	x := asInteger(&key, false)
	hi, lo := bits.Mul64(x^r.left, bits.RotateLeft64(x, 32)^r.right)
	hi, lo = bits.Mul64(hi^r.left, lo^r.right)
	return hi ^ lo
}
