package zipper_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/zipper"
)

func TestMergeFindsRowsInAnyArrangement(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var tab table
	rows, before := numbered(2000), map[int]int{}
	for at := range scaled(60) {
		for range rng.IntN(60) {
			i := rng.IntN(len(rows) - 20)
			switch rng.IntN(5) {
			case 0:
				rows = slices.Delete(rows, i, i+rng.IntN(8))
			case 1, 2:
				rows = slices.Insert(rows, i, row{Key: rng.Int()})
			case 3:
				rows[i].Value++
			default:
				tab.Erase(rows[i].Key)
				delete(before, rows[i].Key)
			}
		}
		today := slices.Clone(rows)
		mixed := today[rng.IntN(len(today)):]
		mixed = mixed[:rng.IntN(len(mixed))]
		rng.Shuffle(len(mixed), func(i, j int) { mixed[i], mixed[j] = mixed[j], mixed[i] })

		var want zipper.Changes
		after := map[int]int{}
		for _, r := range today {
			old, ok := before[r.Key]
			if after[r.Key] = r.Value; !ok {
				old = absent
			}
			newModel(nil).count(&want, old, r.Value)
		}
		want.Deleted = len(before) - want.Updated - want.Unchanged
		changes, err := tab.Merge(day(at), zipper.Rows(today), anything)
		require.NoError(t, err)
		require.Equal(t, want, changes)
		require.True(t, maps.Equal(after, maps.Collect(tab.Current())))
		before = after
	}
	require.NoError(t, tab.Validate())
}

func second(n int) time.Time { return epoch.Add(time.Duration(n) * time.Second) }

