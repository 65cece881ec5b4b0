package timewheel

import (
	"sync"
	"time"
)

// A shard is a core, a lock, and an alarm that is set for the core's next step.
// A shard with nothing due is never woken.
type shard struct {
	mu      sync.Mutex
	stage   []stagedTimer
	counted int
	arms    int // in this window
	staging bool
	closed  bool

	core      core[task] // in ticks
	windowEnd time.Duration
	alarm     alarm
	scheduler *Scheduler

	_ [64]byte // keeps the next shard's lock off these cache lines
}

const (
	largeCore = 4096 // timers in a shard whose slots no longer stay in the cache
	fireSlice = 256  // timers fired, or an equal effort, for each hold of the lock
)

// The methods up to len need the lock held.

// arm makes t fire after d.
func (sh *shard) arm(t *Timer, d time.Duration) {
	sh.activate(t)
	sh.arms++
	switch {
	case sh.staging && d > 0:
		sh.enstage(t, d)
	case sh.closed:
	case d > 0:
		now := sh.scheduler.now()
		sh.observe(now)
		sh.armAt(t, later(now, d))
	default:
		sh.disarm(t)
		sh.scheduler.pool.submit([]func(){t.value.run})
	}
}

// armAt makes t, which is active, fire at a deadline.
func (sh *shard) armAt(t *Timer, deadline time.Duration) {
	if !sh.closed {
		sh.unstage(t)
		sh.file(t, deadline)
		sh.setAlarm()
	}
}

func (sh *shard) file(t *Timer, deadline time.Duration) {
	if deadline == never {
		sh.core.remove(t.node())
		return
	}
	tick := sh.scheduler.tick
	due := deadline / tick
	if due*tick < deadline {
		due++
	}
	sh.core.schedule(t.node(), int64(due))
}

func (sh *shard) activate(t *Timer) {
	if t.marks.flags&counted == 0 {
		t.marks.flags |= active | counted
		sh.counted++
	}
}

func (sh *shard) deactivate(t *Timer) {
	if t.marks.flags&counted != 0 {
		sh.counted--
	}
	t.marks.flags &^= active | counted
}

func (sh *shard) disarm(t *Timer) {
	sh.deactivate(t)
	switch {
	case sh.closed:
	case sh.staging && t.place != unfiled && sh.core.len > largeCore:
		sh.enstage(t, never) // removal misses the cache; a stamp lets the misses overlap
	default:
		sh.unstage(t)
		sh.core.remove(t.node())
	}
}

// setAlarm brings the alarm forward, if need be, to the shard's next work.
func (sh *shard) setAlarm() {
	at := times(sh.core.next(), sh.scheduler.tick)
	if sh.staging {
		at = min(at, sh.windowEnd)
	}
	sh.alarm.ringBy(at, sh.scheduler.start)
}

func (sh *shard) len() int {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	if sh.closed {
		return 0
	}
	return sh.counted
}

// wake is the alarm's callback.
func (sh *shard) wake() {
	for sh.fireSome() {
	}
}

// fireSome does one slice of the work that is due, and reports whether more is left.
func (sh *shard) fireSome() bool {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	if sh.closed {
		return false
	}
	now := sh.stamp()
	sh.observe(now)
	tick := int64(now / sh.scheduler.tick)
	fired := make([]func(), 0, fireSlice)
	for effort := 0; effort < fireSlice && sh.core.ready(tick); effort++ {
		t := (*Timer)(sh.core.step())
		switch {
		case t == nil:
			effort += cascadeSlice / 8
			continue
		case t.marks.flags&repeats != 0:
			t.repeater().fired = true
		default:
			sh.deactivate(t)
		}
		fired = append(fired, t.value.run)
	}
	sh.scheduler.pool.submit(fired) // under the lock, so that Shutdown cannot miss them
	if sh.core.ready(tick) {
		return true
	}
	sh.alarm.rang()
	sh.setAlarm()
	return false
}

// close lets go of every timer. Their places and stages go stale, and are not read again.
func (sh *shard) close() {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	sh.closed, sh.staging = true, false
	sh.core.clear()
	sh.stage = nil
	sh.alarm.stop()
}
