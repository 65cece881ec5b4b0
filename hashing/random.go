package hashing

import "hash/maphash"

// Random hashes any comparable key under a secret seed, for in-memory tables
// that chosen keys must not flood. Its hashes mean nothing to another Random or
// another process, so they are never stored. It is safe for concurrent use.
// Make one with [NewRandom].
type Random[K comparable] struct{ seed maphash.Seed }

// NewRandom returns a hasher with a new random seed.
func NewRandom[K comparable]() Random[K] { return Random[K]{maphash.MakeSeed()} }

// Sum returns the hash of key. Keys that are == have the same hash.
func (r Random[K]) Sum(key K) uint64 { return maphash.Comparable(r.seed, key) }