// A quadratic path would take minutes here.
func TestHundredThousandVersionsInAnyOrder(t *testing.T) {
	n := scaled(100_000)
	for _, snapshots := range []bool{false, true} {
		order := rand.New(rand.NewPCG(1, 2)).Perm(n)
		if snapshots {
			slices.SortFunc(order[:n/2], func(a, b int) int { return b - a })
		}
		var tab table
		for _, i := range order {
			var err error
			if snapshots {
				_, err = tab.Merge(second(i), zipper.Rows([]row{{Value: i}}), anything)
			} else {
				_, err = tab.Apply(event{Value: i, At: second(i)})
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		count := 0
		for v := range tab.History(0) {
			got, _ := tab.VersionAt(0, v.From)
			if value, _ := tab.Get(0, v.From); got != v || value != count || v.Number != count+1 || v.From != second(count) {
				t.Fatalf("version %d is %v; VersionAt gives %v and Get %v", count+1, v, got, value)
			}
			count++
		}
		require.Equal(t, n, count)
	}
}

func TestLongVersionShowsItsLastValue(t *testing.T) {
	n := scaled(20_000)
	tab, err := zipper.New[int](zipper.Config[int]{Equal: func(a, b int) bool { return a/n == b/n }})
	require.NoError(t, err)
	var events []event
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(2 * n) {
		events = append(events, event{Value: i, At: second(i)})
	}
	apply(t, tab, events...)
	for i := range 2 * n {
		if value, _ := tab.Get(0, second(i)); value != i/n*n+n-1 {
			t.Fatalf("at %d: %d", i, value)
		}
	}
}

func TestFailedApplyEmptiesATallTree(t *testing.T) {
	var tab table
	apply(t, &tab, event{Value: -1, At: second(2500).Add(time.Millisecond)})
	var events []event
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(5000) {
		events = append(events, event{Value: i, At: second(i)}, event{Key: i + 1, At: day(1)})
	}
	require.Error(t, unchanged(t, &tab, func() (zipper.Changes, error) { return tab.Apply(append(events, event{})...) }))
}

func TestPanicInEqualChangesNothing(t *testing.T) {
	for name, load := range map[string]func(*table){
		"snapshot": func(tab *table) { _, _ = tab.Merge(day(2), zipper.Rows([]row{{Key: 1, Value: 5}, {Key: 2}}), anything) },
		"event":    func(tab *table) { _, _ = tab.Apply(event{Key: 1, Value: 5, At: day(2)}, event{Key: 2, At: day(2)}) },
	} {
		tab, err := zipper.New[int](zipper.Config[int]{Equal: func(a, b int) bool { return 100/a == 100/b }})
		require.NoError(t, err)
		merge(t, tab, 1, map[int]int{1: 1})
		merge(t, tab, 3, map[int]int{1: 1, 2: 2})
		require.Panics(t, func() { load(tab) }, name)
		require.Equal(t, "1[1,)", spell(tab, 1), name)
		require.Equal(t, "2[3,)", spell(tab, 2), name)
		require.NoError(t, tab.Validate(), name)
	}
}

func TestUnhashableKeyKeepsRepeatedEvents(t *testing.T) {
	var tab zipper.Table[any, int]
	known := zipper.Event[any, int]{Key: "known", Value: 1, At: day(1)}
	apply(t, &tab, known)
	for n := range 300 {
		events := slices.Repeat([]zipper.Event[any, int]{known}, n+3)
		events[n].Key = []int{}
		require.Panics(t, func() { _, _ = tab.Apply(events...) })
		require.Equal(t, "1[1,)", spell(&tab, any("known")), n)
	}
}

func TestPanicInCloneChangesNothing(t *testing.T) {
	tab, err := zipper.New[int](zipper.Config[int]{Clone: func(v int) int { return 6 / v }})
	require.NoError(t, err)
	require.Panics(t, func() { apply(t, tab, event{Value: 1, At: day(1)}, event{Key: 1, At: day(1)}) })
	require.Panics(t, func() { merge(t, tab, 1, map[int]int{1: 1, 2: 0}) })
	require.Empty(t, slices.Collect(tab.All()))
	require.NoError(t, tab.Validate())
	merge(t, tab, 1, map[int]int{1: 2})
	require.Equal(t, "3[1,)", spell(tab, 1))
}

func TestImport(t *testing.T) {
	versions := []version{
		{Key: 1, Value: 10, From: day(1), To: day(2), Number: 3},
		{Key: 1, Value: 10, From: day(2), To: day(3), Number: 7},
		{Key: 1, Value: 20, From: day(4), To: zipper.Forever, Number: 8},
		{Key: 2, Value: 30, From: day(1), To: day(5), Number: 1},
	}
	var tab table
	unnumbered := versions[2]
	unnumbered.Number = 0
	require.NoError(t, tab.Import(failingAfter(nil, unnumbered, versions[0], versions[3], versions[1])))
	require.Equal(t, versions, slices.Collect(tab.All()))
	require.Equal(t, day(5), tab.Horizon())
	require.Equal(t, 1, tab.Len())
	require.ErrorIs(t, tab.Import(failingAfter[version](nil)), zipper.ErrNotEmpty)
	require.ErrorIs(t, unchanged(t, &tab, func() (zipper.Changes, error) { return tab.Apply(event{At: day(5)}) }), zipper.ErrPruned)

	dropped, err := tab.Prune(day(3))
	require.NoError(t, err)
	require.Equal(t, 2, dropped)
	require.Equal(t, day(5), tab.Horizon())
	require.Equal(t, zipper.Changes{Inserted: 1, Unchanged: 1}, merge(t, &tab, 6, map[int]int{1: 20, 2: 30}))
	returned := version{Key: 2, Value: 30, From: day(6), To: zipper.Forever, Number: 2}
	require.Equal(t, append(versions[2:], returned), slices.Collect(tab.All()))
	require.NoError(t, tab.Validate())
}

func TestImportNamesWhatIsWrong(t *testing.T) {
	var tab table
	err := tab.Import(failingAfter(nil,
		version{Key: 1, From: day(0), To: day(3)}, version{Key: 1, From: day(2), To: zipper.Forever},
		version{Key: 2, From: day(0), To: day(1), Number: 2}, version{Key: 2, From: day(1), To: day(2), Number: 2},
		version{Key: 3, From: day(0), To: day(1)}))
	require.ErrorIs(t, err, zipper.ErrConflict)
	require.ErrorContains(t, err,
		"[2020-01-01T00:00:00Z, 2020-01-04T00:00:00Z) and [2020-01-03T00:00:00Z, 9999-12-31T00:00:00Z) overlap (key 1)")
	require.ErrorContains(t, err, "has number 2, want 3")
	require.ErrorContains(t, tab.Import(failingAfter(nil, version{Key: 4, From: day(1)})), "ends at Forever) (key 4)")
	require.Empty(t, slices.Collect(tab.All()))
	require.Zero(t, tab.Horizon())

	merge(t, &tab, 1, nil)
	require.ErrorIs(t, tab.Import(failingAfter[version](nil)), zipper.ErrNotEmpty)
}

func TestChangesDuringIteration(t *testing.T) {
	var tab table
	_, err := tab.Merge(day(1), zipper.Rows(numbered(100)), anything)
	require.NoError(t, err)
	var keys []int
	for key, value := range tab.Current() {
		if keys = append(keys, key); key > 0 {
			require.Equal(t, absent, value)
		}
		for other := key; other < key+10; other++ {
			tab.Erase(other)
		}
		if key < 90 {
			apply(t, &tab, event{Key: key + 10, Value: absent, At: day(2)}, event{Key: 1000 + key, At: day(2)})
		}
	}
	require.Equal(t, []int{0, 10, 20, 30, 40, 50, 60, 70, 80, 90}, keys)

	apply(t, &tab, event{Value: 1, At: day(1)}, event{Value: 2, At: day(2)})
	var values []int
	for v := range tab.History(0) {
		values = append(values, v.Value)
		apply(t, &tab, event{Value: v.Value + 2, At: day(v.Value + 2)})
	}
	require.Equal(t, []int{1, 2, 3}, values)

	values = nil
	for v := range tab.History(0) { // the first version grows, and must not come again
		values = append(values, v.Value)
		require.NoError(t, tab.SetPortion(0, 1, day(1), day(4)))
	}
	require.Equal(t, []int{1, 4, 5}, values)
}

func TestSourceMayReadButNotChangeTheTable(t *testing.T) {
	var tab table
	merge(t, &tab, 1, map[int]int{1: 1, 2: 2})
	source := func(meanwhile func()) func(yield func(row, error) bool) {
		return func(yield func(row, error) bool) {
			for key, value := range tab.Current() {
				if meanwhile(); !yield(row{Key: key, Value: value + 1}, nil) {
					return
				}
			}
		}
	}
	changes, err := tab.Merge(day(2), source(func() {}), anything)
	require.NoError(t, err)
	require.Equal(t, zipper.Changes{Updated: 2}, changes)
	_, err = tab.Merge(day(3), source(tab.Clear), anything)
	require.ErrorContains(t, err, "changed while a source was being read")
	require.NoError(t, tab.Validate())
}

func TestLargeGetManyByConcurrentReaders(t *testing.T) {
	var tab table
	const n = 40_001
	keys, times := make([]int, n), make([]time.Time, n)
	for i := range keys {
		keys[i], times[i] = i%1200, day(i%7)
	}
	found := slices.Repeat([]bool{true}, n)
	tab.GetMany(keys, times, make([]int, n), found)
	require.NotContains(t, found, true)
	for key := range 1000 {
		apply(t, &tab, event{Key: key, Value: key, At: day(1)}, event{Key: key, Value: -key, At: day(2 + key%5), Deleted: key%3 == 0})
	}
	var readers sync.WaitGroup
	for range 2 {
		readers.Go(func() {
			values, found := make([]int, n), make([]bool, n)
			tab.GetMany(keys, times, values, found)
			for i, key := range keys {
				if value, ok := tab.Get(key, times[i]); value != values[i] || ok != found[i] {
					t.Errorf("row %d: GetMany gives %v %v, and Get %v %v", i, values[i], found[i], value, ok)
					return
				}
			}
		})
	}
	readers.Wait()
	require.PanicsWithValue(t, "zipper: 1 times, 0 values and 1 flags for 1 keys",
		func() { tab.GetMany(keys[:1], times[:1], nil, found[:1]) })
}

func TestHoleIsNotTheZeroKey(t *testing.T) {
	var tab table
	_, err := tab.Merge(day(1), zipper.Rows(numbered(4)[1:]), anything)
	require.NoError(t, err)
	tab.Erase(1)
	require.Equal(t, zipper.Changes{Inserted: 1, Deleted: 2}, merge(t, &tab, 2, map[int]int{0: 5}))
	require.Equal(t, "5[2,)", spell(&tab, 0))
}

// So many keys share some of the index's 32-bit hashes.
func TestKeysWithEqualHashes(t *testing.T) {
	const n = 1 << 17
	var tab table
	_, err := tab.Merge(day(1), zipper.Rows(numbered(n)), anything)
	require.NoError(t, err)
	keys, values, found := make([]int, 2*n), make([]int, 2*n), make([]bool, 2*n)
	for i := range keys {
		keys[i] = i
	}
	tab.GetMany(keys, slices.Repeat([]time.Time{day(1)}, 2*n), values, found)
	for key := range keys {
		if found[key] != (key < n) || found[key] && values[key] != key {
			t.Fatalf("key %d: %d, %v", key, values[key], found[key])
		}
	}
}
