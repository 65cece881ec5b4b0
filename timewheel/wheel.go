package timewheel

import (
	"iter"
	"maps"
	"math/rand/v2"
	"slices"
	"time"
)

// An ID names one timer of one [Wheel], and never another. The zero ID names no timer.
type ID struct {
	serial uint64
	index  uint32
}

func (c *cell[T]) id() ID { return ID{c.serial, c.index} }

// A Wheel holds timers that each carry a T. It has no clock, lock or goroutine:
// the caller says what time it is, as an event loop or a simulation does. It is
// not safe for concurrent use. Make one with [NewWheel].
//
// Add, Reset and Cancel take amortized O(1) time; for a time that the wheel has
// already passed, O(log n) in the number of such timers.
type Wheel[T any] struct {
	core  core[cell[T]] // in ticks
	slab  slab[T]
	scale scale
	moved map[uint64]uint32 // by serial, the indexes that compaction has changed

	// While Advance runs, timers set for its limit or earlier are held out of the core.
	held      []ID
	heldFrom  int64 // no held timer is due before it
	limit     int64
	advancing bool
}

// NewWheel returns an empty wheel whose ticks fall at start and every tick from
// there. It reaches 2^63 ticks, which is 292 years at a nanosecond each; a timer
// beyond that stays pending. NewWheel panics if tick is not positive.
func NewWheel[T any](start time.Time, tick time.Duration) *Wheel[T] {
	mustBePositive(tick)
	w := &Wheel[T]{scale: newScale(start, tick)}
	w.slab.serial, w.core.spare = firstSerial(), spareRoom
	return w
}

// firstSerial is random so that one wheel's IDs match nothing in another.
func firstSerial() uint64 { return rand.Uint64() >> 1 }

// Len returns the number of timers that have neither fired nor been cancelled.
func (w *Wheel[T]) Len() int { return w.slab.len }

// Add sets a timer that fires with v once the wheel is advanced to the first
// tick at or after at, which may be in the past.
func (w *Wheel[T]) Add(at time.Time, v T) ID {
	n := w.slab.alloc()
	n.value.item = v
	w.schedule(n, at)
	return n.value.id()
}

// Reset moves a timer to a new time. It returns false, and does nothing, once
// the timer has fired or been cancelled.
func (w *Wheel[T]) Reset(id ID, at time.Time) bool {
	n := w.find(id)
	if n != nil {
		w.schedule(n, at)
	}
	return n != nil
}

// Cancel removes a timer. It returns false if the timer has already fired or been cancelled.
func (w *Wheel[T]) Cancel(id ID) bool {
	n := w.find(id)
	if n == nil {
		return false
	}
	w.core.remove(n)
	w.release(n)
	if w.slab.sparse() {
		w.compact()
	}
	return true
}

// Clear cancels every timer.
func (w *Wheel[T]) Clear() {
	w.core.clear()
	w.slab.clear()
	w.moved, w.held = nil, nil
}

// All yields the values of the pending timers, in no particular order. The loop
// sees a copy made as it begins, so it may change the wheel.
func (w *Wheel[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		values := make([]T, 0, w.Len())
		for n := range w.slab.all {
			values = append(values, n.value.item)
		}
		slices.Values(values)(yield)
	}
}

// Clone returns an independent copy, in which the IDs of the pending timers name their copies.
func (w *Wheel[T]) Clone() *Wheel[T] {
	clone := &Wheel[T]{slab: w.slab.clone(), scale: w.scale, moved: maps.Clone(w.moved)}
	clone.slab.serial, clone.core.spare, clone.core.cursor = firstSerial(), spareRoom, w.core.cursor
	for n := range clone.slab.all {
		n.place = unfiled
		clone.core.schedule(n, n.due)
	}
	return clone
}

// Advance removes the timers whose tick has come by now and passes their values
// to fire, in tick order; the order within a tick is unspecified. Its cost does
// not depend on how many empty ticks it crosses.
//
// fire may call any method of the wheel. What it adds or resets waits for a
// later call, even if already due. If fire panics, the other timers stay pending.
func (w *Wheel[T]) Advance(now time.Time, fire func(T)) {
	limit, _ := w.scale.floor(now)
	if !w.core.ready(limit) {
		return
	}
	if w.advancing { // called from fire: the outer call holds timers back, and tidies up
		w.limit = max(w.limit, limit)
	} else {
		w.limit, w.advancing = limit, true
		defer w.finishAdvance()
	}
	for w.core.ready(limit) {
		if n := w.core.step(); n != nil {
			v := n.value.item
			w.release(n)
			fire(v)
		}
	}
}

// Next returns when to call [Wheel.Advance], or false if no timer is to fire. The
// time may be early, so that the call fires nothing, but it is never after the
// first tick at which a timer is due.
func (w *Wheel[T]) Next() (time.Time, bool) {
	next := w.core.next()
	if len(w.held) > 0 {
		next = min(next, w.heldFrom)
	}
	if w.Len() == 0 || next == never {
		return time.Time{}, false
	}
	return w.scale.time(next), true
}

func (w *Wheel[T]) schedule(n *node[cell[T]], at time.Time) {
	due := w.scale.ceil(at)
	if !w.advancing || due > w.limit {
		w.core.schedule(n, due)
		return
	}
	w.core.remove(n)
	n.due = due
	if len(w.held) == 0 || due < w.heldFrom {
		w.heldFrom = due
	}
	w.held = append(w.held, n.value.id())
}

func (w *Wheel[T]) finishAdvance() {
	w.advancing = false
	for _, id := range w.held {
		if n := w.find(id); n != nil {
			w.core.schedule(n, n.due)
		}
	}
	if w.held = w.held[:0]; cap(w.held) > spareRoom {
		w.held = nil
	}
	if w.slab.sparse() {
		w.compact()
	}
}

// find returns the pending timer that id names, or nil.
func (w *Wheel[T]) find(id ID) *node[cell[T]] {
	if n := w.slab.at(id.index); n != nil && n.value.serial == id.serial && id.serial != 0 {
		return n
	}
	if index, ok := w.moved[id.serial]; ok {
		return w.slab.at(index)
	}
	return nil
}

func (w *Wheel[T]) release(n *node[cell[T]]) {
	if w.moved != nil {
		if delete(w.moved, n.value.serial); len(w.moved) == 0 {
			w.moved = nil
		}
	}
	w.slab.release(n)
}

// compact gives memory back after a burst, however scattered its survivors are.
func (w *Wheel[T]) compact() {
	w.slab.compact(&w.core)
	w.moved = make(map[uint64]uint32, w.slab.len)
	for n := range w.slab.all {
		w.moved[n.value.serial] = n.value.index
	}
}
