package timewheel

import (
	"sync"
	"sync/atomic"
	"time"
)

// A shard is one core of a Scheduler, and the lock of the timers that belong to it.
type shard struct {
	mu      sync.Mutex
	stage   []stagedTimer
	counted int
	arms    int // in this window
	staging bool
	closed  bool

	core      core[task] // in ticks
	windowEnd time.Duration
	scheduler *Scheduler
	wakeAt    atomic.Int64 // when the driver is to come by; it reads this without the lock
	fired     []func()     // the driver's scratch

	_ [64]byte // keeps the next shard's lock off these cache lines
}

// largeCore is a number of timers whose slots no longer stay in the cache.
const largeCore = 4096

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
		if pool := sh.scheduler.pool; pool.submit([]func(){t.value.run}) {
			go pool.work()
		}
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

// nextWork returns when the shard next has something to fire, cascade or stamp.
func (sh *shard) nextWork() time.Duration {
	at := times(sh.core.next(), sh.scheduler.tick)
	if sh.staging {
		at = min(at, sh.windowEnd)
	}
	return at
}

// setAlarm makes sure that the driver comes by for the shard's next work.
func (sh *shard) setAlarm() {
	if at := sh.nextWork(); int64(at) < sh.wakeAt.Load() {
		sh.wakeAt.Store(int64(at))
		sh.scheduler.wakeBy(at)
	}
}

func (sh *shard) len() int {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	if sh.closed {
		return 0
	}
	return sh.counted
}

// close lets go of every timer. Their places and stages go stale, and are not read again.
func (sh *shard) close() {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	sh.closed, sh.staging = true, false
	sh.core.clear()
	sh.stage = nil
	sh.wakeAt.Store(never)
}
