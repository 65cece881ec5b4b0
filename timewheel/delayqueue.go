package timewheel

import (
	"errors"
	"iter"
	"slices"
	"sync"
	"time"

	"example.com/ashlar.git/hashing"
	"example.com/ashlar.git/internal/index"
	"example.com/ashlar.git/internal/wait"
)

// ErrClosed is the error of setting or popping on a closed [DelayQueue].
var ErrClosed = errors.New("timewheel: queue is closed")

// An Item is an entry of a [DelayQueue].
type Item[K comparable, V any] struct {
	Key   K
	Value V
	Due   time.Time // not rounded to a tick
}

// A DelayQueue holds at most one value for each key, and hands each to one
// consumer once it is due. Until it is popped, even a due item can be replaced
// or deleted. It is safe for concurrent use, and has no goroutine of its own.
// Make one with [NewDelayQueue].
//
// Setting, getting, deleting and popping take amortized O(1) time; among n items
// set for the past, or for the very same instant, O(log n).
type DelayQueue[K comparable, V any] struct {
	hasher hashing.Random[K]
	tick   time.Duration

	mu     sync.Mutex
	core   core[cell[entry[K, V]]] // in nanoseconds since the clock's start
	slab   slab[entry[K, V]]
	index  index.Index[uint32] // of the slab
	clock  wallClock
	closed bool

	consumers wait.List
	waiting   int   // consumers on the list, or just woken
	alarm     alarm // wakes one of them; off while there are none
}

type entry[K comparable, V any] struct {
	Item[K, V]
	hash uint32
}

// NewDelayQueue returns an empty queue that wakes a waiting consumer within a
// tick of an item's coming due. It panics if tick is not positive.
func NewDelayQueue[K comparable, V any](tick time.Duration) *DelayQueue[K, V] {
	mustBePositive(tick)
	q := &DelayQueue[K, V]{hasher: hashing.NewRandom[K](), tick: tick, clock: wallClock{start: time.Now()}}
	q.alarm = newAlarm(q.wake)
	q.core.spare = spareRoom
	q.core.near.tieBreak = func(a, b *cell[entry[K, V]]) bool { return a.serial < b.serial }
	return q
}

// Set makes v, under key, come due once delay has passed, in place of any item
// with that key. Any delay is legal. The only error is [ErrClosed].
func (q *DelayQueue[K, V]) Set(key K, v V, delay time.Duration) error {
	hash := q.hash(key)
	q.mu.Lock()
	defer q.mu.Unlock()
	q.index.Prefetch(hash) // loads while the clock is read
	due := later(q.clock.now(), delay)
	return q.set(hash, Item[K, V]{key, v, q.clock.toTime(due)}, due)
}

// SetAt is [DelayQueue.Set] with a time, which may be in the past: it restores
// what [DelayQueue.All] saved. The time becomes a delay at this call, so a later
// change of the wall clock does not move the item.
func (q *DelayQueue[K, V]) SetAt(key K, v V, at time.Time) error {
	hash := q.hash(key)
	q.mu.Lock()
	defer q.mu.Unlock()
	q.clock.sync(time.Now())
	return q.set(hash, Item[K, V]{key, v, at}, at.Sub(q.clock.start))
}

// Get returns the value under key, due or not, and whether there is one.
func (q *DelayQueue[K, V]) Get(key K) (v V, ok bool) {
	hash := q.hash(key)
	q.mu.Lock()
	defer q.mu.Unlock()
	if n, _ := q.find(hash, key); n != nil {
		return n.value.item.Value, true
	}
	return v, false
}

// Delete removes the item under key, so that it is never popped, and returns its
// value and whether there was one.
func (q *DelayQueue[K, V]) Delete(key K) (v V, ok bool) {
	hash := q.hash(key)
	q.mu.Lock()
	defer q.mu.Unlock()
	if n, indexed := q.find(hash, key); n != nil {
		v, ok = n.value.item.Value, true
		q.core.remove(n)
		q.release(n, indexed)
	}
	return v, ok
}

// Len returns the number of items, due or not.
func (q *DelayQueue[K, V]) Len() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.slab.len
}

// Clear removes every item.
func (q *DelayQueue[K, V]) Clear() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.core.clear()
	q.slab.clear()
	q.index.Clear()
}

// All yields the items, due or not, in no particular order. It works after Close
// too. The loop sees a copy made at one instant as it begins, so it may call any
// method, and changes made meanwhile do not show.
func (q *DelayQueue[K, V]) All() iter.Seq[Item[K, V]] {
	return func(yield func(Item[K, V]) bool) { slices.Values(q.snapshot())(yield) }
}

// Close makes every call that sets or pops, waiting or yet to come, return
// [ErrClosed]. The items stay, for All, Get and Delete. Calling it again does nothing.
func (q *DelayQueue[K, V]) Close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.alarm.stop()
	q.consumers.WakeAll()
}

func (q *DelayQueue[K, V]) snapshot() []Item[K, V] {
	q.mu.Lock()
	defer q.mu.Unlock()
	items := make([]Item[K, V], 0, q.slab.len)
	for n := range q.slab.all {
		items = append(items, n.value.item.Item)
	}
	return items
}

func (q *DelayQueue[K, V]) hash(key K) uint32 { return uint32(q.hasher.Sum(key)) }

// find returns the node of key and its entry in the index, or nils.
func (q *DelayQueue[K, V]) find(hash uint32, key K) (*node[cell[entry[K, V]]], *uint32) {
	for i := range q.index.Candidates(hash) {
		if n := q.slab.at(*i); n.value.item.Key == key {
			return n, i
		}
	}
	return nil, nil
}

func (q *DelayQueue[K, V]) set(hash uint32, item Item[K, V], due time.Duration) error {
	if q.closed {
		return ErrClosed
	}
	n, _ := q.find(hash, item.Key)
	if n == nil {
		n = q.slab.alloc()
		q.index.Insert(hash, n.value.index)
	} else {
		q.slab.renew(n) // a replaced item goes behind the others that are due with it
	}
	n.value.item.Item, n.value.item.hash = item, hash
	q.core.schedule(n, int64(due))
	if q.waiting > 0 {
		q.alert()
	}
	return nil
}

// indexed returns n's entry in the index. It cannot go by key, as a NaN equals nothing.
func (q *DelayQueue[K, V]) indexed(n *node[cell[entry[K, V]]]) (indexed *uint32) {
	for indexed = range q.index.Candidates(n.value.item.hash) {
		if *indexed == n.value.index {
			break
		}
	}
	return indexed
}

// release forgets n, which is out of the core.
func (q *DelayQueue[K, V]) release(n *node[cell[entry[K, V]]], indexed *uint32) {
	q.index.Delete(n.value.item.hash, indexed)
	q.slab.release(n)
	if q.slab.sparse() {
		q.compact()
	}
}

func (q *DelayQueue[K, V]) compact() {
	q.slab.compact(&q.core)
	q.index.Clear()
	q.index.Reserve(q.slab.len)
	for n := range q.slab.all {
		q.index.Insert(n.value.item.hash, n.value.index)
	}
}
