package layout

import (
	"math/bits"
	"sync/atomic"

	"example.com/ashlar.git/internal/simd"
)

const maxProbes = 64

// Each of a key's bits has its own multiplier. Stepping by a second hash, as is
// usual, gives a small filter too few patterns to reach a low rate.
var multipliers = func() (odd [maxProbes]uint64) {
	for i := range odd {
		odd[i] = simd.Mix(uint64(i)) | 1
	}
	return odd
}()

// classicBit returns the word and the bit in it that a product of hash and multiplier picks.
func classicBit(words []uint64, product uint64) (word *uint64, bit uint64) {
	position, _ := bits.Mul64(product, 64*uint64(len(words)))
	return &words[position/64], position % 64
}

func (s *Stage) classicContains(hash uint64) bool {
	for _, multiplier := range multipliers[:s.Probes] {
		if word, bit := classicBit(s.words, hash*multiplier); atomic.LoadUint64(word)>>bit&1 == 0 {
			return false
		}
	}
	return true
}

func (s *Stage) classicAdd(hash uint64) (set int) {
	words, shared := s.words, s.shared
	for _, multiplier := range multipliers[:s.Probes] {
		word, bit := classicBit(words, hash*multiplier)
		old := atomic.LoadUint64(word)
		if !shared {
			*word = old | 1<<bit
		} else if old>>bit&1 == 0 {
			old = atomic.OrUint64(word, 1<<bit)
		}
		set += int(^old >> bit & 1)
	}
	return set
}

// classicMark tests one bit of every key that is still in question, then the
// next. With no branch on a bit, the cache misses of a round overlap.
func (s *Stage) classicMark(hashes []uint64, found []bool) {
	var buffer [BatchSize]uint8
	open, words := buffer[:len(hashes)], s.words
	for i := range open {
		open[i] = uint8(i)
	}
	for _, multiplier := range multipliers[:s.Probes] {
		var kept uint64
		for _, i := range open {
			word, bit := classicBit(words, hashes[i]*multiplier)
			buffer[uint8(kept)] = i
			kept += atomic.LoadUint64(word) >> bit & 1
		}
		open = open[:kept]
	}
	for _, i := range open {
		found[i] = true
	}
}

func (s *Stage) classicAddMany(hashes []uint64, added []bool) (keys, set int) {
	for i, hash := range hashes {
		n := s.classicAdd(hash)
		added[i] = n > 0
		keys, set = keys+min(n, 1), set+n
	}
	return keys, set
}
