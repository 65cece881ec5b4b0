package zipper_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/zipper"
)

func TestPromotions(t *testing.T) {
	var staff zipper.Table[int, string]
	for year, title := range map[int]string{2010: "manager", 2013: "director", 2016: "general manager"} {
		apply(t, &staff, zipper.Event[int, string]{Key: 7, Value: title, At: january(year)})
	}
	v, _ := staff.VersionAt(7, january(2014))
	require.Equal(t, zipper.Version[int, string]{Key: 7, Value: "director", From: january(2013), To: january(2016), Number: 2}, v)
}

func TestSequencesOfStates(t *testing.T) {
	for want, states := range map[string][][2]int{ // of a day and a value
		"10[1,2) 20[2,3) 10[3,)": {{1, 10}, {2, 20}, {3, 10}},
		"10[1,2) 10[4,)":         {{1, 10}, {2, absent}, {3, absent}, {4, 10}},
		"30[1,2) 20[2,3) 30[3,)": {{1, 30}, {3, 30}, {2, 20}},
		"10[1,5)":                {{5, absent}, {1, 10}},
	} {
		var byEvents, bySnapshots table
		for _, state := range states {
			apply(t, &byEvents, eventOf(eventID{key: 7, at: state[0]}, state[1]))
			rows := map[int]int{7: state[1]}
			if state[1] == absent {
				clear(rows)
			}
			merge(t, &bySnapshots, state[0], rows)
		}
		require.Equal(t, want, spell(&byEvents, 7))
		require.Equal(t, want, spell(&bySnapshots, 7))
	}
}

func TestRestatingADayEqualsARebuild(t *testing.T) {
	var restated, clean table
	days := []map[int]int{{1: 10, 2: 20}, {1: 11, 2: 20}, {1: 11, 3: 30}}
	for at, rows := range days {
		merge(t, &clean, at, rows)
		if at == 1 {
			rows = map[int]int{1: 99, 4: 40}
		}
		merge(t, &restated, at, rows)
	}
	require.Equal(t, zipper.Changes{Inserted: 1, Updated: 1, Deleted: 1}, merge(t, &restated, 1, days[1]))
	require.Equal(t, byKey(slices.Collect(clean.All())), byKey(slices.Collect(restated.All())))
	require.False(t, restated.Erase(4))
}

func TestDuplicateKey(t *testing.T) {
	var tab table
	require.ErrorContains(t, refusedMerge(t, &tab, []row{{Key: 7}, {Key: 8}, {Key: 7}}, anything), "row 3 of the snapshot")
	_, err := tab.Merge(day(1), zipper.Rows(numbered(500)), anything)
	require.NoError(t, err)
	backward := numbered(500)
	slices.Reverse(backward)
	for key, rows := range map[int][]row{
		499: append(numbered(500), row{Key: 499, Value: 499}),
		2:   slices.Concat(numbered(500)[2:3], numbered(500)), // the second comes just where it is expected
		250: append(backward, row{Key: 250}),
		777: append(numbered(500), row{Key: 777}, row{Key: 777}),
	} {
		err := refusedMerge(t, &tab, rows, anything)
		require.ErrorIs(t, err, zipper.ErrDuplicateKey)
		require.ErrorContains(t, err, fmt.Sprintf("(key %d)", key))
	}
}

func TestGuard(t *testing.T) {
	for _, c := range []struct {
		keys, left int
		share      float64
		refused    bool
	}{
		{0, 0, 0, true}, {3, 0, 0.99, true}, {300, 0, 1, false}, {11, 1, 0, false}, {12, 1, 0, true},
		{200, 180, 0, false}, {200, 179, 0, true}, {100, 71, 0.29, false}, {100, 70, 0.29, true},
	} {
		var tab table
		for at, keys := range map[int]int{1: c.keys, 20: 1000} { // the later keys are no part of the share
			_, err := tab.Merge(day(at), zipper.Rows(numbered(keys)), anything)
			require.NoError(t, err)
		}
		if opts := (zipper.MergeOptions{MaxDeleted: c.share}); c.refused {
			require.ErrorIs(t, refusedMerge(t, &tab, numbered(c.left), opts), zipper.ErrMassDelete, c)
			opts.DryRun = true
			require.ErrorIs(t, refusedMerge(t, &tab, numbered(c.left), opts), zipper.ErrMassDelete, c)
		} else {
			changes, err := tab.Merge(day(9), zipper.Rows(numbered(c.left)), opts)
			require.NoError(t, err, c)
			require.Equal(t, zipper.Changes{Deleted: c.keys - c.left, Unchanged: c.left}, changes)
		}
	}
	for _, share := range []float64{-0.1, 1.1, math.NaN()} {
		err := refusedMerge(t, new(table), numbered(1), zipper.MergeOptions{MaxDeleted: share})
		require.ErrorContains(t, err, fmt.Sprint("MaxDeleted is ", share))
	}
}

