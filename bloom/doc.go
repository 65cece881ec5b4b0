// Package bloom tells, in a few bits a key, whether a key is certainly absent from
// a set or probably present. Use it to guard a cache against lookups of keys that
// do not exist, to deduplicate a crawl, or to skip disk reads.
//
// A key that was added is always found. An absent one is found at no more than
// the false-positive rate you ask for, however small the filter and however many
// keys arrive: past its capacity a filter grows, as a map would.
//
//   - [Filter] is for one goroutine, or for many that only read.
//   - [Concurrent] is for many goroutines, and takes no lock to look up.
//   - [Rotating] forgets old keys, for streams that never end.
//
// Keys are strings, byte slices, byte arrays and integers, or any type with a
// [hashing.Funnel]. Hashes are the same on every platform, so a saved filter
// loads anywhere. They are also public: someone who chooses the keys can find
// false positives on purpose.
//
// The subpackages have filters that remove keys (cuckoo), that are shared with
// Java (guava), and that live in Redis (redisfilter).
package bloom
