package timewheel

import (
	"context"
	"fmt"
	"math/bits"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"
)

// Config configures a [Scheduler]. Zero fields mean the default.
type Config struct {
	// Tick is the resolution: deadlines are rounded up to it. The default is 1 ms.
	Tick time.Duration
	// MaxWorkers limits how many callbacks run at once; the others wait their
	// turn. By default there is no limit.
	MaxWorkers int
	// OnPanic receives the value of a callback's panic, on the goroutine that
	// panicked. By default a panic ends the program, as with [time.AfterFunc].
	OnPanic func(any)
}

// A Scheduler runs functions after a delay, periodically or on a schedule. It is
// safe for concurrent use. It has goroutines only while it has work to do.
// Make one with [New]; to use it in a [testing/synctest] bubble, make it there.
type Scheduler struct {
	shards []shard // a power of two of them
	start  time.Time
	tick   time.Duration
	pool   *pool

	drainedAt atomic.Int64 // see countGroup

	mu    sync.Mutex // taken after a shard's
	alarm alarm
}

const (
	maxShards      = 64
	shardSpareRoom = spareRoom / 16 // less than a lone core keeps, as there are many
)

// New returns a scheduler, or an error if a field of cfg is negative.
func New(cfg Config) (*Scheduler, error) {
	switch {
	case cfg.Tick < 0:
		return nil, fmt.Errorf("timewheel: Config.Tick is %v, and must not be negative", cfg.Tick)
	case cfg.MaxWorkers < 0:
		return nil, fmt.Errorf("timewheel: Config.MaxWorkers is %d, and must not be negative", cfg.MaxWorkers)
	case cfg.Tick == 0:
		cfg.Tick = time.Millisecond
	}
	s := &Scheduler{
		shards: make([]shard, min(8<<bits.Len(uint(runtime.GOMAXPROCS(0)-1)), maxShards)),
		start:  time.Now(),
		tick:   cfg.Tick,
		pool:   &pool{maxWorkers: cfg.MaxWorkers, onPanic: cfg.OnPanic},
	}
	for i := range s.shards {
		sh := &s.shards[i]
		sh.scheduler, sh.core.spare = s, shardSpareRoom
		sh.wakeAt.Store(never)
	}
	s.alarm = newAlarm(s.drive)
	return s, nil
}

// AfterFunc calls f on another goroutine once d has passed, as [time.AfterFunc]
// does, but rounds the deadline up to a tick. Any d is legal: with zero or less
// f is called at once.
func (s *Scheduler) AfterFunc(d time.Duration, f func()) *Timer {
	t := new(Timer)
	sh := s.shardFor(t)
	t.value = task{f, sh}
	sh.mu.Lock()
	sh.arm(t, d)
	sh.mu.Unlock()
	return t
}

// Len returns the number of timers that are still to fire. A repeating timer
// counts until it is stopped or its schedule ends. After Close, Len is 0.
func (s *Scheduler) Len() int {
	total := 0
	for i := range s.shards {
		total += s.shards[i].len()
	}
	return total
}

// Close stops the scheduler. Callbacks that have fired still run; timers that
// are pending, or armed later, never fire. Close does not wait, so a callback
// may call it, and calling it again does nothing.
func (s *Scheduler) Close() {
	for i := range s.shards {
		s.shards[i].close()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.alarm.stop()
}

// Shutdown closes the scheduler and waits for every callback that has fired,
// begun or not, to return. If ctx ends first it returns ctx's error, and the
// callbacks go on. A callback should call Close, as Shutdown would wait for it.
func (s *Scheduler) Shutdown(ctx context.Context) error {
	s.Close()
	return s.pool.wait(ctx)
}

// now returns the monotonic time since the scheduler was made.
func (s *Scheduler) now() time.Duration { return time.Since(s.start) }

// shardFor picks a new timer's shard by its address. Each processor allocates
// from pages of its own, so it stays on one shard for a while and seldom meets
// another there. The address serves only as a number.
func (s *Scheduler) shardFor(t *Timer) *shard {
	const pageBits = 13
	return &s.shards[uintptr(unsafe.Pointer(t))>>pageBits&uintptr(len(s.shards)-1)]
}
