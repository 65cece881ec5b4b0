package timewheel

import (
	"errors"
	"iter"
	"slices"
	"sync"
	"time"

	"example.com/ashlar.git/hashing"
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
	items  store[K, V]
	clock  wallClock
	closed bool

	consumers wait.List
	waiting   int   // consumers on the list, or just woken
	alarm     alarm // wakes one of them; off while there are none
}

// A store holds the items of a DelayQueue, by key and by deadline. Deadlines are
// nanoseconds since the start of the queue's clock, and hash is that of the key.
type store[K comparable, V any] interface {
	prefetch(hash uint32)
	// set adds or replaces an item, unless the store is full.
	set(hash uint32, item Item[K, V], due int64) (ok bool)
	get(hash uint32, key K) (V, bool)
	delete(hash uint32, key K) (V, bool)
	len() int
	snapshot() []Item[K, V]

	// These three are as the core's.
	next() int64
	ready(now int64) bool
	step()
	// leaving returns the item that the next step removes, or nil if it only cascades.
	leaving() *Item[K, V]
}

// NewDelayQueue returns an empty queue that wakes a waiting consumer within a
// tick of an item's coming due. It panics if tick is not positive.
func NewDelayQueue[K comparable, V any](tick time.Duration) *DelayQueue[K, V] {
	mustBePositive(tick)
	q := &DelayQueue[K, V]{hasher: hashing.NewRandom[K](), tick: tick, clock: wallClock{start: time.Now()}}
	q.items, q.alarm = new(shortList[K, V]), newAlarm(q.wake)
	return q
}

// Set makes v, under key, come due once delay has passed, in place of any item
// with that key. Any delay is legal. The only error is [ErrClosed].
func (q *DelayQueue[K, V]) Set(key K, v V, delay time.Duration) error {
	hash := q.hash(key)
	q.mu.Lock()
	defer q.mu.Unlock()
	q.items.prefetch(hash) // loads while the clock is read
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
	return q.items.get(hash, key)
}

// Delete removes the item under key, so that it is never popped, and returns its
// value and whether there was one.
func (q *DelayQueue[K, V]) Delete(key K) (v V, ok bool) {
	hash := q.hash(key)
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.items.delete(hash, key)
}

// Len returns the number of items, due or not.
func (q *DelayQueue[K, V]) Len() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.items.len()
}

// Clear removes every item.
func (q *DelayQueue[K, V]) Clear() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.items = new(shortList[K, V])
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
	return q.items.snapshot()
}

func (q *DelayQueue[K, V]) hash(key K) uint32 { return uint32(q.hasher.Sum(key)) }

func (q *DelayQueue[K, V]) set(hash uint32, item Item[K, V], due time.Duration) error {
	if q.closed {
		return ErrClosed
	}
	for !q.items.set(hash, item, int64(due)) {
		q.grow()
	}
	if q.waiting > 0 {
		q.alert()
	}
	return nil
}

// grow moves the items to a store that is never full.
func (q *DelayQueue[K, V]) grow() {
	wheel := newKeyedWheel[K, V](int64(q.clock.latest))
	for ; q.items.len() > 0; q.items.step() {
		item := q.items.leaving()
		wheel.set(q.hash(item.Key), *item, q.items.next())
	}
	q.items = wheel
}
