package timewheel

import (
	"sync"
	"time"
)

// A shard is a core, a lock, and an alarm that is set for the core's next step.
// A shard with nothing due is never woken.
//
// Reading the clock costs more than all the rest of arming a timer, and a cached
// reading would fire timers early. So a busy shard stages delays, and stamps a
// group of them with one later reading: when the stage is full, before it fires
// anything, and at the end of each window in any case.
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

type stagedTimer struct {
	timer *Timer
	delay time.Duration
}

const (
	maxWindow = time.Millisecond // a window is this or a tick, whichever is shorter
	busyArms  = 256              // arms in one window that start the staging
	stageLen  = 64               // also the arms in one window that keep it going
	fireSlice = 256              // timers fired, or an equal effort, for each hold of the lock
)

// The methods up to len need the lock held.

// arm makes t fire after d.
func (sh *shard) arm(t *Timer, d time.Duration) {
	sh.activate(t)
	sh.arms++
	switch {
	case !sh.staging || d <= 0:
		sh.armNow(t, d)
	case t.marks.stage != 0:
		sh.stage[t.marks.stage-1].delay = d
	default:
		sh.stage = append(sh.stage, stagedTimer{t, d})
		t.marks.stage = uint8(len(sh.stage))
		if len(sh.stage) == stageLen {
			sh.stamp()
			sh.setAlarm()
		}
	}
}

func (sh *shard) armNow(t *Timer, d time.Duration) {
	if sh.closed {
		return
	}
	sh.unstage(t)
	now := sh.scheduler.now()
	if !sh.staging {
		if now >= sh.windowEnd {
			sh.openWindow(now)
		}
		sh.staging = sh.arms >= busyArms
	}
	if d <= 0 {
		sh.armAt(t, now-now%sh.scheduler.tick)
	} else {
		sh.armAt(t, later(now, d))
	}
}

// armAt makes t, which is active and not staged, fire at a deadline.
func (sh *shard) armAt(t *Timer, deadline time.Duration) {
	if !sh.closed {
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
	if !sh.closed {
		sh.unstage(t)
		sh.core.remove(t.node())
	}
}

func (sh *shard) unstage(t *Timer) {
	if t.marks.stage == 0 {
		return
	}
	last := len(sh.stage) - 1
	sh.stage[last].timer.marks.stage = t.marks.stage
	sh.stage[t.marks.stage-1] = sh.stage[last]
	sh.stage[last].timer = nil
	sh.stage = sh.stage[:last]
	t.marks.stage = 0
}

// stamp reads the clock, starts the staged delays from that reading, and returns it.
func (sh *shard) stamp() time.Duration {
	now := sh.scheduler.now()
	for _, staged := range sh.stage {
		staged.timer.marks.stage = 0
		sh.file(staged.timer, later(now, staged.delay))
	}
	clear(sh.stage)
	sh.stage = sh.stage[:0]
	return now
}

func (sh *shard) openWindow(now time.Duration) {
	sh.windowEnd, sh.arms = later(now, min(sh.scheduler.tick, maxWindow)), 0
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
	if sh.staging && now >= sh.windowEnd {
		sh.staging = sh.arms >= stageLen
		sh.openWindow(now)
	}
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