func TestFailingSource(t *testing.T) {
	var tab table
	failure := errors.New("connection reset")
	require.ErrorIs(t, tab.Import(failingAfter(failure, version{From: day(1), To: day(2)})), failure)
	require.Zero(t, tab.Horizon())
	merge(t, &tab, 1, map[int]int{0: 5, 9: 9})
	require.ErrorIs(t, unchanged(t, &tab, func() (zipper.Changes, error) {
		return tab.Merge(day(2), failingAfter(failure, numbered(3)...), anything)
	}), failure)
	require.ErrorIs(t, unchanged(t, &tab, func() (zipper.Changes, error) {
		return tab.ApplySeq(failingAfter(failure, event{Key: 1, At: day(2)}))
	}), failure)
}

func TestConflict(t *testing.T) {
	var tab table
	apply(t, &tab, event{Key: 7, Value: 1, At: day(1), Seq: 1}, event{Key: 7, Value: 2, At: day(1), Seq: math.MaxUint64})
	require.Equal(t, zipper.Changes{Unchanged: 1}, apply(t, &tab, event{Key: 7, Value: 1, At: day(1), Seq: 1}))
	err := unchanged(t, &tab, func() (zipper.Changes, error) {
		return tab.Apply(event{Key: 8, At: day(1)}, event{Key: 7, Value: 3, At: day(1).Add(999), Seq: 1})
	})
	require.ErrorIs(t, err, zipper.ErrConflict)
	require.ErrorContains(t, err, "at 2020-01-02T00:00:00Z with Seq 1 (key 7)")

	// What a delete carries is no part of it.
	require.Zero(t, apply(t, &tab, event{Value: 1, At: day(1), Deleted: true}, event{Value: 2, At: day(1), Deleted: true}))
}

func TestNullEmptyAndLetterCaseDiffer(t *testing.T) {
	var names zipper.Table[int, *string]
	for at, name := range []*string{nil, new(""), new(""), new("smith"), new("Smith")} {
		merge(t, &names, at, map[int]*string{7: name})
	}
	require.Len(t, slices.Collect(names.History(7)), 4)
}

func TestSourceReusesItsBuffer(t *testing.T) {
	const n = 1000
	var tab zipper.Table[int, []byte]
	var buffer []byte
	text := func(key, at int) []byte {
		buffer = fmt.Appendf(buffer[:0], "%04d %d", key, at)
		return buffer
	}
	for at, stride := range []int{1, 1, 377} {
		_, err := tab.Merge(day(at), func(yield func(zipper.Row[int, []byte], error) bool) {
			for i := 0; i < n && yield(zipper.Row[int, []byte]{Key: i * stride % n, Value: text(i*stride%n, at)}, nil); {
				i++
			}
		}, anything)
		require.NoError(t, err)
	}
	_, err := tab.ApplySeq(func(yield func(zipper.Event[int, []byte], error) bool) {
		for key := 0; key < n && yield(zipper.Event[int, []byte]{Key: key, Value: text(key, 3), At: day(3)}, nil); {
			key++
		}
	})
	require.NoError(t, err)
	apply(t, &tab, zipper.Event[int, []byte]{Value: text(0, 4), At: day(4)})
	require.NoError(t, tab.SetPortion(0, text(0, 5), day(5), zipper.Forever))

	var imported zipper.Table[int, []byte]
	require.NoError(t, imported.Import(func(yield func(zipper.Version[int, []byte], error) bool) {
		for v := range tab.All() {
			require.Equal(t, fmt.Sprintf("%04d %d", v.Key, v.Number-1), string(v.Value))
			v.Value = text(v.Key, v.Number-1)
			yield(v, nil)
		}
	}))
	require.Len(t, slices.Collect(tab.All()), 4*n+2)
	require.Equal(t, slices.Collect(tab.All()), slices.Collect(imported.All()))
}

