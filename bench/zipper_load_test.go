package bench

import (
	"fmt"
	"iter"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/ashlar.git/zipper"
)

type zipperMerger[K comparable, V any] func(at time.Time, rows []zipper.Row[K, V]) (zipper.Changes, error)

func zipperTableMerger[K comparable, V any]() zipperMerger[K, V] {
	table := new(zipper.Table[K, V])
	return func(at time.Time, rows []zipper.Row[K, V]) (zipper.Changes, error) {
		return table.Merge(at, zipper.Rows(rows), zipper.MergeOptions{})
	}
}

func zipperMapMerger[K, V comparable]() zipperMerger[K, V] { return zipperMap[K, V]{}.merge }

// zipperStopwatch reports the time of an item from the parts of each iteration that it is asked to time.
type zipperStopwatch struct {
	elapsed time.Duration
	items   int
}

func (w *zipperStopwatch) time(items int, work func()) {
	start := time.Now()
	work()
	w.elapsed, w.items = w.elapsed+time.Since(start), w.items+items
}

func (w *zipperStopwatch) report(b *testing.B) {
	b.ReportMetric(float64(w.elapsed.Nanoseconds())/float64(w.items), "ns/op")
}

// zipperEveryNight times a row of the nine snapshots after the first. An iteration
// merges three, and the next one, in whichever round, carries on from there. prepare
// readies a day, untimed, and returns its merge.
func zipperEveryNight(rows func() int, prepare func(b *testing.B, day int) (merge func())) func(*testing.B) {
	day := 0
	return func(b *testing.B) {
		var watch zipperStopwatch
		for b.Loop() {
			if day == 0 {
				prepare(b, 0)()
			}
			for range 3 {
				day++
				watch.time(rows(), prepare(b, day))
			}
			day %= zipperDays - 1
		}
		watch.report(b)
	}
}

func zipperNights[K comparable, V any](source func() *zipperSource[K, V], shuffled bool, start func() zipperMerger[K, V]) func(*testing.B) {
	var (
		merge  zipperMerger[K, V]
		rowsOf func(int) []zipper.Row[K, V]
	)
	return zipperEveryNight(func() int { return len(source().first) }, func(b *testing.B, day int) func() {
		if day == 0 {
			merge, rowsOf = start(), source().snapshots(shuffled)
		}
		rows := rowsOf(day)
		return func() {
			changes, err := merge(zipperDay(day), rows)
			source().check(b, day, changes, err)
		}
	})
}

func BenchmarkZipperMerge(b *testing.B) {
	const n = 1_000_000
	source, duck := sync.OnceValue(func() *zipperSource[int64, zipperValue] { return zipperEmployees(n) }), &zipperDuck{owner: b}
	for _, c := range []struct {
		order             string
		overMap, overDuck float64
	}{{"steady", 8, 4}, {"shuffled", 3, 1.3}} {
		shuffled := c.order == "shuffled"
		compare(b, "keys=1e6/order="+c.order,
			ours(zipperNights(source, shuffled, zipperTableMerger[int64, zipperValue])),
			peer("map", zipperNights(source, shuffled, zipperMapMerger[int64, zipperValue])).beatBy(c.overMap),
			peer("duckdb", zipperEveryNight(func() int { return n }, func(b *testing.B, day int) func() {
				if duck.start(b) {
					duck.loadSource(b, source())
				}
				duck.prepare(b, day, shuffled)
				return func() {
					if day > 0 {
						source().check(b, day, duck.merge(b, day), nil)
					}
				}
			})).beatBy(c.overDuck))
	}
}

func zipperCompareNights[K, V comparable](
	b *testing.B, work string, n int, shuffled bool, key func(uint64) K, value func(string, int64) V,
) {
	source := sync.OnceValue(func() *zipperSource[K, V] { return zipperNewSource(n, key, value) })
	compare(b, "keys="+sizeName(n)+"/"+work,
		ours(zipperNights(source, shuffled, zipperTableMerger[K, V])),
		peer("map", zipperNights(source, shuffled, zipperMapMerger[K, V])))
}

func zipperTextKey(x uint64) string { return "customer-" + strconv.FormatUint(x, 36) }

