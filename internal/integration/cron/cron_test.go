// Package cron checks that robfig/cron's schedules drive a timewheel.Scheduler
// as they drive that library's own runner.
package cron

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"
	_ "time/tzdata" // for machines without a zone database

	"github.com/robfig/cron/v3"
	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/timewheel"
)

// A runLog is a job that notes when it runs.
type runLog struct {
	mu   sync.Mutex
	runs []time.Time
}

func (l *runLog) Run() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.runs = append(l.runs, time.Now().UTC())
}

// A bubble's clock starts on 1 January 2000, so 310 days cover a leap day and
// both the skipped and the repeated hour of New York.
func TestSchedulesRunAsUnderCron(t *testing.T) {
	const span = 310*24*time.Hour + time.Second
	for spec, wantRuns := range map[string]int{
		"CRON_TZ=UTC */20 9-17 * * MON-FRI":   220 * 27,
		"CRON_TZ=UTC 0 12 29 2 *":             1,
		"CRON_TZ=UTC 0 0 30 2 *":              0,
		"CRON_TZ=UTC @monthly":                10,
		"CRON_TZ=America/New_York 30 2 * * *": 309,
		"CRON_TZ=America/New_York 30 1 * * *": 311,
		"@every 7h30m":                        992,
	} {
		t.Run(spec, func(t *testing.T) {
			schedule, err := cron.ParseStandard(spec)
			require.NoError(t, err)
			synctest.Test(t, func(t *testing.T) {
				var ours, theirs runLog
				s, err := timewheel.New(timewheel.Config{})
				require.NoError(t, err)
				s.Schedule(schedule, ours.Run)
				runner := cron.New()
				runner.Schedule(schedule, &theirs)
				runner.Start()

				time.Sleep(span)
				require.NoError(t, s.Shutdown(t.Context()))
				<-runner.Stop().Done()
				require.Equal(t, theirs.runs, ours.runs)
				require.Equal(t, wantRuns, len(ours.runs))
			})
		})
	}
}
