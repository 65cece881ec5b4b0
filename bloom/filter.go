package bloom

import (
	"fmt"

	"example.com/ashlar.git/bloom/internal/layout"
	"example.com/ashlar.git/hashing"
)

// minBatch is the fewest keys that repay the set-up of a batch lookup.
const minBatch = 16

// A Filter is a Bloom filter of keys of type K. Past its capacity it adds a
// larger stage with a tighter rate, so that the total stays under the promise.
//
// It is not safe for concurrent use, but its reading methods never write; see
// [Concurrent]. The zero Filter is empty and ready to load stored bytes, but has
// no size, so adding to it panics.
type Filter[K any] struct {
	stages layout.Stages
	direct bool // see directKeys
	hasher hashing.Hasher[K]
}

func newFilter[K any](h hashing.Hasher[K], stages layout.Stages) *Filter[K] {
	return &Filter[K]{stages: stages, direct: directKeys(h), hasher: h}
}

// New returns an empty filter for any key type that [hashing.New] takes.
func New[K any](cfg Config) (*Filter[K], error) {
	return NewWith(hashing.Hasher[K]{}, cfg)
}

// NewWith returns an empty filter that hashes with h.
func NewWith[K any](h hashing.Hasher[K], cfg Config) (*Filter[K], error) {
	h, resolved, err := prepare(h, cfg)
	if err != nil {
		return nil, err
	}
	return newFilter(h, layout.New(resolved, false)), nil
}

// prepare checks the arguments of a constructor.
func prepare[K any](h hashing.Hasher[K], cfg Config) (hashing.Hasher[K], layout.Config, error) {
	h, err := layout.Resolve(h)
	if err != nil {
		return h, layout.Config{}, prefixed(err)
	}
	resolved, err := cfg.resolve()
	return h, resolved, err
}

// Add adds key, and reports whether it was certainly new. False means that it
// was there, or is a false positive.
func (f *Filter[K]) Add(key K) bool { return f.probe(key, true) }

// Contains reports whether key is probably present. False is certain.
func (f *Filter[K]) Contains(key K) bool { return f.probe(key, false) }

// AddMany equals Add on each key in order, and is several times as fast. It
// returns how many keys were new and, unless added is nil, records which. It
// panics if added is not nil and is shorter than keys.
func (f *Filter[K]) AddMany(keys []K, added []bool) (count int) {
	if added != nil {
		layout.CheckResults("bloom", len(keys), added)
	}
	var batch layout.Batch
	for start := 0; start < len(keys); start += layout.BatchSize {
		count += f.stages.AddMany(layout.NextBatch(&batch, f.hasher, keys, added, start))
	}
	return count
}

// ContainsMany sets found[i] to Contains(keys[i]), and is several times as fast.
// It panics if found is shorter than keys.
func (f *Filter[K]) ContainsMany(keys []K, found []bool) {
	layout.CheckResults("bloom", len(keys), found)
	if len(keys) < minBatch {
		for i, key := range keys {
			found[i] = f.Contains(key)
		}
		return
	}
	clear(found[:len(keys)])
	var batch layout.Batch
	for start := 0; start < len(keys); start += layout.BatchSize {
		f.stages.Mark(layout.NextBatch(&batch, f.hasher, keys, found, start))
	}
}

// Len estimates the number of distinct keys added, from the number of bits set.
// It scans nothing. A Fixed filter with every bit set can count no further.
func (f *Filter[K]) Len() int { return f.stages.Len() }

// FalsePositiveRate returns the chance, at the present fill, that an absent key
// is found. It counts collisions of the 64-bit hash, and scans the filter.
func (f *Filter[K]) FalsePositiveRate() float64 {
	return layout.Either(f.stages.Rate(), layout.CollisionRate(f.Len()))
}

// SizeBytes returns the memory that the filter's bits take.
func (f *Filter[K]) SizeBytes() int { return f.stages.SizeBytes() }

// Config returns the filter's configuration, with the defaults filled in.
func (f *Filter[K]) Config() Config { return publicConfig(f.stages.Config) }

// Hasher returns the filter's hasher.
func (f *Filter[K]) Hasher() hashing.Hasher[K] { return f.hasher }

// Union adds the keys of other, which must have the same configuration and
// hasher ([ErrIncompatible]). Unless the filters are Fixed, it refuses a union
// that would not keep the rate ([ErrOverfull]): give both the Capacity of the
// union. On error nothing changes.
func (f *Filter[K]) Union(other *Filter[K]) error {
	if ours, theirs := f.hasherID(), other.hasherID(); ours != theirs {
		return fmt.Errorf("bloom: %w: one uses %v, the other %v", ErrIncompatible, ours, theirs)
	}
	return prefixed(f.stages.Union(&other.stages))
}

// Clear removes every key, and gives back the memory that growth took.
func (f *Filter[K]) Clear() { f.stages.Clear() }

// Clone returns an independent copy.
func (f *Filter[K]) Clone() *Filter[K] { return f.clone(false) }

func (f *Filter[K]) clone(shared bool) *Filter[K] {
	return &Filter[K]{stages: f.stages.Clone(shared), direct: f.direct, hasher: f.hasher}
}

// Equal reports whether the filters have the same configuration, hasher and
// bits. Until a filter grows, the order of its keys makes no difference.
func (f *Filter[K]) Equal(other *Filter[K]) bool {
	return f.hasherID() == other.hasherID() && f.stages.Equal(&other.stages)
}

func (f *Filter[K]) hasherID() hashing.ID {
	if f.stages.IsZero() {
		return hashing.ID{} // a zero hasher has no name if K needs a funnel
	}
	return f.hasher.ID()
}
