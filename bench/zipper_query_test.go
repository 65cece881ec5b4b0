package bench

import (
	"bytes"
	"fmt"
	"strconv"
	"sync"
	"testing"
	"time"

	"example.com/ashlar.git/zipper"
)

// A zipperHistory is one history in both forms, and random questions about it.
type zipperHistory[K comparable] struct {
	source  func() *zipperSource[K, zipperValue]
	table   func() *zipper.Table[K, zipperValue]
	obvious func() zipperMap[K, zipperValue]
	probes  func() ([]K, []time.Time)
	want    func() int64 // the sum of the salaries that the probes find
}

func zipperNewHistory[K comparable](n, probes int, keyOf func(uint64) K) *zipperHistory[K] {
	h := new(zipperHistory[K])
	h.source = sync.OnceValue(func() *zipperSource[K, zipperValue] { return zipperNewSource(n, keyOf, zipperPlainValue) })
	h.table = sync.OnceValue(func() *zipper.Table[K, zipperValue] { return h.source().table() })
	h.obvious = sync.OnceValue(func() zipperMap[K, zipperValue] { return zipperMapOf(h.source()) })
	h.probes = sync.OnceValues(func() ([]K, []time.Time) {
		rng, rows, keys, times := newRand(5), h.source().first, make([]K, probes), make([]time.Time, probes)
		for i := range keys {
			keys[i], times[i] = rows[rng.IntN(n)].Key, zipperDay(0).Add(time.Duration(rng.IntN(zipperDays*86400))*time.Second)
		}
		return keys, times
	})
	h.want = sync.OnceValue(h.getFromMap)
	return h
}

func (h *zipperHistory[K]) getFromMap() (sum int64) {
	m := h.obvious()
	keys, times := h.probes()
	for i, key := range keys {
		value, _ := zipperAt(m[key], times[i])
		sum += value.Salary
	}
	return sum
}

func (h *zipperHistory[K]) getFromTable() (sum int64) {
	table := h.table()
	keys, times := h.probes()
	for i, key := range keys {
		value, _ := table.Get(key, times[i])
		sum += value.Salary
	}
	return sum
}

// zipperSumming times work on so many items, whose result must be want's. A first run builds the fixtures.
func zipperSumming(items int, want, work func() int64) func(*testing.B) {
	warm := sync.OnceValue(work)
	return func(b *testing.B) {
		expected := want()
		warm()
		for b.Loop() {
			if got := work(); got != expected {
				b.Fatalf("got %d, want %d", got, expected)
			}
		}
		perItem(b, items)
	}
}

func zipperCompareGet[K comparable](b *testing.B, kind string, n int, target float64, keyOf func(uint64) K) {
	probes := max(n, 100_000)
	h := zipperNewHistory(n, probes, keyOf)
	compare(b, "keys="+sizeName(n)+"/type="+kind,
		ours(zipperSumming(probes, h.want, h.getFromTable)), peer("map", zipperSumming(probes, h.want, h.getFromMap)).beatBy(target))
}

func BenchmarkZipperGet(b *testing.B) {
	zipperCompareGet(b, "int64", 1_000_000, 2, zipperIntKey)
	zipperCompareGet(b, "int64", 1000, 0, zipperIntKey)
	zipperCompareGet(b, "string", 100_000, 0, zipperTextKey)
}

func BenchmarkZipperGetMany(b *testing.B) {
	const probes = 2_000_000
	h, duck := zipperNewHistory(1_000_000, probes, zipperIntKey), &zipperDuck{owner: b}
	values, found := make([]zipperValue, probes), make([]bool, probes)
	compare(b, "keys=1e6/rows=2e6",
		ours(func(b *testing.B) {
			table, want := h.table(), h.want()
			keys, times := h.probes()
			table.GetMany(keys, times, values, found)
			for b.Loop() {
				table.GetMany(keys, times, values, found)
			}
			perItem(b, probes)
			for i := range values {
				want -= values[i].Salary
			}
			if want != 0 {
				b.Fatal("the salaries differ by", want)
			}
		}),
		peer("map", zipperSumming(probes, h.want, h.getFromMap)),
		peer("duckdb", func(b *testing.B) {
			if duck.start(b) {
				zipperLoadJoin(b, duck, h)
			}
			// On so few versions a key, a hash join with a range test is faster than ASOF JOIN.
			for b.Loop() {
				duck.run(b, `CREATE OR REPLACE TEMP TABLE joined AS SELECT name, city, salary, level
					FROM probes p LEFT JOIN history h ON p.id = h.id AND p.moment >= h.valid_from AND p.moment < h.valid_to;`)
			}
			perItem(b, probes)
			if got := duck.run(b, "SELECT sum(salary) FROM joined;"); got != strconv.FormatInt(h.want(), 10) {
				b.Fatalf("got %s, want %d", got, h.want())
			}
		}).beatBy(2))
}

