package timewheel

import "time"

// Reading the clock costs more than all the rest of arming a timer, and a cached
// reading would fire timers early. So a busy shard stages delays, and stamps a
// group of them with one later reading: when the stage is full, before it fires
// anything, and at the end of each window in any case.
//
// The methods of shard in this file need its lock held.

const (
	maxWindow = time.Millisecond // a window is this or a tick, whichever is shorter
	busyArms  = 256              // arms in a window, over all shards, that start the staging
	armGroup  = 32               // arms in a window that make it worth a shard's while
	stageLen  = 64
)

type stagedTimer struct {
	timer *Timer
	delay time.Duration
}

func (sh *shard) enstage(t *Timer, d time.Duration) {
	if t.marks.stage != 0 {
		sh.stage[t.marks.stage-1].delay = d
		return
	}
	sh.stage = append(sh.stage, stagedTimer{t, d})
	t.marks.stage = uint8(len(sh.stage))
	if len(sh.stage) == stageLen {
		sh.stamp()
		sh.setAlarm()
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

// observe decides, from a reading of the clock, whether to stage from now on.
func (sh *shard) observe(now time.Duration) {
	s := sh.scheduler
	switch {
	case now >= sh.windowEnd:
		sh.staging = sh.staging && sh.arms >= armGroup
		sh.windowEnd, sh.arms = later(now, s.window()), 0
	case !sh.staging && sh.arms >= armGroup:
		sh.staging, sh.arms = s.countGroup(now), 0
	}
}

func (s *Scheduler) window() time.Duration { return min(s.tick, maxWindow) }

// countGroup adds a group of arms to a leaky bucket that drains busyArms in a
// window, and reports whether it is full. A lost update only delays the answer.
func (s *Scheduler) countGroup(now time.Duration) bool {
	drained := max(time.Duration(s.drainedAt.Load()), now)
	if drained-now >= s.window() {
		return true
	}
	s.drainedAt.Store(int64(drained + s.window()*armGroup/busyArms))
	return false
}
