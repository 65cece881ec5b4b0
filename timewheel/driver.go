package timewheel

import "time"

// The driver is the callback of the Scheduler's alarm. It fires what is due, a
// slice from each shard in turn, and takes no lock of a shard with nothing due.

// fireSlice is how many timers are fired, or an equal effort, in one hold of a shard's lock.
const fireSlice = 256

// wakeBy makes the driver run at the given time or sooner.
func (s *Scheduler) wakeBy(at time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.alarm.ringBy(at, s.start)
}

func (s *Scheduler) drive() {
	for {
		now, hired := s.now(), false
		for i := range s.shards {
			if sh := &s.shards[i]; sh.wakeAt.Load() <= int64(now) && sh.fireSome() {
				hired = true
			}
		}
		resting := s.rest(now)
		switch {
		case resting && hired:
			s.pool.work() // this goroutine is warm, and has nothing else to do
		case hired:
			go s.pool.work()
		}
		if resting {
			return
		}
	}
}

// rest sets the alarm for the next work and returns true, unless there is work
// at now. A shard publishes its time before it calls wakeBy, so none is missed.
func (s *Scheduler) rest(now time.Duration) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := time.Duration(never)
	for i := range s.shards {
		next = min(next, time.Duration(s.shards[i].wakeAt.Load()))
	}
	if next <= now {
		return false
	}
	s.alarm.rang()
	s.alarm.ringBy(next, s.start)
	return true
}

// fireSome does one slice of the work that is due. Its result is that of the pool's submit.
func (sh *shard) fireSome() (hired bool) {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	if sh.closed {
		return false
	}
	now := sh.stamp()
	sh.observe(now)
	tick := int64(now / sh.scheduler.tick)
	for effort := 0; effort < fireSlice && sh.core.ready(tick); effort++ {
		t := (*Timer)(sh.core.step())
		switch {
		case t == nil:
			effort += sliceLen / 8
			continue
		case t.marks.flags&repeats != 0:
			t.repeater().fired = true
		default:
			sh.deactivate(t)
		}
		sh.fired = append(sh.fired, t.value.run)
	}
	sh.wakeAt.Store(int64(sh.nextWork()))
	hired = sh.scheduler.pool.submit(sh.fired) // under the lock, so that Shutdown cannot miss them
	clear(sh.fired)
	sh.fired = sh.fired[:0]
	return hired
}
