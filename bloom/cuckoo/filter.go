// Package cuckoo is a membership filter from which keys can be removed.
//
// Like a Bloom filter it never misses a key that it holds, and finds an absent
// one at no more than the rate you ask for. Unlike one, it holds a copy of a key
// for each time that it was added, and has a fixed number of slots: when none is
// free, Add gives an error and every earlier key stays.
//
// Remove only keys that you added. The filter cannot tell a key from a false
// positive, and removing one of those removes the key that it resembles.
package cuckoo

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"example.com/ashlar.git/bloom/internal/layout"
	"example.com/ashlar.git/hashing"
	"example.com/ashlar.git/internal/envelope"
)

// Errors wrap these, for errors.Is. All but ErrFull are the same as package bloom's.
var (
	// ErrFull means that no slot could be freed for a key: the filter is past its
	// Capacity, or holds eight copies of the key.
	ErrFull = errors.New("cuckoo: no room for the key: the filter is full, or has too many copies of it")
	// ErrConfig means that a field of a [Config] is out of range.
	ErrConfig = layout.ErrConfig
	// ErrIncompatible means that stored bytes were made with another hasher.
	ErrIncompatible = layout.ErrIncompatible
	// ErrCorrupt means that stored bytes are damaged, truncated or of another kind.
	ErrCorrupt = envelope.ErrCorrupt
)

// Config says what a filter is for. Its limits are those of a Bloom filter's.
type Config struct {
	Capacity          int     // distinct keys held at once; required
	FalsePositiveRate float64 // default 0.01; from 1e-12 to 0.5
}

// SizeBytes returns the memory of a filter built for c, without building it. It
// returns 0 if [New] would refuse c.
func (c Config) SizeBytes() int {
	s, err := c.withDefaults().shape()
	if err != nil {
		return 0
	}
	return int(s.size())
}

func (c Config) withDefaults() Config {
	c.FalsePositiveRate = cmp.Or(c.FalsePositiveRate, layout.DefaultRate)
	return c
}

func (c Config) shape() (shape, error) {
	if err := layout.CheckRange(c.Capacity, c.FalsePositiveRate); err != nil {
		return shape{}, err
	}
	s := shapeFor(c.Capacity, c.FalsePositiveRate)
	return s, layout.CheckSize(c.Capacity, c.FalsePositiveRate, float64(s.buckets/2)*float64(s.width)+slack)
}

// A Filter is a cuckoo filter of keys of type K.
//
// It is not safe for concurrent use, but its reading methods never write. The
// zero Filter is empty and ready to load stored bytes, but has no slots.
type Filter[K any] struct {
	table  table
	len    int
	config Config
	hasher hashing.Hasher[K]
}

// New returns an empty filter for any key type that [hashing.New] takes.
func New[K any](cfg Config) (*Filter[K], error) { return NewWith(hashing.Hasher[K]{}, cfg) }

// NewWith returns an empty filter that hashes with h.
func NewWith[K any](h hashing.Hasher[K], cfg Config) (*Filter[K], error) {
	cfg = cfg.withDefaults()
	h, hasherErr := layout.Resolve(h)
	s, err := cfg.shape()
	if err := cmp.Or(hasherErr, err); err != nil {
		return nil, fmt.Errorf("cuckoo: %w", err)
	}
	return &Filter[K]{table: newTable(s), config: cfg, hasher: h}, nil
}

// Add adds a copy of key, even if it seems present: were that a false positive,
// removing the key that it resembles would lose it. On [ErrFull] nothing changes.
func (f *Filter[K]) Add(key K) error { return f.add(f.hasher.Sum(key)) }

func (f *Filter[K]) add(hash uint64) error {
	if uint64(f.len) == bucketSlots*f.table.buckets || !f.table.insert(f.table.locate(hash)) {
		return ErrFull
	}
	f.len++
	return nil
}

// Contains reports whether key is probably present. False is certain.
func (f *Filter[K]) Contains(key K) bool { return f.table.contains(f.table.locate(f.hasher.Sum(key))) }

// Remove removes one copy of key, which must have been added, and reports whether it found one.
func (f *Filter[K]) Remove(key K) bool { return f.remove(f.hasher.Sum(key)) }

func (f *Filter[K]) remove(hash uint64) bool {
	removed := f.table.remove(f.table.locate(hash))
	f.len -= layout.Count(removed)
	return removed
}

// AddMany adds keys in order, up to the first error, and returns how many it added.
func (f *Filter[K]) AddMany(keys []K) (int, error) {
	var batch layout.Batch
	for start := 0; start < len(keys); start += layout.BatchSize {
		hashes, _ := layout.NextBatch(&batch, f.hasher, keys, nil, start)
		f.table.prefetch(hashes)
		for i, hash := range hashes {
			if err := f.add(hash); err != nil {
				return start + i, err
			}
		}
	}
	return len(keys), nil
}

// ContainsMany sets found[i] to Contains(keys[i]). It panics if found is shorter than keys.
func (f *Filter[K]) ContainsMany(keys []K, found []bool) {
	layout.CheckResults("cuckoo", len(keys), found)
	var batch layout.Batch
	for start := 0; start < len(keys); start += layout.BatchSize {
		hashes, results := layout.NextBatch(&batch, f.hasher, keys, found, start)
		f.table.prefetch(hashes)
		for i, hash := range hashes {
			results[i] = f.table.contains(f.table.locate(hash))
		}
	}
}

// RemoveMany is Remove on each key, and returns how many it found.
func (f *Filter[K]) RemoveMany(keys []K) (removed int) {
	var batch layout.Batch
	for start := 0; start < len(keys); start += layout.BatchSize {
		hashes, _ := layout.NextBatch(&batch, f.hasher, keys, nil, start)
		f.table.prefetch(hashes)
		for _, hash := range hashes {
			removed += layout.Count(f.remove(hash))
		}
	}
	return removed
}

// Len returns the exact number of copies held.
func (f *Filter[K]) Len() int { return f.len }

// FalsePositiveRate returns the chance, at the present fill, that an absent key is found.
func (f *Filter[K]) FalsePositiveRate() float64 {
	if f.len == 0 {
		return 0
	}
	compared := 2 * float64(f.len) / float64(f.table.buckets)
	return compared/float64(uint64(1)<<f.table.width-1) + layout.CollisionRate(f.len)
}

// SizeBytes returns the memory that the slots take.
func (f *Filter[K]) SizeBytes() int { return int(f.table.size()) }

// Config returns the filter's configuration, with the defaults filled in.
func (f *Filter[K]) Config() Config { return f.config }

// Clear removes every key.
func (f *Filter[K]) Clear() {
	clear(f.table.data)
	f.len = 0
}

// Clone returns an independent copy.
func (f *Filter[K]) Clone() *Filter[K] {
	clone := *f
	if !f.isZero() {
		clone.table = newTable(f.table.shape)
		copy(clone.table.data, f.table.data)
	}
	return &clone
}

// Equal reports whether the filters have the same configuration and hasher, and
// the same in every slot. That can depend on the order in which keys were added.
func (f *Filter[K]) Equal(other *Filter[K]) bool {
	return f.config == other.config && (f.isZero() || f.hasher.ID() == other.hasher.ID()) && bytes.Equal(f.table.data, other.table.data)
}

func (f *Filter[K]) isZero() bool { return f.table.buckets == 0 }

// Generic code is compiled in the user's package, where the compiler knows the body
// of an indirectly imported function only if this package has inlined it too.
var _ = (*Filter[string]).ContainsMany