func TestTimes(t *testing.T) {
	var tab table
	start := time.Date(2020, 1, 1, 10, 0, 0, 1999, time.FixedZone("CST", 8*3600))
	apply(t, &tab, event{At: start}, event{At: time.Date(2020, 1, 1, 3, 0, 0, 1000, time.UTC), Deleted: true})
	v, _ := tab.VersionAt(0, start)
	require.Equal(t, time.Date(2020, 1, 1, 2, 0, 0, 1000, time.UTC), v.From)
	require.Equal(t, time.Hour, v.To.Sub(v.From))

	first, last := time.Time{}.Add(time.Microsecond), zipper.Forever.Add(-time.Microsecond)
	apply(t, &tab, event{Key: 1, Value: 1, At: first.Add(999)}, event{Key: 1, Value: 2, At: last})
	require.Equal(t, []version{
		{Key: 1, Value: 1, From: first, To: last, Number: 1},
		{Key: 1, Value: 2, From: last, To: zipper.Forever, Number: 2},
	}, slices.Collect(tab.History(1)))
	distant, ancient := time.Date(600000, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(-600000, 1, 1, 0, 0, 0, 0, time.UTC)
	require.Equal(t, map[int]int{1: 2}, maps.Collect(tab.AsOf(distant)))
	require.Empty(t, maps.Collect(tab.AsOf(ancient)))
	for _, at := range []time.Time{{}, first.Add(-1), zipper.Forever, distant, ancient} {
		err := unchanged(t, &tab, func() (zipper.Changes, error) { return tab.Apply(event{At: at}) })
		require.ErrorContains(t, err, "is not after the zero time")
		require.Error(t, unchanged(t, &tab, func() (zipper.Changes, error) { return tab.Merge(at, zipper.Rows(numbered(1)), anything) }))
	}
	require.ErrorContains(t, tab.SetPortion(1, 1, day(2), day(2)), "does not end after it starts")
}

func TestForeverThroughJSONInAnyZone(t *testing.T) {
	require.Equal(t, time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC), zipper.Forever)
	for hours := -12; hours <= 14; hours++ {
		text, err := json.Marshal(version{From: day(1), To: zipper.Forever.In(time.FixedZone("", hours*3600))})
		require.NoError(t, err)
		var v version
		require.NoError(t, json.Unmarshal(text, &v))
		var tab table
		require.NoError(t, tab.Import(failingAfter(nil, v)))
		require.Equal(t, "0[1,)", spell(&tab, 0))
	}
}

func TestCompositeKeys(t *testing.T) {
	type page struct{ Doc, Page string }
	require.Equal(t, 2, merge(t, new(zipper.Table[page, int]), 1, map[page]int{{"doc-7", "12"}: 1, {"doc-71", "2"}: 2}).Inserted)
	tuples := map[zipper.Tuple]int{
		zipper.NewTuple("doc-7", "12"): 1, zipper.NewTuple("doc-71", "2"): 2, zipper.NewTuple("doc-7", "12", ""): 3,
	}
	require.Equal(t, 3, merge(t, new(zipper.Table[zipper.Tuple, int]), 1, tuples).Inserted)
}

func TestNaNIsAValueButNoKey(t *testing.T) {
	var tab zipper.Table[float64, float64]
	merge(t, &tab, 1, map[float64]float64{0: math.NaN()})
	require.Equal(t, zipper.Changes{Unchanged: 1}, merge(t, &tab, 2, map[float64]float64{math.Copysign(0, -1): -math.NaN()}))
	_, err := tab.Apply(zipper.Event[float64, float64]{Key: math.NaN(), At: day(3)})
	require.ErrorContains(t, err, "NaN")
	_, err = tab.Merge(day(3), zipper.Rows([]zipper.Row[float64, float64]{{Key: math.NaN()}}), anything)
	require.ErrorContains(t, err, "NaN")
	require.NoError(t, tab.Validate())
}
