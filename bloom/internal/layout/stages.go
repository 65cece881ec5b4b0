package layout

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"example.com/ashlar.git/internal/mem"
	"example.com/ashlar.git/internal/simd"
)

// Stages is a whole filter of hashes. The zero value contains nothing and cannot be added to.
type Stages struct {
	Newest Stage
	// Simple says that Newest is the only stage and is blocked, so that a hot path
	// can go straight to its Blocks.
	Simple bool
	Config Config

	older []Stage // oldest first; full, and never added to
}

// New returns an empty filter. c must have passed Check. See [Stage] for shared.
func New(c Config, shared bool) Stages {
	return assemble(c, nil, emptyStage(c.Plan(0), shared))
}

// FromBits returns the fixed filter whose one stage has the given plan and words.
func FromBits(c Config, plan Plan, words []uint64) Stages {
	return assemble(c, nil, newStage(plan, words, count(words), false))
}

func assemble(c Config, older []Stage, newest Stage) Stages {
	return Stages{Newest: newest, Simple: len(older) == 0 && !c.Classic, Config: c, older: older}
}

// IsZero reports whether s is the zero value.
func (s *Stages) IsZero() bool { return s.Config.Capacity == 0 }

// all yields the stages, oldest first.
func (s *Stages) all(yield func(int, *Stage) bool) {
	for i := range s.depth() {
		if !yield(i, s.stage(i)) {
			return
		}
	}
}

// depth returns the number of stages.
func (s *Stages) depth() int {
	if s.IsZero() {
		return 0
	}
	return len(s.older) + 1
}

func (s *Stages) stage(i int) *Stage {
	if i == len(s.older) {
		return &s.Newest
	}
	return &s.older[i]
}

// push makes next the newest stage. Copies of s keep the stages that they had.
func (s *Stages) push(next Stage) {
	*s = assemble(s.Config, append(slices.Clip(s.older), s.Newest), next)
}

// Contains reports whether some stage has hash.
func (s *Stages) Contains(hash uint64) bool {
	if s.Config.Classic || s.IsZero() {
		return s.Config.Classic && (s.Newest.classicContains(hash) || s.olderHits(hash) != 0)
	}
	hits := Count(s.Newest.Blocks.Contains(hash))
	if len(s.older) > 0 {
		hits |= s.olderHits(hash)
	}
	return hits != 0
}

// olderHits is nonzero if an older stage has hash. It asks every blocked one: a
// branch on each answer would make their cache misses wait for one another.
func (s *Stages) olderHits(hash uint64) (hits int) {
	for i := range s.older {
		if stage := &s.older[i]; !stage.Classic {
			hits |= Count(stage.Blocks.Contains(hash))
		} else if stage.classicContains(hash) {
			return 1
		}
	}
	return hits
}

// Add adds hash, growing if need be, and reports whether it was new.
func (s *Stages) Add(hash uint64) bool {
	if s.olderHits(hash) != 0 {
		return false
	}
	if s.Newest.Room <= 0 {
		if s.IsZero() {
			panic("bloom: Add to a zero filter; make it with a constructor or load it first")
		}
		if s.Contains(hash) {
			return false
		}
		s.push(emptyStage(s.Config.Plan(s.depth()), s.Newest.shared))
	}
	return s.Spend(s.Newest.Set(hash))
}

// Spend accounts for the bits that one add set in Newest, and reports whether there were any.
func (s *Stages) Spend(set int) bool {
	s.Newest.Room -= int64(set)
	return set > 0
}

// Mark sets found[i] where Contains(hashes[i]), for one batch, and leaves the rest as they are.
func (s *Stages) Mark(hashes []uint64, found []bool) {
	for _, stage := range s.all {
		stage.mark(hashes, found)
	}
}

// AddMany is Add on each hash of one batch. It returns how many were new.
func (s *Stages) AddMany(hashes []uint64, added []bool) (keys int) {
	for len(hashes) > 0 {
		n := len(hashes)
		if room := s.Newest.Room; room <= int64(n*s.Newest.Probes) {
			n = int(max(room, 0)) / max(s.Newest.Probes, 1) // so many cannot overfill the stage
		}
		switch {
		case n == 0:
			n = 1
			if added[0] = s.Add(hashes[0]); added[0] {
				keys++
			}
		case len(s.older) == 0:
			keys += s.Newest.addMany(hashes[:n], added)
		default:
			keys += s.addUnlessOlder(hashes[:n], added[:n])
		}
		hashes, added = hashes[n:], added[n:]
	}
	return keys
}

