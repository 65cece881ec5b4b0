package timewheel

import (
	"context"
	"math"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

// withScheduler runs test in a bubble, which fails if a goroutine outlives Close.
func withScheduler(t *testing.T, cfg Config, test func(t *testing.T, s *Scheduler)) {
	synctest.Test(t, func(t *testing.T) {
		s, err := New(cfg)
		require.NoError(t, err)
		defer s.Close()
		test(t, s)
	})
}

// sleep lets d pass, and everything that is then due happen.
func sleep(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// A recorder notes when it is called, as times since it was made.
type recorder struct {
	start time.Time
	mu    sync.Mutex
	calls []time.Duration
}

func newRecorder() *recorder { return &recorder{start: time.Now()} }

func (r *recorder) call() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls = append(r.calls, time.Since(r.start))
}

func (r *recorder) times() []time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.calls)
}

func seconds(values ...time.Duration) []time.Duration {
	for i := range values {
		values[i] *= time.Second
	}
	return values
}

// makeBusy puts every shard in the state in which it stages.
func makeBusy(s *Scheduler) {
	for i := range s.shards {
		timer := &Timer{value: task{func() {}, &s.shards[i]}}
		for range 2 * busyArms {
			timer.Reset(time.Hour)
		}
		timer.Stop()
	}
}

func TestNewRefusesNegativeFields(t *testing.T) {
	_, err := New(Config{Tick: -ms})
	require.ErrorContains(t, err, "Tick is -1ms")
	_, err = New(Config{MaxWorkers: -2})
	require.ErrorContains(t, err, "MaxWorkers is -2")
}

func TestDeadlineRoundsUp(t *testing.T) {
	withScheduler(t, Config{Tick: time.Second}, func(t *testing.T, s *Scheduler) {
		r := newRecorder()
		sleep(900 * ms)
		s.AfterFunc(1900*ms, r.call)
		sleep(time.Minute)
		require.Equal(t, seconds(3), r.times())
	})
}

func TestResetToSooner(t *testing.T) {
	withScheduler(t, Config{}, func(t *testing.T, s *Scheduler) {
		r := newRecorder()
		require.True(t, s.AfterFunc(200*ms, r.call).Reset(5*ms))
		sleep(time.Second)
		require.Equal(t, []time.Duration{5 * ms}, r.times())
	})
}

func TestStopWhileTimersChangeLevel(t *testing.T) {
	withScheduler(t, Config{}, func(t *testing.T, s *Scheduler) {
		r := newRecorder()
		timers := make([]*Timer, scaled(50_000))
		for i := range timers {
			timers[i] = s.AfterFunc(5*time.Second, r.call)
		}
		time.Sleep(slotsPerLevel * slotsPerLevel * ms) // wakes together with the cascade
		require.False(t, slices.ContainsFunc(timers, func(timer *Timer) bool { return !timer.Stop() }))
		require.Zero(t, s.Len())
		sleep(time.Minute)
		require.Empty(t, r.times())
	})
}

func TestExtremeDelaysAfterLongIdle(t *testing.T) {
	for _, tick := range []time.Duration{1, ms} {
		withScheduler(t, Config{Tick: tick}, func(t *testing.T, s *Scheduler) {
			sleep(1 << 36 * ms)
			r := newRecorder()
			for _, d := range []time.Duration{10 * time.Second, 0, -1, math.MinInt64, math.MaxInt64, math.MaxInt64 - 1<<36*ms - 1} {
				s.AfterFunc(d, r.call)
			}
			sleep(200 * year)
			require.Equal(t, seconds(0, 0, 0, 10), r.times())
			require.Equal(t, 2, s.Len())
		})
	}
}

func TestZeroDelayDoesNotWaitForATick(t *testing.T) {
	withScheduler(t, Config{Tick: math.MaxInt64}, func(t *testing.T, s *Scheduler) {
		sleep(time.Second)
		makeBusy(s)
		r := newRecorder()
		s.AfterFunc(time.Hour, r.call).Reset(0)
		sleep(day)
		require.Equal(t, seconds(0), r.times())
	})
}

func TestStagedTimers(t *testing.T) {
	withScheduler(t, Config{}, func(t *testing.T, s *Scheduler) {
		r := newRecorder()
		postponed := s.AfterFunc(ms, r.call)
		makeBusy(s)
		sleep(ms / 2)
		postponed.Reset(20 * ms)
		require.NotZero(t, postponed.marks.stage)
		s.AfterFunc(time.Hour, r.call).Reset(10 * ms)
		require.True(t, s.AfterFunc(ms, r.call).Stop())
		require.Equal(t, 2, s.Len())
		sleep(day)
		require.Equal(t, []time.Duration{11 * ms, 21 * ms}, r.times())
	})
}

func TestStagedStops(t *testing.T) {
	withScheduler(t, Config{}, func(t *testing.T, s *Scheduler) {
		r, sh := newRecorder(), &s.shards[0]
		timers := make([]Timer, 2*largeCore)
		for i := range timers {
			timers[i].value = task{r.call, sh}
			timers[i].Reset(ms)
		}
		periodic := s.newRepeater(nil, r.call)
		periodic.value.shard = sh
		periodic.Reset(time.Hour)

		require.True(t, periodic.Stop() && timers[0].Stop() && timers[1].Stop())
		require.NotZero(t, periodic.marks.stage)
		require.False(t, timers[0].Stop() || timers[1].Reset(time.Second) || periodic.Reset(2*time.Second))
		sleep(3 * time.Second)
		require.Equal(t, seconds(2), r.times()[len(timers)-1:])
		require.Equal(t, 1, s.Len())
	})
}

