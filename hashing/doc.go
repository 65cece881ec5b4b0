// Package hashing gives every key type one 64-bit hash that is the same in every
// process, on every platform and in every release.
//
// [New] covers text, bytes, byte arrays and integers. [Funnel] hashes a struct
// field by field, and [Func] adopts a hash you already have. Text hashes to its
// plain XXH64, so programs in other languages can reproduce it.
//
// Stable hashes are public knowledge: an adversary who picks the keys can pick
// ones that collide. In-memory tables therefore use [Random], which is seeded
// afresh each time and never stored.
package hashing
