package bench

import (
	"errors"
	"slices"
	"sort"
	"testing"
	"time"

	"example.com/ashlar.git/zipper"
)

// zipperValue takes 48 bytes, text aside.
type zipperValue struct {
	Name, City    string
	Salary, Level int64
}

const zipperDays = 10

func zipperDay(n int) time.Time { return time.Date(2024, 1, 1+n, 0, 0, 0, 0, time.UTC) }

// A zipperSource is ten daily snapshots. Each day 2% of the rows change: nine in
// ten of them get a new value, and the others give way to a new key.
type zipperSource[K comparable, V any] struct {
	first []zipper.Row[K, V]
	edits [zipperDays]map[int]zipper.Row[K, V] // by place in the snapshot
}

func zipperNewSource[K comparable, V any](n int, keyOf func(uint64) K, valueOf func(name string, salary int64) V) *zipperSource[K, V] {
	rng, names, s := newRand(1), randomStrings(2, n, 12), new(zipperSource[K, V])
	s.first = make([]zipper.Row[K, V], n)
	for i := range s.first {
		s.first[i] = zipper.Row[K, V]{Key: keyOf(rng.Uint64()), Value: valueOf(names[i], int64(i))}
	}
	replaced := map[int]K{}
	for day := 1; day < zipperDays; day++ {
		s.edits[day] = map[int]zipper.Row[K, V]{}
		for len(s.edits[day]) < n/50 {
			i := rng.IntN(n)
			if rng.IntN(10) == 0 {
				replaced[i] = keyOf(rng.Uint64())
			}
			key, ok := replaced[i]
			if !ok {
				key = s.first[i].Key
			}
			s.edits[day][i] = zipper.Row[K, V]{Key: key, Value: valueOf(names[i], int64(i+day))}
		}
	}
	return s
}

func zipperIntKey(x uint64) int64 { return int64(x >> 1) }

func zipperPlainValue(name string, salary int64) zipperValue {
	return zipperValue{Name: name, City: name[:6], Salary: salary, Level: int64(name[0])}
}

func zipperEmployees(n int) *zipperSource[int64, zipperValue] {
	return zipperNewSource(n, zipperIntKey, zipperPlainValue)
}

// snapshots returns a function that gives each day's rows when called for the days
// in turn, in one order or shuffled anew.
func (s *zipperSource[K, V]) snapshots(shuffled bool) func(day int) []zipper.Row[K, V] {
	var mixed []zipper.Row[K, V]
	rows, rng := slices.Clone(s.first), newRand(3)
	return func(day int) []zipper.Row[K, V] {
		for i, row := range s.edits[day] {
			rows[i] = row
		}
		if !shuffled {
			return rows
		}
		mixed = append(mixed[:0], rows...)
		rng.Shuffle(len(mixed), func(i, j int) { mixed[i], mixed[j] = mixed[j], mixed[i] })
		return mixed
	}
}

// check compares the counts of one day with its edits.
func (s *zipperSource[K, V]) check(b *testing.B, day int, changes zipper.Changes, err error) {
	changed := len(s.edits[day])
	if day == 0 {
		changed = len(s.first)
	}
	if err != nil || changes.Inserted+changes.Updated != changed || changes.Unchanged != len(s.first)-changed {
		b.Fatalf("day %d: %+v, %v; want %d changed", day, changes, err, changed)
	}
}

func (s *zipperSource[K, V]) table() *zipper.Table[K, V] {
	table, rowsOf := new(zipper.Table[K, V]), s.snapshots(false)
	for day := range zipperDays {
		if _, err := table.Merge(zipperDay(day), zipper.Rows(rowsOf(day)), zipper.MergeOptions{}); err != nil {
			panic(err)
		}
	}
	return table
}

// zipperMap is the obvious Go: a map from each key to its versions. It takes
// snapshots only in order of time, and a failed one leaves it half changed.
type zipperMap[K comparable, V comparable] map[K][]zipperVersion[V]

type zipperVersion[V any] struct {
	value    V
	from, to time.Time
}

// zipperMapOf returns what merging every day would, from the edits alone.
func zipperMapOf[K, V comparable](s *zipperSource[K, V]) zipperMap[K, V] {
	m, keys := zipperMap[K, V]{}, make([]K, len(s.first))
	for i, row := range s.first {
		m.apply(row.Key, row.Value, zipperDay(0))
		keys[i] = row.Key
	}
	for day, edits := range s.edits {
		for i, row := range edits {
			versions := m[keys[i]]
			versions[len(versions)-1].to, keys[i] = zipperDay(day), row.Key
			m[row.Key] = append(m[row.Key], zipperVersion[V]{row.Value, zipperDay(day), zipper.Forever})
		}
	}
	return m
}

func (m zipperMap[K, V]) merge(at time.Time, rows []zipper.Row[K, V]) (changes zipper.Changes, err error) {
	seen := make(map[K]struct{}, len(rows))
	for i, row := range rows {
		if seen[row.Key] = struct{}{}; len(seen) <= i {
			return changes, errors.New("duplicate key")
		}
		versions := m[row.Key]
		if n := len(versions); n == 0 || !versions[n-1].to.Equal(zipper.Forever) {
			changes.Inserted++
		} else if last := &versions[n-1]; last.value != row.Value {
			last.to = at
			changes.Updated++
		} else {
			changes.Unchanged++
			continue
		}
		m[row.Key] = append(versions, zipperVersion[V]{row.Value, at, zipper.Forever})
	}
	if len(m) == len(seen) {
		return changes, nil
	}
	for key, versions := range m {
		if _, ok := seen[key]; !ok && versions[len(versions)-1].to.Equal(zipper.Forever) {
			versions[len(versions)-1].to = at
			changes.Deleted++
		}
	}
	return changes, nil
}

// apply takes an event at any time, but keeps no Seq and finds no conflict.
func (m zipperMap[K, V]) apply(key K, value V, at time.Time) {
	versions, to := m[key], zipper.Forever
	i := zipperAfter(versions, at)
	if i > 0 {
		to, versions[i-1].to = versions[i-1].to, at
	} else if len(versions) > 0 {
		to = versions[0].from
	}
	m[key] = slices.Insert(versions, i, zipperVersion[V]{value, at, to})
}

// zipperAfter returns the place of the first version that starts after at.
func zipperAfter[V any](versions []zipperVersion[V], at time.Time) int {
	if n := len(versions); n == 0 || !versions[n-1].from.After(at) {
		return n
	}
	return sort.Search(len(versions)-1, func(i int) bool { return versions[i].from.After(at) })
}

func zipperAt[V any](versions []zipperVersion[V], at time.Time) (value V, ok bool) {
	if i := zipperAfter(versions, at); i > 0 && at.Before(versions[i-1].to) {
		return versions[i-1].value, true
	}
	return value, false
}
