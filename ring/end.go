package ring

import (
	"context"
	"sync/atomic"

	"example.com/ashlar.git/internal/mem"
	"example.com/ashlar.git/internal/wait"
)

// A concurrent queue has two ends: producers work at the tail and consumers at the
// head. An operation claims slots at its end, fills or empties them, and publishes
// the end's new position, which is the instant at which it takes effect. Full and
// empty are decided from the two published positions, so both are exact.
//
// Where several goroutines share an end, a claim sets its busy bit and publishing
// clears it. That is two atomic writes for one item or for a whole batch, and the
// slots need no sequence numbers. An unshared end needs only the second write.
//
// Close sets the tail's closed bit, so that a push in flight fails to publish: an
// item is either accepted before Close or not at all.

// An end's word is its position under these flags. Either flag makes the word
// larger than any limit, which sends callers off the fast path.
const (
	closedBit = 1 << 63
	busyBit   = 1 << 62
	posMask   = busyBit - 1
)

// The short spins. A pause is counted in loop turns of about a cycle.
const (
	rivalPause  = 2500 // lets the winner of a busy bit keep the cache line for a while
	gatherPause = 4000 // the longest wait for a run to gather,
	slotPause   = 12   // and what a small queue waits for each of its slots
	gatherRun   = 16   // free slots that are worth the cache misses
	gatherRest  = 512  // items that pass without a pause after one that did not pay
)

// An end is the head or the tail of a concurrent queue.
type end struct {
	_    [mem.CacheLine]byte
	word atomic.Uint64 // on a cache line of its own, since the other end reads it
	_    [mem.CacheLine - 8]byte

	// limit is a position up to which this end may surely advance. It spares most
	// operations a look at the other end's word.
	limit      atomic.Uint64
	gatherFrom atomic.Uint64 // the position at which a rest from pausing is over
	other      *end
	lead       uint64 // how far this end may run ahead of the other: the capacity, or 0
	busy       uint64 // busyBit if the end is shared, or 0
	stuck      error  // ErrFull or ErrEmpty

	rivals  wait.List // wait for this end's busy bit to clear
	waiters wait.List // wait at the other end, for this one to advance
}

// claimOne is the inlined fast path of claim(1).
func (e *end) claimOne() (pos uint64, ok bool) {
	pos = e.word.Load()
	return pos, pos < e.limit.Load() && e.acquire(pos)
}

func (e *end) acquire(pos uint64) bool {
	return e.busy == 0 || e.word.CompareAndSwap(pos, pos|busyBit)
}

// claim reserves n slots from pos on, where 1 <= n <= want, or says why it cannot.
// The caller must publish them.
func (e *end) claim(want int) (pos uint64, n int, err error) {
	for paused := false; ; paused = !paused {
		word := e.word.Load()
		if word&closedBit != 0 {
			return 0, 0, ErrClosed
		}
		pos = word & posMask
		free := int64(e.limit.Load() - pos)
		if free < int64(want) {
			theirs := e.other.word.Load()
			if pos >= e.gatherFrom.Load() {
				theirs = e.gather(pos, theirs, want)
			}
			switch free = int64(e.free(pos, theirs)); {
			case free > int64(want):
				e.limit.Store(pos + uint64(free))
			case free == 0 && theirs&closedBit != 0:
				return 0, 0, ErrClosed
			case free == 0:
				return 0, 0, e.stuck
			}
		}
		switch {
		case word == pos && e.acquire(pos):
			return pos, int(min(free, int64(want))), nil
		case !paused:
			pause(rivalPause)
		default: // the rival may have been preempted, so do not spin on
			_ = e.rivals.Wait(context.Background(), func() bool { return e.word.Load()&^posMask != busyBit })
		}
	}
}

// free returns the slots open to this end from pos on, given the other end's word.
func (e *end) free(pos, theirs uint64) uint64 { return theirs&posMask + e.lead - pos }

// gather pauses if this end is close on the heels of the other, and returns the
// other's latest word. Ends that work a few slots apart take cache lines from each
// other for every item, and both run at a third of their speed.
func (e *end) gather(pos, theirs uint64, want int) uint64 {
	capacity := min(e.lead+e.other.lead, gatherPause/slotPause)
	run := min(capacity/4+1, gatherRun)
	if e.free(pos, theirs) >= run {
		return theirs
	}
	turns := int(capacity) * slotPause
	if want >= gatherRun {
		turns /= 4 // batches could fill or drain the whole queue in the full pause
	}
	pause(turns)
	if theirs = e.other.word.Load(); e.free(pos, theirs) < run {
		e.gatherFrom.Store(pos + gatherRest)
	}
	return theirs
}

// await is claim that parks for as long as the end is stuck.
func (e *end) await(ctx context.Context, want int) (pos uint64, n int, err error) {
	waiters := &e.other.waiters
	for {
		if pos, n, err = e.claim(want); err != e.stuck { //nolint:errorlint // never wrapped, and hot
			return pos, n, err
		}
		if waiters.Join(); !e.isStuck() {
			waiters.Leave()
		} else if !waiters.Park(ctx.Done()) {
			return 0, 0, ctx.Err()
		}
	}
}

func (e *end) isStuck() bool {
	word, theirs := e.word.Load(), e.other.word.Load()
	return (word|theirs)&closedBit == 0 && e.free(word&posMask, theirs) == 0
}

// publish advances the end past n claimed slots. It fails if the end was closed
// after the claim.
func (e *end) publish(pos uint64, n int) bool {
	if !e.word.CompareAndSwap(pos|e.busy, pos+uint64(n)) {
		return false
	}
	e.waiters.Wake(n)
	e.rivals.WakeAll()
	return true
}

// close makes every later claim and publication at this end fail.
func (e *end) close() {
	e.word.Or(closedBit)
	e.rivals.WakeAll()
	e.waiters.WakeAll()
	e.other.waiters.WakeAll()
}

// pause spins without touching memory.
func pause(turns int) {
	for turns > 0 {
		turns--
	}
}