func TestIdleSchedulerSetsNoAlarm(t *testing.T) {
	withScheduler(t, Config{}, func(t *testing.T, s *Scheduler) {
		makeBusy(s)
		s.AfterFunc(time.Second, func() {})
		s.AfterFunc(math.MaxInt64, func() {})
		sleep(2 * time.Hour)
		for i := range s.shards {
			require.False(t, s.shards[i].staging)
		}
		require.EqualValues(t, int64(never), s.alarm.at)
		require.Zero(t, s.pool.workers)
	})
}

func TestClose(t *testing.T) {
	withScheduler(t, Config{}, func(t *testing.T, s *Scheduler) {
		r := newRecorder()
		fired := s.AfterFunc(ms, func() {})
		timers := []*Timer{s.AfterFunc(time.Second, r.call), s.Every(time.Second, r.call)}
		s.AfterFunc(2*ms, func() {
			makeBusy(s)
			timers = append(timers, s.AfterFunc(ms, r.call))
			s.Close()
		})
		sleep(10 * ms)
		require.False(t, fired.Reset(0))
		require.True(t, fired.Reset(ms))
		timers = append(timers, fired, s.AfterFunc(0, r.call), s.Every(ms, r.call), s.Schedule(everyMinute{}, r.call))
		sleep(time.Hour)
		require.Empty(t, r.times())
		require.Zero(t, s.Len())
		for _, timer := range timers {
			require.True(t, timer.Stop())
			require.False(t, timer.Stop())
		}
	})
}

func TestCloseStopsTheAlarm(t *testing.T) {
	withScheduler(t, Config{}, func(t *testing.T, s *Scheduler) {
		s.AfterFunc(time.Hour, func() {})
		s.Close()
		require.False(t, s.alarm.timer.Stop(), "it would keep the scheduler alive")
	})
}

func TestShutdownWaitsForFiredCallbacks(t *testing.T) {
	withScheduler(t, Config{MaxWorkers: 1}, func(t *testing.T, s *Scheduler) {
		r := newRecorder()
		slow := func() { time.Sleep(time.Second); r.call() }
		timers := []*Timer{s.AfterFunc(0, slow), s.AfterFunc(0, slow), s.AfterFunc(ms, slow)}
		s.Every(2*ms, slow)
		sleep(10 * ms)
		require.False(t, slices.ContainsFunc(timers, (*Timer).Stop), "they have fired, though two have not begun")

		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		require.ErrorIs(t, s.Shutdown(ctx), context.DeadlineExceeded)
		require.NoError(t, s.Shutdown(t.Context()))
		require.Equal(t, seconds(1, 2, 3, 4), r.times())
		require.NoError(t, s.Shutdown(ctx), "there is nothing to wait for")
	})
}

func TestStuckCallbacksDelayNothing(t *testing.T) {
	withScheduler(t, Config{}, func(t *testing.T, s *Scheduler) {
		r, release := newRecorder(), make(chan struct{})
		defer close(release)
		for range 200 {
			s.AfterFunc(time.Second, func() { r.call(); <-release })
		}
		s.AfterFunc(2*time.Second, r.call)
		sleep(time.Minute)
		require.Equal(t, append(slices.Repeat(seconds(1), 200), 2*time.Second), r.times())
	})
}

func TestMaxWorkers(t *testing.T) {
	withScheduler(t, Config{MaxWorkers: 3}, func(t *testing.T, s *Scheduler) {
		r := newRecorder()
		for range 7 {
			s.AfterFunc(time.Second, func() { r.call(); time.Sleep(time.Second) })
		}
		sleep(time.Minute)
		require.Equal(t, seconds(1, 1, 1, 2, 2, 2, 3), r.times())
	})
}

func TestPoolSurvivesPanicAndGoexit(t *testing.T) {
	var panics atomic.Int32
	onPanic := func(value any) { panics.Add(value.(int32)) }
	withScheduler(t, Config{MaxWorkers: 1, OnPanic: onPanic}, func(t *testing.T, s *Scheduler) {
		r := newRecorder()
		for range 10 {
			s.AfterFunc(time.Second, runtime.Goexit)
			s.AfterFunc(time.Second, func() { panic(int32(1)) })
			s.AfterFunc(time.Second, r.call)
		}
		sleep(time.Second)
		require.Len(t, r.times(), 10)
		require.EqualValues(t, 10, panics.Load())
		require.NoError(t, s.Shutdown(t.Context()))
	})
}

// A slowError holds up the runtime's report of a panic, so that the program has time to exit first.
type slowError struct{}

func (slowError) Error() string {
	time.Sleep(time.Second)
	return "from a callback"
}

func TestPanicEndsTheProgramByDefault(t *testing.T) {
	const childVariable = "TIMEWHEEL_TEST_CHILD"
	if os.Getenv(childVariable) != "" {
		withScheduler(t, Config{}, func(_ *testing.T, s *Scheduler) {
			s.AfterFunc(0, func() { panic(slowError{}) })
			require.NoError(t, s.Shutdown(t.Context()))
			syscall.Exit(0)
		})
		return
	}
	if testing.Short() {
		t.Skip("starts a process, which an emulator may not")
	}
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), childVariable+"=1")
	output, err := child.CombinedOutput()
	require.Error(t, err)
	require.Contains(t, string(output), "panic: from a callback")
}
