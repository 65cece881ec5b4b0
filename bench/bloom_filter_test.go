package bench

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"

	popular "github.com/bits-and-blooms/bloom/v3"
	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/bloom"
)

const (
	bloomChunk  = 5000      // the keys that one iteration handles
	bloomSample = 2_000_000 // the most keys that a benchmark cycles through
)

var bloomSizes = []int{10_000, 20_000_000}

// bloomCycle times work on one chunk of keys after another.
func bloomCycle[K any](b *testing.B, keys []K, work func(keys []K, found []bool)) {
	found, start := make([]bool, bloomChunk), 0
	for b.Loop() {
		work(keys[start:start+bloomChunk], found)
		start = (start + bloomChunk) % len(keys)
	}
	perItem(b, bloomChunk)
}

// bloomProbes is keys to look up, of which a random half are present.
type bloomProbes[K any] struct {
	keys, members []K
	present       []bool
}

// newBloomProbes returns enough probes for a filter of n keys that their outcomes cannot be learnt.
func newBloomProbes[K any](source func(seed uint64, n int) []K, n int) bloomProbes[K] {
	p, rng := bloomProbes[K]{keys: source(1, min(max(n, 20_000), bloomSample))}, newRand(2)
	p.present = make([]bool, len(p.keys))
	for i, key := range p.keys {
		if p.present[i] = rng.IntN(2) == 0 && len(p.members) < n; p.present[i] {
			p.members = append(p.members, key)
		}
	}
	return p
}

// lookUp times contains, having checked that it misses no member and keeps the rate.
func (p bloomProbes[K]) lookUp(b *testing.B, rate float64, contains func(keys []K, found []bool)) {
	found, wrong := make([]bool, 20_000), 0
	contains(p.keys[:len(found)], found)
	for i := range found {
		if found[i] != p.present[i] {
			require.True(b, found[i], "a false negative")
			wrong++
		}
	}
	expected := rate * float64(len(found)) / 2
	require.Less(b, float64(wrong), expected+5*math.Sqrt(expected)+1, "false positives")
	bloomCycle(b, p.keys, contains)
}

// A bloomRace is one call, and the ratios to reach against the peers. The
// popular one has no batch calls, so it sits those out.
type bloomRace struct {
	add, batch       bool
	popular, parquet float64
}

func bloomCompare[K any](b *testing.B, t bloomKeyType[K], race bloomRace) {
	for _, n := range bloomSizes {
		probes := sync.OnceValue(func() bloomProbes[K] { return newBloomProbes(t.keys, n) })
		for _, rate := range []float64{0.01, 0.0001} {
			timed := func(build func(int, float64) *bloomSubject[K]) func(*testing.B) {
				subject := sync.OnceValue(func() *bloomSubject[K] { return bloomPrepare(t, build(n, rate), probes().members, n, race.add) })
				return func(b *testing.B) {
					// No contender branches on whether a key is new, so adding a key twice costs the same.
					switch s, p := subject(), probes(); {
					case race.add && race.batch:
						bloomCycle(b, p.keys, func(keys []K, _ []bool) { s.addMany(keys) })
					case race.add:
						bloomCycle(b, p.keys, func(keys []K, _ []bool) { s.add(keys) })
					case race.batch:
						p.lookUp(b, rate, s.containsMany)
					default:
						p.lookUp(b, rate, s.contains)
					}
				}
			}
			contenders := []contender{ours(timed(t.ours)), peer("parquet-go", timed(t.parquet)).beatBy(race.parquet)}
			if !race.batch {
				contenders = append(contenders, peer("bits-and-blooms", timed(t.popular)).beatBy(race.popular))
			}
			compare(b, fmt.Sprintf("keys=%s/type=%s/rate=%g", sizeName(n), t.name, rate), contenders...)
		}
	}
}

// bloomPrepare touches the memory of s and, unless it is to stay empty, fills it with members and others.
func bloomPrepare[K any](t bloomKeyType[K], s *bloomSubject[K], members []K, n int, empty bool) *bloomSubject[K] {
	if s.clear(); empty {
		return s
	}
	s.addMany(members)
	if n -= len(members); s.scatter != nil {
		s.scatter(n)
		return s
	}
	for ; n > 0; n -= 50_000 {
		s.addMany(t.filler(uint64(n)+10, min(n, 50_000)))
	}
	return s
}

