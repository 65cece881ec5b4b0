package timewheel

import (
	"time"
	"unsafe"
)

// A Schedule says when a job runs, in wall-clock time. The schedules of
// github.com/robfig/cron fit as they are.
type Schedule interface {
	// Next returns the first run after t, or the zero time if there is none.
	Next(t time.Time) time.Time
}

// Every calls f at each multiple of period from now, until the timer is stopped.
// It does not drift and never overlaps itself: after a run that overran, it
// skips the periods it missed and resumes at the next multiple. A period below a
// tick is raised to one tick.
func (s *Scheduler) Every(period time.Duration, f func()) *Timer {
	r := s.newRepeater(nil, f)
	r.Reset(period)
	return &r.Timer
}

// Schedule calls f at the times that schedule gives, until the timer is stopped
// or the schedule returns the zero time. Next is asked now and after each run,
// so runs never overlap and the times missed meanwhile are skipped. After a run
// it is given the time at which the run would have ended without rounding to a tick.
//
// The times are wall-clock times. The clock is checked again on waking, so
// setting it back brings no early run, and every ten minutes meanwhile, to notice
// a jump forward or a machine that slept.
func (s *Scheduler) Schedule(schedule Schedule, f func()) *Timer {
	r := s.newRepeater(schedule, f)
	target := schedule.Next(time.Now().Round(0))
	sh := r.value.shard
	sh.mu.Lock()
	defer sh.mu.Unlock()
	sh.activate(&r.Timer)
	r.aim(target)
	return &r.Timer
}

// maxWallSleep is the longest that a Schedule trusts the wall clock to keep pace
// with the monotonic one.
const maxWallSleep = 10 * time.Minute

// A repeater is a Timer that arms itself again after each run. It is out of the
// core from firing until the run ends, so that runs cannot overlap. The shard's
// lock guards the fields that change.
type repeater struct {
	Timer    // must come first
	f        func()
	schedule Schedule      // nil for Every
	target   time.Time     // the schedule's next run; zero if Reset chose it
	period   time.Duration // of Every
	deadline time.Duration
	fired    bool // a run is queued or under way
	reset    bool // Reset was called since the timer fired, and chose the deadline
}

// repeater returns the repeater that t heads. It is sound for a timer with the
// repeats flag, which newRepeater alone sets; a pointer would make every Timer
// half as large again.
func (t *Timer) repeater() *repeater { return (*repeater)(unsafe.Pointer(t)) }

func (s *Scheduler) newRepeater(schedule Schedule, f func()) *repeater {
	r := &repeater{f: f, schedule: schedule}
	r.marks.flags = repeats
	r.value = task{r.run, s.shardFor(&r.Timer)}
	return r
}

// restart is Reset, with the lock held.
func (r *repeater) restart(d time.Duration) {
	sh := r.value.shard
	if r.schedule == nil {
		d = max(d, sh.scheduler.tick)
	}
	r.period, r.target = d, time.Time{}
	r.deadline = later(sh.scheduler.now(), max(d, 0))
	sh.activate(&r.Timer)
	if r.reset = r.fired; !r.fired {
		sh.armAt(&r.Timer, r.deadline)
	}
}

// run is what the pool calls when the timer has fired.
func (r *repeater) run() {
	var next time.Time
	defer func() { r.finish(next) }() // also after a panic or Goexit
	target, rounding, wanted := r.begin()
	switch {
	case !wanted:
		return
	case !target.IsZero() && time.Now().Before(target):
		next = target
		return
	case r.schedule != nil:
		defer func() { next = r.schedule.Next(latest(time.Now().Round(0).Add(-rounding), target)) }()
	}
	r.f()
}

// begin reports whether the run that fired is still wanted, not before when,
// and by how much its deadline was rounded up.
func (r *repeater) begin() (target time.Time, rounding time.Duration, wanted bool) {
	sh := r.value.shard
	sh.mu.Lock()
	defer sh.mu.Unlock()
	if r.schedule != nil {
		rounding = roundUp(r.deadline, sh.scheduler.tick) - r.deadline
	}
	return r.target, rounding, r.marks.flags&active != 0 && !r.reset
}

// finish arms the timer for its next run, which for a Schedule is at next.
func (r *repeater) finish(next time.Time) {
	sh := r.value.shard
	sh.mu.Lock()
	defer sh.mu.Unlock()
	switch {
	case r.marks.flags&active == 0:
	case r.schedule == nil:
		if !r.reset {
			r.deadline = later(r.deadline, r.period)
		}
		// A period is missed only once the tick that it rounds up to has gone by.
		tick := sh.scheduler.tick
		firstKept := (sh.scheduler.now()-1)/tick*tick + 1
		r.deadline = later(r.deadline, roundUp(firstKept-r.deadline, r.period))
		sh.armAt(&r.Timer, r.deadline)
	case r.reset:
		sh.armAt(&r.Timer, r.deadline)
	default:
		r.aim(next)
	}
	r.fired, r.reset = false, false
}

// aim arms a Schedule's timer for a wall-clock time, with the lock held.
func (r *repeater) aim(target time.Time) {
	sh := r.value.shard
	r.target = target.Round(0)
	if target.IsZero() {
		sh.deactivate(&r.Timer)
		r.marks.flags |= active // it is out of Len, but nobody has stopped it
		return
	}
	// Even a time in the past waits for a tick, so that a faulty schedule cannot spin.
	sleep := min(max(time.Until(r.target), 1), maxWallSleep)
	r.deadline = later(sh.scheduler.now(), sleep)
	sh.armAt(&r.Timer, r.deadline)
}

func latest(a, b time.Time) time.Time {
	if a.Before(b) {
		return b
	}
	return a
}
