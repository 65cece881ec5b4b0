package timewheel

import "time"

// A Timer is a call that a [Scheduler] is to make. It is safe for concurrent
// use, and must not be copied.
type Timer node[task]

type task struct {
	run   func()
	shard *shard // never changes; its lock guards the rest of the timer
}

// marks is the state of a Timer.
type marks struct {
	flags flags
	stage uint8 // position in the shard's stage plus one, or 0
}

type flags uint8

const (
	active  flags = 1 << iota // Stop would return true
	counted                   // included in Len
	repeats                   // the Timer is the head of a repeater
)

// Stop prevents the timer from firing. It returns false only if the timer was
// already stopped, or its callback has run or surely will. It does not wait for
// a callback that is running.
//
// A repeating timer is active until it is stopped, so its first Stop returns
// true. A run that is under way or just beginning goes on, and no other follows.
func (t *Timer) Stop() bool {
	sh := t.value.shard
	sh.mu.Lock()
	wasActive := t.marks.flags&active != 0
	sh.disarm(t)
	sh.mu.Unlock()
	return wasActive
}

// Reset makes the timer fire once d has passed, whether it is pending, fired or
// stopped, and returns what Stop would have. As with [time.Timer.Reset], a
// callback that has already fired still runs, and the next may overlap it.
//
// For a timer from [Scheduler.Every], d is the new period, counted from now. One
// from [Scheduler.Schedule] runs after d and then follows its schedule again.
// Neither ever overlaps itself.
func (t *Timer) Reset(d time.Duration) bool {
	sh := t.value.shard
	sh.mu.Lock()
	wasActive := t.marks.flags&active != 0
	if t.marks.flags&repeats != 0 {
		t.repeater().restart(d)
	} else {
		sh.arm(t, d)
	}
	sh.mu.Unlock()
	return wasActive
}

func (t *Timer) node() *node[task] { return (*node[task])(t) }
