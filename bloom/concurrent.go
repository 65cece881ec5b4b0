package bloom

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"example.com/ashlar.git/bloom/internal/layout"
	"example.com/ashlar.git/hashing"
	"example.com/ashlar.git/internal/mem"
	"example.com/ashlar.git/internal/simd"
)

// Design. Lookups read the current epoch and take no lock. An add locks the stripe
// that owns its key's group in the newest stage, so adds of one key take turns.
// Each stripe has an allowance of that stage's room, so adds share no counter.
//
// Anything else that changes the filter, growth included, first retires the epoch:
// it withdraws every allowance, after which no add can write. It then publishes a
// new one. An add that finds no allowance starts again on the new epoch, where it
// sees all that the old one was given.

// Concurrent is a [Filter] that is safe for concurrent use. Lookups take no lock,
// and of several callers that add one key, at most one is told that it was new.
//
// The zero Concurrent is empty and ready to load stored bytes, but adding to it
// panics. A Concurrent must not be copied.
type Concurrent[K any] struct {
	epoch     atomic.Pointer[epoch[K]]
	replacing sync.Mutex
}

// An epoch is a filter of which only the newest stage's bits and the stripes change.
type epoch[K any] struct {
	filter  Filter[K]
	groups  uint64
	stripes []stripe // a power of two
}

type stripe struct {
	sync.Mutex
	set       int64                    // bits set in this epoch
	allowance int64                    // an add may start while set is below this
	_         [mem.CacheLine - 24]byte // keeps the next lock off this line
}

// NewConcurrent returns an empty filter for any key type that [hashing.New] takes.
func NewConcurrent[K any](cfg Config) (*Concurrent[K], error) {
	return NewConcurrentWith(hashing.Hasher[K]{}, cfg)
}

// NewConcurrentWith returns an empty filter that hashes with h.
func NewConcurrentWith[K any](h hashing.Hasher[K], cfg Config) (*Concurrent[K], error) {
	h, resolved, err := prepare(h, cfg)
	if err != nil {
		return nil, err
	}
	return newConcurrent(*newFilter(h, layout.New(resolved, true))), nil
}

func newConcurrent[K any](f Filter[K]) *Concurrent[K] {
	c := new(Concurrent[K])
	c.epoch.Store(newEpoch(f))
	return c
}

func newEpoch[K any](f Filter[K]) *epoch[K] {
	const maxStripes, groupsPerStripe = 256, 16
	e, newest := &epoch[K]{filter: f, groups: 1}, &f.stages.Newest
	if !f.stages.IsZero() {
		e.groups = newest.Groups()
	}
	e.stripes = make([]stripe, min(1<<bits.Len64(e.groups/(2*groupsPerStripe)), uint64(maxStripes)))
	// Each stripe's last add can overdraw it, and together they must stay within the room.
	allowance := newest.Room/int64(len(e.stripes)) - int64(newest.Probes)
	for i := range e.stripes {
		e.stripes[i].allowance = allowance
	}
	return e
}

func (c *Concurrent[K]) current() *epoch[K] {
	if e := c.epoch.Load(); e != nil {
		return e
	}
	return c.zeroEpoch()
}

func (c *Concurrent[K]) zeroEpoch() *epoch[K] {
	c.epoch.CompareAndSwap(nil, newEpoch(Filter[K]{}))
	return c.epoch.Load()
}

// settled returns the filter with the bits that the stripes have set accounted for.
func (e *epoch[K]) settled(retire bool) Filter[K] {
	f := e.filter
	for i := range e.stripes {
		s := &e.stripes[i]
		s.Lock()
		f.stages.Newest.Room -= s.set
		if retire {
			s.allowance = 0
		}
		s.Unlock()
	}
	return f
}

// replace retires the epoch and publishes what change makes of its filter.
// Lookups go on, so change must not write to the bits except by adding a key.
func (c *Concurrent[K]) replace(change func(*Filter[K])) {
	c.replacing.Lock()
	defer c.replacing.Unlock()
	c.replaceLocked(change)
}

func (c *Concurrent[K]) replaceLocked(change func(*Filter[K])) {
	next := c.current().settled(true)
	change(&next)
	c.epoch.Store(newEpoch(next))
}

// replaceIf is replace if e is still current, and reports whether it was.
func (c *Concurrent[K]) replaceIf(e *epoch[K], change func(*Filter[K])) bool {
	c.replacing.Lock()
	defer c.replacing.Unlock()
	if c.epoch.Load() != e {
		return false
	}
	c.replaceLocked(change)
	return true
}

