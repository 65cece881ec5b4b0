package bench

import (
	"strconv"
	"strings"
	"testing"
	"time"
)

// skiplistTimes holds the nanoseconds that each contender took for each op, round
// by round.
//
// All ops on one input are timed in one go, a race, and then reported. The testing
// package collects garbage before each sub-benchmark, which would take half a second
// every time while the peers' large skip lists are alive.
type skiplistTimes map[[2]string][]float64

// sample adds one round, in which batch runs for a while. It returns how many ops
// it did and how long they took.
func (t skiplistTimes) sample(op, name string, batch func() (int, time.Duration)) {
	count, total := 0, time.Duration(0)
	for total < 10*time.Millisecond {
		n, elapsed := batch()
		count, total = count+n, total+elapsed
	}
	key := [2]string{op, name}
	t[key] = append(t[key], float64(total)/float64(count))
}

// contender reports the samples of one op. The first to run holds the race.
func (t *skiplistTimes) contender(op, name string, race func(*testing.B) skiplistTimes) contender {
	return peer(name, func(b *testing.B) {
		if *t == nil {
			*t = race(b)
		}
		_, suffix, _ := strings.Cut(b.Name(), "/round=")
		round, _ := strconv.Atoi(suffix)
		samples := (*t)[[2]string{op, name}]
		b.ReportMetric(samples[round%len(samples)], "ns/op")
	})
}

// skiplistTimed makes a batch of work that does n ops.
func skiplistTimed(n int, work func()) func() (int, time.Duration) {
	return func() (int, time.Duration) {
		start := time.Now()
		work()
		return n, time.Since(start)
	}
}

// skiplistFillRounds returns how often to time filling a collection of n. A large one
// takes seconds, so its one time stands for all rounds.
func skiplistFillRounds(n int) int {
	if n >= 1e6 {
		return 1
	}
	return *rounds
}

// skiplistAgree returns a function that fails unless it is always given the same answer.
func skiplistAgree[T comparable]() func(*testing.B, T) {
	var first *T
	return func(b *testing.B, answer T) {
		if first == nil {
			first = new(answer)
		} else if answer != *first {
			b.Fatalf("the answer is %v, where another contender's is %v", answer, *first)
		}
	}
}
