package layout

import (
	"fmt"

	"example.com/ashlar.git/hashing"
)

// BatchSize is the most hashes that one batch call takes: enough to hide the
// wait for memory, and few enough that what is prefetched stays in cache.
const BatchSize = 256

// A Batch is the scratch space of a batch call, which keeps it on its stack.
type Batch struct {
	hashes  [BatchSize]uint64
	results [BatchSize]bool
}

// NextBatch hashes a batch of keys from start. It returns the hashes and their
// part of results, or scratch space if results is nil.
func NextBatch[K any](b *Batch, h hashing.Hasher[K], keys []K, results []bool, start int) ([]uint64, []bool) {
	n := min(len(keys)-start, BatchSize)
	h.SumMany(keys[start:start+n], b.hashes[:n])
	if results == nil {
		return b.hashes[:n], b.results[:n]
	}
	return b.hashes[:n], results[start : start+n]
}

// CheckResults panics, in the name of a package, if there is no room for a result for each key.
func CheckResults(pkg string, keys int, results []bool) {
	if len(results) < keys {
		panic(fmt.Sprintf("%s: room for %d results for %d keys", pkg, len(results), keys))
	}
}

// Count returns 1 for true and 0 for false, which compiles to no branch.
func Count(b bool) int {
	if b {
		return 1
	}
	return 0
}