func bloomCompareSingles(b *testing.B, add bool) {
	race := bloomRace{add: add, popular: 5, parquet: 1}
	bloomCompare(b, bloomIntegers, race)
	bloomCompare(b, bloomText(16), race)
	bloomCompare(b, bloomText(80), race)
}

func BenchmarkBloomContains(b *testing.B) { bloomCompareSingles(b, false) }

func BenchmarkBloomAdd(b *testing.B) { bloomCompareSingles(b, true) }

func BenchmarkBloomContainsMany(b *testing.B) {
	bloomCompare(b, bloomIntegers, bloomRace{batch: true, parquet: 2.5})
	bloomCompare(b, bloomText(16), bloomRace{batch: true, parquet: 2})
	bloomCompare(b, bloomText(80), bloomRace{batch: true})
}

func BenchmarkBloomAddMany(b *testing.B) {
	bloomCompare(b, bloomIntegers, bloomRace{add: true, batch: true, parquet: 1.3})
	bloomCompare(b, bloomText(16), bloomRace{add: true, batch: true})
}

// bloomFresh times adds of keys that are new: it clears the filter, off the clock, when they run out.
func bloomFresh(b *testing.B, keys []uint64, reset func(), add func(keys []uint64)) {
	var rest []uint64
	for b.Loop() {
		if len(rest) == 0 {
			b.StopTimer()
			reset()
			rest = keys
			b.StartTimer()
		}
		add(rest[:bloomChunk])
		rest = rest[bloomChunk:]
	}
	perItem(b, bloomChunk)
}

func BenchmarkBloomConcurrentAdd(b *testing.B) {
	for _, n := range bloomSizes {
		keys := sync.OnceValue(func() []uint64 { return randomUint64s(1, min(n, 2*bloomSample)) })
		for _, goroutines := range []int{1, 2} {
			shared := func(add func(keys []uint64)) func([]uint64) {
				return func(keys []uint64) {
					var wg sync.WaitGroup
					for part := range slices.Chunk(keys[len(keys)/goroutines:], len(keys)/goroutines) {
						wg.Go(func() { add(part) })
					}
					add(keys[:len(keys)/goroutines])
					wg.Wait()
				}
			}
			compare(b, fmt.Sprintf("keys=%s/goroutines=%d", sizeName(n), goroutines),
				ours(func(b *testing.B) {
					f := bloomMust(bloom.NewConcurrent[uint64](bloom.Config{Capacity: n, Fixed: true}))
					warm := randomUint64s(2, n/1000) // touches the pages of a cleared filter
					bloomFresh(b, keys(), func() { f.Clear(); f.AddMany(warm, nil) }, shared(func(keys []uint64) {
						for _, key := range keys {
							f.Add(key)
						}
					}))
				}),
				peer("bits-and-blooms+mutex", func(b *testing.B) {
					f, mu := popular.NewWithEstimates(uint(n), 0.01), new(sync.Mutex)
					bloomFresh(b, keys(), func() { f.ClearAll() }, shared(func(keys []uint64) {
						for i := range keys {
							mu.Lock()
							f.TestAndAdd(bloomWordBytes(&keys[i]))
							mu.Unlock()
						}
					}))
				}).beatBy(3))
		}
	}
}

func BenchmarkBloomMemory(b *testing.B) {
	const n = 20_000_000
	bits := func(size func() int) func(*testing.B) {
		return figure("bits/key", func() float64 { return 8 * float64(size()) / n })
	}
	classic := func() int { m, _ := popular.EstimateParameters(n, 0.01); return int(m / 8) }
	compare(b, "keys=2e7/rate=0.01",
		ours(bits(bloom.Config{Capacity: n, Fixed: true}.SizeBytes)),
		peer("parquet-go", bits(func() int { return len(bloomParquet(n, 0.01).Bytes()) })).beatBy(10.53/10.3),
		peer("bits-and-blooms", bits(classic)))
}
