package layout

import (
	"math"
	"math/bits"
	"sync/atomic"

	"example.com/ashlar.git/internal/mem"
	"example.com/ashlar.git/internal/simd"
)

// A Stage is one bit array.
//
// If it is shared, lookups, rate and clone may run beside adds, and adds may run
// together if their hashes pick different groups.
type Stage struct {
	Blocks simd.BloomBlocks // the words, unless Classic
	Room   int64            // bits that may still be set; the add that fills the stage can overdraw it
	Plan

	words  []uint64
	limit  int64
	shared bool
}

// newStage wraps words, of which set bits are 1.
func newStage(plan Plan, words []uint64, set int64, shared bool) Stage {
	s := Stage{Plan: plan, words: words, limit: plan.limit(), shared: shared}
	s.Room = s.limit - set
	if !plan.Classic {
		s.Blocks = simd.NewBloomBlocks(words, plan.Probes/simd.BloomBlockWords, shared)
	}
	return s
}

func emptyStage(plan Plan, shared bool) Stage {
	return newStage(plan, mem.Words(int(plan.Words)), 0, shared)
}

// Bits returns the stage's own words.
func (s *Stage) Bits() []uint64 { return s.words }

// Groups returns the number of groups. The classic layout has none, but is
// divided as the blocked one would be, to give keys a lock.
func (p Plan) Groups() uint64 { return max(p.Words/uint64(p.Probes), 1) }

// Set sets the bits of hash and returns how many were clear. The caller takes them from Room.
func (s *Stage) Set(hash uint64) int {
	if s.Classic {
		return s.classicAdd(hash)
	}
	return s.Blocks.Add(hash)
}

func (s *Stage) mark(hashes []uint64, found []bool) {
	if s.Classic {
		s.classicMark(hashes, found)
	} else {
		s.Blocks.Mark(hashes, found)
	}
}

func (s *Stage) addMany(hashes []uint64, added []bool) (keys int) {
	var set int
	if s.Classic {
		keys, set = s.classicAddMany(hashes, added)
	} else {
		keys, set = s.Blocks.AddMany(hashes, added)
	}
	s.Room -= int64(set)
	return keys
}

// holds reports whether adds alone could have set so many bits.
func (s *Stage) holds(set int64) bool { return set <= s.limit+int64(s.Probes) }

// fill returns the part of the bits that are set. It stays below 1, so that estimates stay finite.
func (s *Stage) fill() float64 {
	size := 64 * float64(s.Words)
	return min(float64(s.limit-s.Room), size-0.5) / size
}

// keyCount returns the number of keys that would on average have set as many bits.
func (s *Stage) keyCount() float64 { return math.Log1p(-s.fill()) / s.vacancy() }

// rate returns the exact chance that a random hash is found.
func (s *Stage) rate() float64 {
	if s.Classic {
		return math.Pow(float64(s.limit-s.Room)/(64*float64(s.Words)), float64(s.Probes))
	}
	var sum float64
	for words := s.words; len(words) > 0; {
		group := 1.0
		for range s.Probes / simd.BloomBlockWords {
			patterns := int64(1)
			for i := range simd.BloomBlockWords {
				patterns *= int64(bits.OnesCount64(atomic.LoadUint64(&words[i])))
			}
			group *= float64(patterns) / (1 << 48)
			words = words[simd.BloomBlockWords:]
		}
		sum += group
	}
	return sum / float64(s.Groups())
}

func (s *Stage) clone(shared bool) Stage {
	words := mem.Words(len(s.words))
	if !s.shared {
		copy(words, s.words)
		return newStage(s.Plan, words, s.limit-s.Room, shared)
	}
	for i := range words {
		words[i] = atomic.LoadUint64(&s.words[i])
	}
	return newStage(s.Plan, words, count(words), shared)
}

func count(words []uint64) int64 { return int64(simd.OnesCount(words)) }