// addUnlessOlder adds to the newest stage the hashes that no older one has.
func (s *Stages) addUnlessOlder(hashes []uint64, added []bool) (keys int) {
	var (
		known, fresh [BatchSize]bool
		rest         [BatchSize]uint64
		origin       [BatchSize]uint8
		n            int
	)
	for i := range s.older {
		s.older[i].mark(hashes, known[:])
	}
	for i, hash := range hashes {
		rest[n], origin[n] = hash, uint8(i)
		n += Count(!known[i])
	}
	keys = s.Newest.addMany(rest[:n], fresh[:])
	clear(added)
	for j, i := range origin[:n] {
		added[i] = fresh[j]
	}
	return keys
}

// Len estimates the number of distinct hashes added.
func (s *Stages) Len() int {
	keys, reached := 0.0, 1.0 // a new key that an older stage claims to have never reaches a later one
	for i, stage := range s.all {
		keys += stage.keyCount() / reached
		if i < len(s.older) {
			reached *= 1 - math.Pow(stage.fill(), float64(stage.Probes))
		}
	}
	return RoundKeys(keys)
}

// RoundKeys returns the int nearest to an estimate, which can pass a 32-bit one.
func RoundKeys(keys float64) int { return int(min(int64(math.Round(keys)), math.MaxInt)) }

// Rate returns the chance that a random hash is found. It scans every blocked stage.
func (s *Stages) Rate() (rate float64) {
	for _, stage := range s.all {
		rate = Either(rate, stage.rate())
	}
	return rate
}

// Either returns the chance of at least one of two independent events.
func Either(a, b float64) float64 { return a + b*(1-a) }

// SizeBytes returns the size of the bit arrays.
func (s *Stages) SizeBytes() (size int) {
	for _, stage := range s.all {
		size += 8 * len(stage.words)
	}
	return size
}

// Clear empties the first stage and drops the others.
func (s *Stages) Clear() {
	switch {
	case s.IsZero():
	case s.Newest.shared: // lookups may be reading the old words
		*s = assemble(s.Config, nil, emptyStage(s.stage(0).Plan, true))
	default:
		first := *s.stage(0)
		clear(first.words)
		first.Room = first.limit
		*s = assemble(s.Config, nil, first)
	}
}

// Clone returns an independent copy, shared or not.
func (s *Stages) Clone(shared bool) Stages {
	if s.IsZero() {
		return Stages{}
	}
	var older []Stage
	for i := range s.older {
		older = append(older, s.older[i].clone(shared))
	}
	return assemble(s.Config, older, s.Newest.clone(shared))
}

// Equal reports whether the configurations and all the bits are the same.
func (s *Stages) Equal(other *Stages) bool {
	if s.Config != other.Config || s.depth() != other.depth() {
		return false
	}
	for i, stage := range s.all {
		if !bytes.Equal(mem.Bytes(stage.words), mem.Bytes(other.stage(i).words)) {
			return false
		}
	}
	return true
}

// Union adds other's hashes, stage by stage, or returns an error and changes nothing.
func (s *Stages) Union(other *Stages) error {
	if s.Config != other.Config {
		return fmt.Errorf("%w: one has the configuration %v, the other %v", ErrIncompatible, s.Config, other.Config)
	}
	common := min(s.depth(), other.depth())
	counts := make([]int64, 0, 8)
	for i := range common {
		ours, theirs := s.stage(i), other.stage(i)
		if ours.Words != theirs.Words {
			return fmt.Errorf("%w: stage %d has %d words in one and %d in the other", ErrIncompatible, i, ours.Words, theirs.Words)
		}
		counts = append(counts, int64(simd.CombineCount(simd.Or, ours.words, theirs.words)))
		if !ours.holds(counts[i]) {
			return fmt.Errorf("%w: the union of about %d and %d keys does not fit a Capacity of %d; size both filters for the union",
				ErrOverfull, s.Len(), other.Len(), s.Config.Capacity)
		}
	}
	for i, set := range counts {
		ours := s.stage(i)
		simd.Combine(simd.Or, ours.words, ours.words, other.stage(i).words)
		ours.Room = ours.limit - set
	}
	for i := common; i < other.depth(); i++ {
		s.push(other.stage(i).clone(s.Newest.shared))
	}
	return nil
}
