package bloom

import (
	"fmt"
	"slices"

	"example.com/ashlar.git/bloom/internal/layout"
	"example.com/ashlar.git/hashing"
)

const maxGenerations = 1024

// Rotating is a filter for streams that never end. It keeps the last few
// generations of keys, and [Rotating.Rotate] forgets the oldest. With n
// generations, a key is found until the nth Rotate after it was last added.
//
// It is not safe for concurrent use, but its reading methods never write. The
// zero Rotating is empty and ready to load stored bytes, but adding to it panics.
type Rotating[K any] struct {
	hasher      hashing.Hasher[K]
	config      layout.Config
	generations []generation // newest first
}

type generation struct {
	layout.Stages
	renewed uint64 // keys that have since been added to a newer generation, for Len
}

// NewRotating returns an empty filter of 1 to 1,024 generations. cfg.Capacity is
// the number of keys in one generation, and cfg.FalsePositiveRate holds for all
// of them together.
func NewRotating[K any](cfg Config, generations int) (*Rotating[K], error) {
	return NewRotatingWith(hashing.Hasher[K]{}, cfg, generations)
}

// NewRotatingWith is NewRotating for a filter that hashes with h.
func NewRotatingWith[K any](h hashing.Hasher[K], cfg Config, generations int) (*Rotating[K], error) {
	h, resolved, err := prepare(h, cfg)
	if err != nil {
		return nil, err
	}
	each, err := generationConfig(resolved, int64(generations))
	if err != nil {
		return nil, prefixed(err)
	}
	r := &Rotating[K]{hasher: h, config: resolved, generations: make([]generation, generations)}
	for i := range r.generations {
		r.generations[i].Stages = layout.New(each, false)
	}
	return r, nil
}

func generationConfig(whole layout.Config, generations int64) (layout.Config, error) {
	if generations < 1 || generations > maxGenerations {
		return whole, fmt.Errorf("%w: generations is %d; it must be from 1 to %d", ErrConfig, generations, maxGenerations)
	}
	each, err := whole.Divide(int(generations))
	if err != nil {
		return each, fmt.Errorf("with the rate divided among %d generations: %w", generations, err)
	}
	return each, nil
}

// Rotate forgets the oldest generation and starts a new one in its memory.
func (r *Rotating[K]) Rotate() {
	if len(r.generations) == 0 {
		return
	}
	oldest := r.generations[len(r.generations)-1].Stages
	oldest.Clear()
	copy(r.generations[1:], r.generations)
	r.generations[0] = generation{Stages: oldest}
}

func (r *Rotating[K]) newest() *layout.Stages {
	if len(r.generations) == 0 {
		return new(layout.Stages) // which explains itself when added to
	}
	return &r.generations[0].Stages
}

// Add adds key to the newest generation, even if an older one has it, and reports
// whether it was certainly in none.
func (r *Rotating[K]) Add(key K) bool {
	hash := r.hasher.Sum(key)
	if !r.newest().Add(hash) {
		return false
	}
	for i := 1; i < len(r.generations); i++ {
		if g := &r.generations[i]; g.Contains(hash) {
			g.renewed++
			return false
		}
	}
	return true
}

// Contains reports whether key is probably in some generation. It does not renew the key.
func (r *Rotating[K]) Contains(key K) bool {
	hash, hits := r.hasher.Sum(key), 0
	for i := range r.generations { // without a branch, so that the cache misses overlap
		hits |= layout.Count(r.generations[i].Contains(hash))
	}
	return hits != 0
}

// AddMany is [Filter.AddMany].
func (r *Rotating[K]) AddMany(keys []K, added []bool) (count int) {
	if added != nil {
		layout.CheckResults("bloom", len(keys), added)
	}
	var batch layout.Batch
	for start := 0; start < len(keys); start += layout.BatchSize {
		hashes, fresh := layout.NextBatch(&batch, r.hasher, keys, added, start)
		n := r.newest().AddMany(hashes, fresh)
		for i := 1; i < len(r.generations) && n > 0; i++ {
			n -= r.generations[i].renew(hashes, fresh)
		}
		count += n
	}
	return count
}

// renew clears fresh for the hashes that g has, and returns how many it cleared.
func (g *generation) renew(hashes []uint64, fresh []bool) (count int) {
	var known [layout.BatchSize]bool
	g.Mark(hashes, known[:])
	for i := range fresh {
		renewed := layout.Count(fresh[i]) & layout.Count(known[i])
		fresh[i] = layout.Count(fresh[i]) != renewed
		count += renewed
	}
	g.renewed += uint64(count)
	return count
}

// ContainsMany is [Filter.ContainsMany].
func (r *Rotating[K]) ContainsMany(keys []K, found []bool) {
	layout.CheckResults("bloom", len(keys), found)
	clear(found[:len(keys)])
	var batch layout.Batch
	for start := 0; start < len(keys); start += layout.BatchSize {
		hashes, results := layout.NextBatch(&batch, r.hasher, keys, found, start)
		for i := range r.generations {
			r.generations[i].Mark(hashes, results)
		}
	}
}

// Len estimates the number of distinct keys remembered. A key in several generations counts once.
func (r *Rotating[K]) Len() (keys int) {
	for i := range r.generations {
		g := &r.generations[i]
		n := uint64(g.Len())
		keys += int(n - min(n, g.renewed))
	}
	return keys
}

// FalsePositiveRate is [Filter.FalsePositiveRate]. Where generations hold the same
// keys, the true rate is lower.
func (r *Rotating[K]) FalsePositiveRate() float64 {
	rate := layout.CollisionRate(r.Len())
	for i := range r.generations {
		rate = layout.Either(rate, r.generations[i].Rate())
	}
	return rate
}

// SizeBytes returns the memory that the bits of all generations take.
func (r *Rotating[K]) SizeBytes() (size int) {
	for i := range r.generations {
		size += r.generations[i].SizeBytes()
	}
	return size
}

// Config returns the filter's configuration, with the defaults filled in.
func (r *Rotating[K]) Config() Config { return publicConfig(r.config) }

// Generations returns the number of generations kept.
func (r *Rotating[K]) Generations() int { return len(r.generations) }

// Clear forgets every generation.
func (r *Rotating[K]) Clear() {
	for i := range r.generations {
		r.generations[i].Clear()
		r.generations[i].renewed = 0
	}
}

// Clone returns an independent copy.
func (r *Rotating[K]) Clone() *Rotating[K] {
	clone := &Rotating[K]{hasher: r.hasher, config: r.config, generations: slices.Clone(r.generations)}
	for i := range clone.generations {
		clone.generations[i].Stages = r.generations[i].Clone(false)
	}
	return clone
}

// Equal reports whether the filters have the same configuration and hasher, and
// the same bits in each generation.
func (r *Rotating[K]) Equal(other *Rotating[K]) bool {
	same := slices.EqualFunc(r.generations, other.generations, func(a, b generation) bool { return a.Equal(&b.Stages) })
	return same && (len(r.generations) == 0 || r.hasher.ID() == other.hasher.ID())
}