// Add adds key, and reports whether it was certainly new.
func (c *Concurrent[K]) Add(key K) bool {
	e := c.current()
	hash := e.filter.hasher.Sum(key)
	return !e.filter.stages.Contains(hash) && c.add(e, hash)
}

// add adds a hash that e's older stages do not have.
func (c *Concurrent[K]) add(e *epoch[K], hash uint64) bool {
	group, _ := simd.BloomGroup(hash, e.groups)
	s := &e.stripes[group&uint64(len(e.stripes)-1)]
	s.Lock()
	if s.set >= s.allowance {
		s.Unlock()
		return c.addAlone(e, hash)
	}
	set := e.filter.stages.Newest.Set(hash)
	s.set += int64(set)
	s.Unlock()
	return set > 0
}

// addAlone adds a hash whose stripe has no allowance: the stage is nearly full, or e is retired.
func (c *Concurrent[K]) addAlone(e *epoch[K], hash uint64) (added bool) {
	if c.replaceIf(e, func(f *Filter[K]) { added = f.stages.Add(hash) }) {
		return added
	}
	e = c.current()
	return !e.filter.stages.Contains(hash) && c.add(e, hash)
}

// Contains reports whether key is probably present. It finds every key whose Add has returned.
func (c *Concurrent[K]) Contains(key K) bool { return c.current().filter.Contains(key) }

// AddMany is [Filter.AddMany]. Each key is added atomically; the batch is not.
func (c *Concurrent[K]) AddMany(keys []K, added []bool) (count int) {
	if added != nil {
		layout.CheckResults("bloom", len(keys), added)
	}
	var batch layout.Batch
	for start := 0; start < len(keys); start += layout.BatchSize {
		// One lookup of the whole batch spares known keys the lock, and brings the rest into cache.
		var known [layout.BatchSize]bool
		e := c.current()
		hashes, results := layout.NextBatch(&batch, e.filter.hasher, keys, added, start)
		e.filter.stages.Mark(hashes, known[:])
		for i, hash := range hashes {
			results[i] = !known[i] && c.add(e, hash)
			count += layout.Count(results[i])
		}
	}
	return count
}

// ContainsMany is [Filter.ContainsMany].
func (c *Concurrent[K]) ContainsMany(keys []K, found []bool) {
	c.current().filter.ContainsMany(keys, found)
}

// Len is [Filter.Len].
func (c *Concurrent[K]) Len() int {
	f := c.current().settled(false)
	return f.Len()
}

// FalsePositiveRate is [Filter.FalsePositiveRate]. Adds go on while it scans.
func (c *Concurrent[K]) FalsePositiveRate() float64 {
	f := c.current().settled(false)
	return f.FalsePositiveRate()
}

// SizeBytes returns the memory that the filter's bits take. Locks take up to 16 KiB more.
func (c *Concurrent[K]) SizeBytes() int { return c.current().filter.SizeBytes() }

// Config returns the filter's configuration, with the defaults filled in.
func (c *Concurrent[K]) Config() Config { return c.current().filter.Config() }

// Hasher returns the filter's hasher.
func (c *Concurrent[K]) Hasher() hashing.Hasher[K] { return c.current().filter.hasher }

// Snapshot returns a copy with every key added before the call. Adds go on meanwhile.
func (c *Concurrent[K]) Snapshot() *Filter[K] { return c.current().filter.Clone() }

// Clone is Snapshot, as a Concurrent.
func (c *Concurrent[K]) Clone() *Concurrent[K] { return newConcurrent(*c.current().filter.clone(true)) }

// Union is [Filter.Union] with a snapshot of other. Adds wait for it; lookups do not.
func (c *Concurrent[K]) Union(other *Concurrent[K]) (err error) {
	merged := other.current().filter.clone(true)
	c.replace(func(f *Filter[K]) {
		if err = merged.Union(f); err == nil {
			*f = *merged
		}
	})
	return err
}

// Clear removes every key, and gives back the memory that growth took.
func (c *Concurrent[K]) Clear() { c.replace((*Filter[K]).Clear) }

// Equal is [Filter.Equal] on snapshots.
func (c *Concurrent[K]) Equal(other *Concurrent[K]) bool {
	return c == other || c.Snapshot().Equal(other.Snapshot())
}