func zipperLoadJoin(b *testing.B, duck *zipperDuck, h *zipperHistory[int64]) {
	duck.loadSource(b, h.source())
	duck.prepare(b, 0, false)
	for day := 1; day < zipperDays; day++ {
		duck.prepare(b, day, false)
		duck.merge(b, day)
	}
	var text bytes.Buffer
	keys, times := h.probes()
	for i, key := range keys {
		fmt.Fprintf(&text, "%d,%d\n", key, times[i].UnixMicro())
	}
	duck.load(b, "raw", "id BIGINT, micros BIGINT", text.Bytes())
	duck.run(b, "CREATE TABLE probes AS SELECT id, make_timestamp(micros) AS moment FROM raw;")
}

func BenchmarkZipperScan(b *testing.B) {
	const n = 200_000
	h, from, to := zipperNewHistory(n, n, zipperIntKey), zipperDay(3), zipperDay(7)
	type (
		table   = *zipper.Table[int64, zipperValue]
		obvious = zipperMap[int64, zipperValue]
	)
	scan := func(call string, ofTable func(table) int64, ofMap func(obvious) int64) {
		byMap := func() int64 { return ofMap(h.obvious()) }
		want := sync.OnceValue(byMap)
		compare(b, "keys=2e5/call="+call,
			ours(zipperSumming(n, want, func() int64 { return ofTable(h.table()) })), peer("map", zipperSumming(n, want, byMap)))
	}
	scan("AsOf", func(t table) (sum int64) {
		for _, value := range t.AsOf(from) {
			sum += value.Salary
		}
		return sum
	}, func(m obvious) (sum int64) {
		for _, versions := range m {
			value, _ := zipperAt(versions, from)
			sum += value.Salary
		}
		return sum
	})
	scan("All", func(t table) (sum int64) {
		for v := range t.All() {
			sum += v.Value.Salary + v.To.Unix()
		}
		return sum
	}, func(m obvious) (sum int64) {
		for _, versions := range m {
			for _, v := range versions {
				sum += v.value.Salary + v.to.Unix()
			}
		}
		return sum
	})
	scan("History", func(t table) (sum int64) {
		keys, _ := h.probes()
		for _, key := range keys {
			for v := range t.History(key) {
				sum += v.Value.Salary + v.To.Unix()
			}
		}
		return sum
	}, func(m obvious) (sum int64) {
		keys, _ := h.probes()
		for _, key := range keys {
			for _, v := range m[key] {
				sum += v.value.Salary + v.to.Unix()
			}
		}
		return sum
	})
	scan("Diff", func(t table) (sum int64) {
		for change := range t.Diff(from, to) {
			sum += change.After.Salary - change.Before.Salary
		}
		return sum
	}, func(m obvious) (sum int64) {
		for _, versions := range m {
			before, _ := zipperAt(versions, from)
			if after, _ := zipperAt(versions, to); after != before {
				sum += after.Salary - before.Salary
			}
		}
		return sum
	})
}

func BenchmarkZipperLongHistory(b *testing.B) {
	const n = 100_000
	table, m, events := new(zipper.Table[int64, zipperValue]), zipperMap[int64, zipperValue]{}, zipperEvents(n, 1, false)
	_, err := table.Apply(events...)
	zipperMust(b, err)
	for _, event := range events {
		m.apply(event.Key, event.Value, event.At)
	}
	probes, want := zipperEvents(n, 1, true), func() int64 { return n * (n - 1) / 2 }
	compare(b, "versions=1e5/call=Get",
		ours(zipperSumming(n, want, func() (sum int64) {
			for i := range probes {
				value, _ := table.Get(0, probes[i].At)
				sum += value.Salary
			}
			return sum
		})),
		peer("map", zipperSumming(n, want, func() (sum int64) {
			for i := range probes {
				value, _ := zipperAt(m[0], probes[i].At)
				sum += value.Salary
			}
			return sum
		})))
}
