package timewheel

import "time"

// An alarm is the one runtime timer that drives a core, in place of a goroutine
// that would have to be stopped. Its owner's lock guards it.
type alarm struct {
	at    time.Duration // never while it is off
	timer *time.Timer
	ring  func()
}

func newAlarm(ring func()) alarm { return alarm{at: never, ring: ring} }

// ringBy brings the alarm forward, if need be, to start+at.
func (a *alarm) ringBy(at time.Duration, start time.Time) {
	if at < a.at {
		a.set(at, start)
	}
}

func (a *alarm) set(at time.Duration, start time.Time) {
	a.at = at
	if delay := at - time.Since(start); a.timer == nil {
		a.timer = time.AfterFunc(delay, a.ring)
	} else {
		a.timer.Reset(delay)
	}
}

// rang lets the alarm be set again, once its owner has dealt with the ring.
func (a *alarm) rang() { a.at = never }

func (a *alarm) stop() {
	if a.at != never {
		a.at = never
		a.timer.Stop()
	}
}
