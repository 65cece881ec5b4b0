package timewheel

import (
	"math"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type everyMinute struct{}

func (everyMinute) Next(t time.Time) time.Time { return t.Truncate(time.Minute).Add(time.Minute) }

type scheduleFunc func(time.Time) time.Time

func (f scheduleFunc) Next(t time.Time) time.Time { return f(t) }

func TestEveryRunsOnEachMultiple(t *testing.T) {
	withScheduler(t, Config{}, func(t *testing.T, s *Scheduler) {
		r := newRecorder()
		timer := s.Every(10*time.Second, r.call)
		sleep(123 * time.Second)
		require.Equal(t, 1, s.Len())
		require.True(t, timer.Stop())
		require.False(t, timer.Stop())
		require.Zero(t, s.Len())
		sleep(time.Hour)
		require.Equal(t, seconds(10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110, 120), r.times())
	})
}

func TestEveryDoesNotDrift(t *testing.T) {
	withScheduler(t, Config{Tick: 3 * ms}, func(t *testing.T, s *Scheduler) {
		r := newRecorder()
		s.Every(10*ms, func() { r.call(); time.Sleep(4 * ms) })
		sleep(10*time.Second + 9*ms)
		require.Len(t, r.times(), 1000)
		for i, at := range r.times() {
			require.Equal(t, roundUp(time.Duration(i+1)*10*ms, 3*ms), at)
		}
	})
}

func TestEveryRaisesShortPeriods(t *testing.T) {
	for _, period := range []time.Duration{math.MinInt64, 0, ms} {
		withScheduler(t, Config{Tick: time.Second}, func(t *testing.T, s *Scheduler) {
			r := newRecorder()
			s.Every(period, r.call)
			s.Every(math.MaxInt64, r.call)
			sleep(3 * time.Second)
			require.Equal(t, seconds(1, 2, 3), r.times())
		})
	}
}

func TestEverySkipsWhatItMissed(t *testing.T) {
	withScheduler(t, Config{}, func(t *testing.T, s *Scheduler) {
		r := newRecorder()
		s.Every(10*time.Second, func() {
			if r.call(); len(r.times()) == 1 {
				time.Sleep(25 * time.Second)
			}
		})
		sleep(time.Minute)
		require.Equal(t, seconds(10, 40, 50, 60), r.times())
	})
}

// Rounding starts each run 59 s after its time, so it ends after the next one's, but is no overrun.
func TestRoundingSkipsNoRun(t *testing.T) {
	withScheduler(t, Config{Tick: time.Minute}, func(t *testing.T, s *Scheduler) {
		every, scheduled := newRecorder(), newRecorder()
		sleep(time.Second)
		pastTheMinute := scheduleFunc(func(t time.Time) time.Time { return everyMinute{}.Next(t.Add(-time.Second)).Add(time.Second) })
		s.Every(time.Minute, func() { every.call(); time.Sleep(2 * time.Second) })
		s.Schedule(pastTheMinute, func() { scheduled.call(); time.Sleep(2 * time.Second) })
		sleep(5*time.Minute + 10*time.Second)
		assert.Equal(t, seconds(120, 180, 240, 300), every.times())
		assert.Equal(t, seconds(120, 180, 240, 300), scheduled.times())
	})
}

func TestEveryReset(t *testing.T) {
	withScheduler(t, Config{}, func(t *testing.T, s *Scheduler) {
		r := newRecorder()
		timer := s.Every(10*time.Second, r.call)
		sleep(15 * time.Second)
		require.True(t, timer.Reset(2*time.Second))
		sleep(5 * time.Second)
		timer.Stop()
		require.False(t, timer.Reset(7*time.Second))
		sleep(15 * time.Second)
		require.Equal(t, seconds(10, 17, 19, 27, 34), r.times())
	})
}

func TestEveryChangedDuringARun(t *testing.T) {
	cases := map[string]struct {
		change func(*Timer) bool // at 12 s, in a run from 10 s to 20 s
		want   []time.Duration
	}{
		"stop":                {(*Timer).Stop, seconds(10)},
		"reset past the run":  {func(t *Timer) bool { return t.Reset(9 * time.Second) }, seconds(10, 21, 30)},
		"reset into the run":  {func(t *Timer) bool { return t.Reset(5 * time.Second) }, seconds(10, 22, 27)},
		"stop and then reset": {func(t *Timer) bool { return t.Stop() && !t.Reset(5*time.Second) }, seconds(10, 22, 27)},
		"reset and then stop": {func(t *Timer) bool { return t.Reset(time.Second) && t.Stop() }, seconds(10)},
	}
	for name, c := range cases {
		withScheduler(t, Config{}, func(t *testing.T, s *Scheduler) {
			r := newRecorder()
			timer := s.Every(10*time.Second, func() {
				if r.call(); len(r.times()) == 1 {
					time.Sleep(10 * time.Second)
				}
			})
			sleep(12 * time.Second)
			require.Equal(t, 1, s.Len())
			require.True(t, c.change(timer), name)
			sleep(18 * time.Second)
			require.Equal(t, c.want, r.times(), name)
		})
	}
}

func TestQueuedRunIsDroppedByStopAndReset(t *testing.T) {
	withScheduler(t, Config{MaxWorkers: 1}, func(t *testing.T, s *Scheduler) {
		r := newRecorder()
		s.AfterFunc(0, func() { time.Sleep(5 * time.Second) })
		stopped, reset := s.Every(time.Second, r.call), s.Every(time.Second, r.call)
		sleep(2 * time.Second)
		require.True(t, stopped.Stop())
		require.True(t, reset.Reset(6*time.Second))
		sleep(8 * time.Second)
		require.Equal(t, seconds(8), r.times())
	})
}

func TestRepeatsSurvivePanicAndGoexit(t *testing.T) {
	for _, fail := range []func(){runtime.Goexit, func() { panic("boom") }} {
		withScheduler(t, Config{OnPanic: func(any) {}}, func(t *testing.T, s *Scheduler) {
			r := newRecorder()
			s.Every(time.Minute, func() { r.call(); fail() })
			s.Schedule(everyMinute{}, func() { r.call(); fail() })
			sleep(2 * time.Minute)
			require.Equal(t, seconds(60, 60, 120, 120), r.times())
		})
	}
}

func TestSchedule(t *testing.T) {
	withScheduler(t, Config{}, func(t *testing.T, s *Scheduler) {
		r := newRecorder()
		sleep(10 * time.Second)
		timer := s.Schedule(everyMinute{}, func() {
			if r.call(); len(r.times()) == 2 {
				time.Sleep(90 * time.Second)
			}
		})
		sleep(240 * time.Second)
		require.True(t, timer.Reset(5*time.Second))
		sleep(time.Minute)
		require.True(t, timer.Stop())
		sleep(time.Hour)
		require.Equal(t, seconds(60, 120, 240, 255, 300), r.times())
	})
}

func TestScheduleResetByItsOwnRun(t *testing.T) {
	withScheduler(t, Config{}, func(t *testing.T, s *Scheduler) {
		r, self := newRecorder(), make(chan *Timer, 1)
		self <- s.Schedule(everyMinute{}, func() {
			if r.call(); len(r.times()) == 1 {
				(<-self).Reset(5 * time.Second) // a retry
			}
		})
		sleep(2 * time.Minute)
		require.Equal(t, seconds(60, 65, 120), r.times())
	})
}

func TestScheduleEndsAtTheZeroTime(t *testing.T) {
	withScheduler(t, Config{}, func(t *testing.T, s *Scheduler) {
		r := newRecorder()
		only := time.Now().Add(day + time.Second)
		once := scheduleFunc(func(t time.Time) time.Time {
			if t.Before(only) {
				return only
			}
			return time.Time{}
		})
		ended := s.Schedule(once, r.call)
		sleep(year)
		neverBegun := s.Schedule(once, r.call)
		sleep(year)
		require.Equal(t, []time.Duration{day + time.Second}, r.times())
		require.Zero(t, s.Len())
		require.True(t, ended.Stop() && neverBegun.Stop())
		require.Zero(t, s.Len())
	})
}

// A bubble's wall clock cannot be stepped, so the test moves the target, to the same effect.
func TestScheduleFollowsTheWallClock(t *testing.T) {
	for step, want := range map[time.Duration]time.Duration{-time.Hour: day + time.Hour, day: maxWallSleep} {
		withScheduler(t, Config{}, func(t *testing.T, s *Scheduler) {
			r := newRecorder()
			timer := s.Schedule(scheduleFunc(func(t time.Time) time.Time { return t.Add(day) }), r.call)
			timer.value.shard.mu.Lock()
			timer.repeater().target = timer.repeater().target.Add(-step)
			timer.value.shard.mu.Unlock()
			sleep(2 * day)
			require.Equal(t, want, r.times()[0])
		})
	}
}

func TestScheduleStuckInThePastRunsOnceATick(t *testing.T) {
	withScheduler(t, Config{Tick: time.Second}, func(t *testing.T, s *Scheduler) {
		r := newRecorder()
		s.Schedule(scheduleFunc(func(t time.Time) time.Time { return t.Add(-time.Hour) }), r.call)
		sleep(3 * time.Second)
		require.Equal(t, seconds(1, 2, 3), r.times())
	})
}
