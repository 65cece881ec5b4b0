package blocks

import (
	"iter"
	"math/bits"

	"example.com/ashlar.git/internal/simd"
)

// Contains reports whether key is a member.
func (s *Set) Contains(key uint64) bool {
	n, b := s.block(key)
	return b.holds(n.keys, key)
}

// ContainsMany sets found[i] to whether keys[i] is a member. It finds several blocks
// before it looks into any, so that their cache misses overlap.
func (s *Set) ContainsMany(keys []uint64, found []bool) {
	var batch [16]struct {
		bounds
		keys []uint64
	}
	for len(keys) > 0 {
		n := min(len(keys), len(batch))
		for i, key := range keys[:n] {
			block, b := s.block(key)
			if batch[i].bounds, batch[i].keys = b, block.keys; len(block.keys) > window {
				near := block.keys[b.guess(block.keys, key):]
				simd.PrefetchMany(near, windowLines[:])
			}
		}
		for i, key := range keys[:n] {
			found[i] = batch[i].holds(batch[i].keys, key)
		}
		keys, found = keys[n:], found[n:]
	}
}

// RunFrom returns the run that starts at the first member at or above key, or
// nothing if there is none. The run is valid until the set changes.
func (s *Set) RunFrom(key uint64) []uint64 {
	n, b := s.block(key)
	i, _ := b.find(n.keys, key)
	if i == len(n.keys) && b.last != everything.last {
		n, _ = s.block(b.last + 1)
		return n.keys
	}
	return n.keys[i:]
}

// RunThrough returns the run that ends at the last member at or below key.
func (s *Set) RunThrough(key uint64) []uint64 {
	n, b := s.block(key)
	i := b.countThrough(n.keys, key)
	if i == 0 && b.first != everything.first {
		n, _ = s.block(b.first - 1)
		return n.keys
	}
	return n.keys[:i]
}

// Runs iterates over the members from first to last. The set must not change meanwhile.
func (s *Set) Runs(first, last uint64) iter.Seq[[]uint64] {
	return func(yield func([]uint64) bool) {
		for from := first; ; {
			run := s.RunFrom(from)
			if len(run) == 0 || run[0] > last {
				return
			}
			if from = run[len(run)-1]; from >= last {
				yield(run[:CountThrough(run, last)])
				return
			}
			if from++; !yield(run) {
				return
			}
		}
	}
}

// Rank returns the number of members at or below key.
func (s *Set) Rank(key uint64) (rank int) {
	n, b := &s.root, everything
	for n.children != nil {
		var i int
		if i, b = n.route(key, b); i < len(n.children)/2 {
			rank += total(n.children[:i])
		} else {
			rank += n.count - total(n.children[i:])
		}
		n = &n.children[i]
	}
	return rank + b.countThrough(n.keys, key)
}

// Select returns the member that has i others below it. i must be less than Len.
func (s *Set) Select(i int) uint64 {
	n := &s.root
	for n.children != nil {
		children := n.children
		for ; i >= children[0].count; children = children[1:] {
			i -= children[0].count
		}
		n = &children[0]
	}
	return n.keys[i]
}

// block returns the block where key belongs.
func (s *Set) block(key uint64) (*node, bounds) {
	n, b := &s.root, everything
	for n.children != nil {
		var i int
		i, b = n.route(key, b)
		n = &n.children[i]
	}
	return n, b
}

// bounds are the smallest and largest key that belong in a node.
type bounds struct{ first, last uint64 }

// route returns the index and the bounds of the child where key belongs.
func (n *node) route(key uint64, b bounds) (int, bounds) {
	i := b.countThrough(n.keys, key)
	if i > 0 {
		b.first = n.keys[i-1]
	}
	if i < len(n.keys) {
		b.last = n.keys[i] - 1
	}
	return i, b
}

// holds reports whether a block has key, with no branch on the answer.
func (b bounds) holds(keys []uint64, key uint64) bool {
	return len(keys) > 0 && keys[max(b.countThrough(keys, key), 1)-1] == key
}

// find returns where key is in a block, or where it would go.
func (b bounds) find(keys []uint64, key uint64) (i int, found bool) {
	i = b.countThrough(keys, key)
	if i > 0 && keys[i-1] == key {
		return i - 1, true
	}
	return i, false
}

// A window is the keys that a search of a node looks at first: four cache lines, and one more key.
const (
	line   = 8
	window = 4 * line
)

var windowLines = [...]uint32{0, line, 2 * line, 3 * line, window}

// guess returns the start of the window where key would be if the keys were evenly spread.
func (b bounds) guess(keys []uint64, key uint64) int {
	// Halving keeps the numbers in int64, which converts to float64 in one instruction.
	share := float64(int64((key-b.first)>>1)) / (float64(int64((b.last-b.first)>>1)) + 1)
	return min(max(int(share*float64(len(keys)))-window/2, 0), len(keys)-window-1)
}

// countThrough is [CountThrough] for a node, which is likely not in the cache. It
// interpolates between the bounds and loads the few cache lines around the guess
// all at once, where a binary search would wait for one after another.
func (b bounds) countThrough(keys []uint64, key uint64) int {
	if len(keys) <= window {
		return CountThrough(keys, key)
	}
	start := b.guess(keys, key)
	near := (*[window + 1]uint64)(keys[start:])
	lines := atMost(near[line], key) + atMost(near[2*line], key) + atMost(near[3*line], key)
	switch {
	case key < near[0]:
		return CountThrough(keys[:start], key)
	case key >= near[window]:
		return start + window + CountThrough(keys[start+window:], key)
	}
	i := line * lines
	i += 4 * atMost(near[i+4], key)
	i += 2 * atMost(near[i+2], key)
	return start + i + atMost(near[i+1], key) + 1
}

// CountThrough returns how many of the sorted keys are at or below key.
func CountThrough(keys []uint64, key uint64) int {
	if len(keys) == 0 {
		return 0
	}
	i := 0
	for n := len(keys); n > 1; n -= n >> 1 {
		i += n >> 1 & -atMost(keys[i+n>>1], key)
	}
	return i + atMost(keys[i], key)
}

// atMost returns 1 if a <= b, or else 0, with no branch to mispredict.
func atMost(a, b uint64) int {
	_, borrow := bits.Sub64(b, a, 0)
	return 1 - int(borrow)
}