func BenchmarkZipperMergeOtherData(b *testing.B) {
	type line struct {
		Order [16]byte
		Item  int32
	}
	zipperCompareNights(b, "type=int64/order=steady", 100, false, zipperIntKey, zipperPlainValue)
	zipperCompareNights(b, "type=string/order=shuffled", 100_000, true, zipperTextKey, zipperPlainValue)
	zipperCompareNights(b, "type=struct/order=shuffled", 1000, true,
		func(x uint64) line { return line{[16]byte(fmt.Appendf(nil, "%016x", x)), int32(x)} },
		func(_ string, salary int64) float64 { return float64(salary) })

	// Rows that come from a file share no text with the stored ones.
	source := sync.OnceValue(func() *zipperSource[int64, zipperValue] { return zipperEmployees(100_000) })
	parsed := func(start func() zipperMerger[int64, zipperValue]) func(*testing.B) {
		return zipperNights(source, false, func() zipperMerger[int64, zipperValue] {
			merge := start()
			return func(at time.Time, rows []zipper.Row[int64, zipperValue]) (zipper.Changes, error) {
				if at.Equal(zipperDay(0)) {
					rows = append(rows[:0:0], rows...)
					for i := range rows {
						v := &rows[i].Value
						v.Name, v.City = strings.Clone(v.Name), strings.Clone(v.City)
					}
				}
				return merge(at, rows)
			}
		})
	}
	compare(b, "keys=1e5/text=fresh/order=steady",
		ours(parsed(zipperTableMerger[int64, zipperValue])), peer("map", parsed(zipperMapMerger[int64, zipperValue])))
}

func BenchmarkZipperFirstLoad(b *testing.B) {
	source := sync.OnceValue(func() *zipperSource[int64, zipperValue] { return zipperEmployees(1_000_000) })
	load := func(start func() zipperMerger[int64, zipperValue]) func(*testing.B) {
		return func(b *testing.B) {
			var watch zipperStopwatch
			s := source()
			for b.Loop() {
				runtime.GC()
				watch.time(len(s.first), func() {
					changes, err := start()(zipperDay(0), s.first)
					s.check(b, 0, changes, err)
				})
			}
			watch.report(b)
		}
	}
	compare(b, "keys=1e6",
		ours(load(zipperTableMerger[int64, zipperValue])),
		peer("map", load(zipperMapMerger[int64, zipperValue])).beatBy(1.5))
}

func BenchmarkZipperMemory(b *testing.B) {
	const mapBytes = 168.0 // so that the target is 95 bytes
	const n, versions = 1_000_000, 1_000_000 + (zipperDays-1)*20_000
	source := sync.OnceValue(func() *zipperSource[int64, zipperValue] { return zipperEmployees(n) })
	perVersion := func(build func(*zipperSource[int64, zipperValue]) any) func(*testing.B) {
		return figure("bytes/version", func() float64 {
			s := source()
			return heapBytes(func() any { return build(s) }) / versions
		})
	}
	compare(b, "keys=1e6",
		ours(perVersion(func(s *zipperSource[int64, zipperValue]) any { return s.table() })),
		peer("map", perVersion(func(s *zipperSource[int64, zipperValue]) any { return zipperMapOf(s) })).beatBy(mapBytes/95))
}

// zipperEvents returns n events a second apart, for random keys.
func zipperEvents(n, keys int, shuffled bool) []zipper.Event[int64, zipperValue] {
	rng, events := newRand(4), make([]zipper.Event[int64, zipperValue], n)
	for i := range events {
		at := zipperDay(0).Add(time.Duration(i) * time.Second)
		events[i] = zipper.Event[int64, zipperValue]{Key: int64(rng.IntN(keys)), Value: zipperPlainValue("someone", int64(i)), At: at}
	}
	if shuffled {
		rng.Shuffle(n, func(i, j int) { events[i], events[j] = events[j], events[i] })
	}
	return events
}

func BenchmarkZipperApply(b *testing.B) {
	for _, c := range []struct {
		events, keys, batch int
		order               string
	}{
		{400_000, 200_000, 1000, "time"}, {400_000, 200_000, 1, "time"}, {10_000, 1000, 1, "time"},
		{100_000, 10_000, 1000, "shuffled"}, {100_000, 1, 1, "time"}, {20_000, 1, 1, "shuffled"},
	} {
		feed := sync.OnceValue(func() []zipper.Event[int64, zipperValue] {
			return zipperEvents(c.events, c.keys, c.order == "shuffled")
		})
		compare(b, fmt.Sprintf("events=%s/keys=%s/batch=%s/order=%s",
			sizeName(c.events), sizeName(c.keys), sizeName(c.batch), c.order),
			ours(func(b *testing.B) {
				events := feed()
				for b.Loop() {
					var table zipper.Table[int64, zipperValue]
					for i := 0; i < len(events); i += c.batch {
						changes, err := table.Apply(events[i : i+c.batch]...)
						if err != nil || changes.Inserted+changes.Updated != c.batch {
							b.Fatal(changes, err)
						}
					}
				}
				perItem(b, c.events)
			}),
			peer("map", func(b *testing.B) {
				events := feed()
				for b.Loop() {
					m := zipperMap[int64, zipperValue]{}
					for i := range events {
						m.apply(events[i].Key, events[i].Value, events[i].At)
					}
				}
				perItem(b, c.events)
			}))
	}
}

// zipperUnfailing adds nil errors to a sequence.
func zipperUnfailing[T any](items iter.Seq[T]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) { items(func(item T) bool { return yield(item, nil) }) }
}
