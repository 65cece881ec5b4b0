package timewheel

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Delays are whole multiples of 10 ms, as are the times of calls but for 5 ms,
// so that rounding and staging cannot change an answer. Some delays are negative.
func TestStopAndResetAnswerAsTheRuntime(t *testing.T) {
	type pair struct {
		ours    *Timer
		runtime *time.Timer
		lead    atomic.Int32 // our calls less the runtime's
	}
	for seed := range uint64(scaled(20)) {
		withScheduler(t, Config{}, func(t *testing.T, s *Scheduler) {
			rng := newRand(seed)
			delay := func() time.Duration { return time.Duration(spread(rng, 12))*10*ms - 5*ms }
			pairs := make([]pair, 100)
			for i := range pairs {
				p, d := &pairs[i], delay()
				p.ours, p.runtime = s.AfterFunc(d, func() { p.lead.Add(1) }), time.AfterFunc(d, func() { p.lead.Add(-1) })
			}
			synctest.Wait()
			for range 100 {
				for range spread(rng, 11) {
					if p, d := &pairs[rng.IntN(len(pairs))], delay(); rng.IntN(3) == 0 {
						require.Equal(t, p.runtime.Stop(), p.ours.Stop())
					} else {
						require.Equal(t, p.runtime.Reset(d), p.ours.Reset(d))
						if d < 0 {
							synctest.Wait() // until then, either answer is right
						}
					}
				}
				sleep(delay() + 15*ms)
				for i := range pairs {
					require.Zero(t, pairs[i].lead.Load(), "seed %d, timer %d", seed, i)
				}
			}
		})
	}
}

// A probe is a timer that checks each of its calls against the arming that caused it.
type probe struct {
	timer     *Timer
	mu        sync.Mutex
	deadlines []time.Time // of the armings that are neither undone nor called yet
}

func (p *probe) change(t *testing.T, stop bool, d time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	deadline := time.Now().Add(max(d, 0))
	if stop && p.timer.Stop() || !stop && p.timer.Reset(d) {
		if !assert.NotEmpty(t, p.deadlines, "undid a timer that had fired") {
			return
		}
		p.deadlines = p.deadlines[:len(p.deadlines)-1]
	}
	if !stop {
		p.deadlines = append(p.deadlines, deadline)
	}
}

func (p *probe) called(t *testing.T, maxLate time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.deadlines) == 0 {
		t.Error("a timer fired twice, or after Stop")
		return
	}
	if late := time.Since(p.deadlines[0]); late < 0 || late > maxLate {
		t.Errorf("a timer fired %v after its deadline", late)
	}
	p.deadlines = p.deadlines[1:]
}

// storm has goroutines change shared timers in bursts, with delays and pauses below 2^maxBits ns.
func storm(t *testing.T, s *Scheduler, maxBits int, maxLate time.Duration) []probe {
	probes := make([]probe, scaled(10_000))
	for i := range probes {
		probes[i].timer = s.AfterFunc(time.Hour, func() { probes[i].called(t, maxLate) })
		probes[i].timer.Stop()
	}
	var wg sync.WaitGroup
	for seed := range uint64(16) {
		wg.Go(func() {
			rng := newRand(seed)
			for range scaled(40) {
				for range spread(rng, 13) {
					probes[rng.IntN(len(probes))].change(t, rng.IntN(5) == 0, time.Duration(spread(rng, maxBits)-2))
				}
				time.Sleep(time.Duration(rng.Int64N(1 << (maxBits - rng.IntN(2)*maxBits/2))))
			}
		})
	}
	wg.Wait()
	return probes
}

func requireNoneLost(t *testing.T, probes []probe) {
	for i := range probes {
		require.Empty(t, probes[i].deadlines, "timer %d", i)
	}
}

func TestStormOverYears(t *testing.T) {
	for _, tick := range []time.Duration{10 * time.Microsecond, ms, time.Second} {
		withScheduler(t, Config{Tick: tick}, func(t *testing.T, s *Scheduler) {
			probes := storm(t, s, 56, tick+min(tick, maxWindow))
			sleep(3 * year)
			require.Zero(t, s.Len())
			requireNoneLost(t, probes)
			for i := range s.shards {
				s.shards[i].core.checkInvariants(t)
			}
		})
	}
}

// Only the real clock moves while a goroutine runs, which is when a stale reading
// would fire early. Lateness there is the machine's affair.
func TestStormInRealTime(t *testing.T) {
	s, err := New(Config{})
	require.NoError(t, err)
	probes := storm(t, s, 22, never)
	require.Eventually(t, func() bool { return s.Len() == 0 }, 5*time.Minute, ms)
	require.NoError(t, s.Shutdown(context.Background()))
	requireNoneLost(t, probes)
}

func TestStopRacingWithFiringAndShutdown(t *testing.T) {
	for range scaled(200) {
		withScheduler(t, Config{}, func(t *testing.T, s *Scheduler) {
			var stopped, ran atomic.Int32
			timers := make([]*Timer, 200)
			for i := range timers {
				timers[i] = s.AfterFunc(time.Second, func() { ran.Add(1) })
			}
			var wg sync.WaitGroup
			wg.Go(func() {
				time.Sleep(time.Second)
				for _, timer := range timers {
					if timer.Stop() {
						stopped.Add(1)
					}
				}
			})
			time.Sleep(time.Second)
			require.NoError(t, s.Shutdown(t.Context()))
			ranByShutdown := ran.Load()
			wg.Wait()
			require.EqualValues(t, len(timers), ranByShutdown+stopped.Load())
		})
	}
}
