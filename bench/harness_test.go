package bench

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strconv"
	"strings"
	"testing"
)

var rounds = flag.Int("rounds", 1, "time the contenders of each comparison in turn this many times")

// A contender is one implementation of a piece of work.
type contender struct {
	name   string
	target float64
	run    func(b *testing.B)
}

// ours is the library's contender.
func ours(run func(b *testing.B)) contender { return contender{name: "ashlar", run: run} }

// peer is another library's contender, or the obvious Go.
func peer(name string, run func(b *testing.B)) contender { return contender{name: name, run: run} }

// beatBy sets how many times as fast as this peer the library aims to be.
func (c contender) beatBy(ratio float64) contender {
	c.target = ratio
	return c
}

// compare times the contenders on one piece of work, named as in
// "keys=1e4/type=string". Rounds interleave, so that drift in the machine's speed
// falls on all alike. A contender runs once a round, and not at all if -bench
// leaves it out, so it builds its fixtures with sync.OnceValue.
func compare(b *testing.B, work string, contenders ...contender) {
	for round := range *rounds {
		for _, c := range contenders {
			name := strings.TrimPrefix(work+"/impl="+c.name, "/")
			if *rounds > 1 {
				name += "/round=" + strconv.Itoa(round+1)
			}
			b.Run(name, func(b *testing.B) {
				c.run(b)
				if c.target > 0 {
					b.ReportMetric(c.target, "target")
				}
			})
		}
	}
}

// perItem reports the time of one item, where each iteration handled n of them.
func perItem(b *testing.B, n int) {
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(n), "ns/op")
}

// figure is the body of a contender that is measured in unit, such as
// "bytes/member", and not in time.
func figure(unit string, measure func() float64) func(b *testing.B) {
	var value float64
	measured := false
	return func(b *testing.B) {
		if !measured {
			value, measured = measure(), true
		}
		b.ReportMetric(0, "ns/op") // zero hides the column
		b.ReportMetric(value, unit)
	}
}

// heapBytes returns the live heap that the result of build holds.
func heapBytes[T any](build func() T) float64 {
	live := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties pools
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	before := live()
	value := build()
	defer runtime.KeepAlive(value)
	return live() - before
}

// sizeName spells 20,000,000 as 2e7.
func sizeName(n int) string {
	digits := strconv.Itoa(n)
	if lead := strings.TrimRight(digits, "0"); len(digits)-len(lead) >= 3 {
		return fmt.Sprintf("%se%d", lead, len(digits)-len(lead))
	}
	return digits
}

func newRand(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, seed)) }

func randomUint64s(seed uint64, n int) []uint64 {
	rng, values := newRand(seed), make([]uint64, n)
	for i := range values {
		values[i] = rng.Uint64()
	}
	return values
}

// randomStrings returns n strings of the given length, which share one allocation.
func randomStrings(seed uint64, n, length int) []string {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	var text strings.Builder
	text.Grow(n*length + 10)
	for rng := newRand(seed); text.Len() < n*length; {
		for bits, i := rng.Uint64(), 0; i < 10; bits, i = bits>>6, i+1 {
			text.WriteByte(alphabet[bits&63])
		}
	}
	all, values := text.String(), make([]string, n)
	for i := range values {
		values[i] = all[i*length : (i+1)*length]
	}
	return values
}
