//go:build unix

package bench

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"example.com/ashlar.git/timewheel"
)

// These measurements each run in a process of their own. They count all of its
// CPU time, and the runtime's timers leave hundreds of megabytes of goroutine
// records behind, which would slow every later benchmark.
var timewheelFirings = map[string]func(timewheelFirer) float64{
	"timers=1e3/within=1s": func(f timewheelFirer) float64 { return f.fireCPU(1_000, time.Second) },
	"timers=1e6/within=1s": func(f timewheelFirer) float64 { return f.fireCPU(1_000_000, time.Second) },
	"timers=1e6/within=2s": func(f timewheelFirer) float64 { return f.fireCPU(1_000_000, 2*time.Second) },
	"jobs=5e4":             func(f timewheelFirer) float64 { return f.everyCPU(50_000) },
	"timers=15e4":          func(f timewheelFirer) float64 { return f.lateness(150_000) },
}

const timewheelWorkVariable, timewheelImplVariable = "ASHLAR_TIMEWHEEL_WORK", "ASHLAR_TIMEWHEEL_IMPL"

// init is the main function of such a process.
func init() {
	if measure := timewheelFirings[os.Getenv(timewheelWorkVariable)]; measure != nil {
		fmt.Print(measure(timewheelNewFirer(os.Getenv(timewheelImplVariable))))
		os.Exit(0)
	}
}

// timewheelInChild reports one of timewheelFirings, plus an allowance.
func timewheelInChild(b *testing.B, work, impl, unit string, allowance float64) func(*testing.B) {
	return figure(unit, func() float64 {
		child := exec.Command(os.Args[0])
		child.Env = append(os.Environ(), timewheelWorkVariable+"="+work, timewheelImplVariable+"="+impl)
		output, err := child.CombinedOutput()
		value, parseErr := strconv.ParseFloat(string(output), 64)
		if err != nil || parseErr != nil {
			b.Errorf("%s, %s: %v: %s", work, impl, err, output)
		}
		return value + allowance
	})
}

func BenchmarkTimewheelFire(b *testing.B) {
	run := func(work string, target float64) {
		compare(b, work,
			ours(timewheelInChild(b, work, "ashlar", "cpu-ns/timer", 0)),
			peer("runtime", timewheelInChild(b, work, "runtime", "cpu-ns/timer", 0)).beatBy(target))
	}
	run("timers=1e3/within=1s", 0)
	run("timers=1e6/within=1s", 8)
	run("timers=1e6/within=2s", 8)
}

func BenchmarkTimewheelEvery(b *testing.B) {
	const work = "jobs=5e4"
	compare(b, work,
		ours(timewheelInChild(b, work, "ashlar", "cpu-ns/run", 0)),
		peer("runtime", timewheelInChild(b, work, "runtime", "cpu-ns/run", 0)))
}

// Rounding to a tick is the wheel's stated price, so the runtime is charged one too.
func BenchmarkTimewheelLateness(b *testing.B) {
	const work = "timers=15e4"
	compare(b, work,
		ours(timewheelInChild(b, work, "ashlar", "p99-ms", 0)),
		peer("runtime-plus-a-tick", timewheelInChild(b, work, "runtime", "p99-ms", 1)).beatBy(1))
}

// A timewheelFirer is a Scheduler, or the runtime's timers put to the same use.
type timewheelFirer struct {
	after, every func(time.Duration, func())
}

func timewheelNewFirer(impl string) timewheelFirer {
	if impl == "runtime" {
		return timewheelFirer{
			after: func(d time.Duration, f func()) { time.AfterFunc(d, f) },
			every: func(period time.Duration, f func()) {
				var t *time.Timer
				t = time.AfterFunc(time.Hour, func() { f(); t.Reset(period) })
				t.Reset(period)
			},
		}
	}
	s, err := timewheel.New(timewheel.Config{})
	if err != nil {
		log.Fatal(err)
	}
	return timewheelFirer{
		after: func(d time.Duration, f func()) { s.AfterFunc(d, f) },
		every: func(period time.Duration, f func()) { s.Every(period, f) },
	}
}

// timewheelCPU returns the nanoseconds of processor time that the process has used.
func timewheelCPU() float64 {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		log.Fatal(err)
	}
	return float64(usage.Utime.Nano() + usage.Stime.Nano())
}

// fireCPU arms n timers to fire at random within a span, and measures from before the first to the last.
func (f timewheelFirer) fireCPU(n int, span time.Duration) float64 {
	var left sync.WaitGroup
	left.Add(n)
	rng, done := newRand(1), left.Done
	first := time.Now().Add(100*time.Millisecond + time.Duration(n)*time.Microsecond)
	for range n {
		f.after(time.Until(first)+time.Duration(rng.Int64N(int64(span))), done)
	}
	runtime.GC()
	before := timewheelCPU()
	left.Wait()
	return (timewheelCPU() - before) / float64(n)
}

// everyCPU measures half a second of n jobs that each run ten times a second.
func (f timewheelFirer) everyCPU(n int) float64 {
	var runs atomic.Int64
	for range n {
		f.every(100*time.Millisecond, func() { runs.Add(1) })
	}
	runtime.GC()
	before, runsBefore := timewheelCPU(), runs.Load()
	time.Sleep(time.Second / 2)
	return (timewheelCPU() - before) / float64(runs.Load()-runsBefore)
}

// lateness returns the 99th percentile, in milliseconds, for n timers that fire
// at random within a second. It takes the median of three runs.
func (f timewheelFirer) lateness(n int) float64 {
	p99 := func() time.Duration {
		rng, late := newRand(1), make([]time.Duration, n)
		var left sync.WaitGroup
		left.Add(n)
		runtime.GC()
		for i := range late {
			d := 100*time.Millisecond + time.Duration(rng.Int64N(int64(time.Second)))
			deadline := time.Now().Add(d)
			f.after(d, func() { late[i] = time.Since(deadline); left.Done() })
		}
		left.Wait()
		if slices.Sort(late); late[0] < 0 {
			log.Fatalf("a timer fired %v early", -late[0])
		}
		return late[n*99/100]
	}
	runs := []time.Duration{p99(), p99(), p99()}
	slices.Sort(runs)
	return runs[1].Seconds() * 1000
}
