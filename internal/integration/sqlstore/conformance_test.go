package sqlstore

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/sqlstore"
)

// conformance is what a table and a store on any database must do alike.
func conformance(t *testing.T, e *engine) {
	runAll(t, e, promotions, returnsAndGaps, lateFacts, restatedDay, refusedLoads, massDelete, exactText, reusedBuffer, timeZones,
		compositeKeys, overwrittenAttribute, importedAndPruned)
}

type (
	event    = zipper.Event[string, string]
	snapshot = map[string]string
)

func newTexts(t *testing.T, e *engine) history[string, string] {
	return newHistory[string](t, e, sqlstore.Config[string]{})
}

// story spells the versions of the key "k" as in "1:A[1,2) 2:B[2,)", in days.
func story[V any](t *testing.T, h history[string, V]) string {
	t.Helper()
	var parts []string
	for _, v := range collect(t, h.History(t.Context(), "k")) {
		to := fmt.Sprint(v.To.Day())
		if v.To == zipper.Forever { //nolint:staticcheck // even == must hold
			to = ""
		}
		parts = append(parts, fmt.Sprintf("%d:%v[%d,%s)", v.Number, v.Value, v.From.Day(), to))
	}
	return strings.Join(parts, " ")
}

func promotions(t *testing.T, e *engine) {
	h, year := newTexts(t, e), func(n int) time.Time { return time.Date(n, 1, 1, 0, 0, 0, 0, time.UTC) }
	for n, title := range map[int]string{2010: "manager", 2013: "director", 2016: "general manager"} {
		apply(t, h, event{Key: "ann", Value: title, At: year(n)})
	}
	v, found, err := h.VersionAt(t.Context(), "ann", year(2014))
	require.NoError(t, err)
	require.True(t, found)
	require.Equal(t, zipper.Version[string, string]{Key: "ann", Value: "director", From: year(2013), To: year(2016), Number: 2}, v)

	require.NoError(t, h.SetPortion(t.Context(), "ann", "director", year(2012), year(2014)))
	require.Equal(t, snapshot{"ann": "director"}, asOf(t, h, year(2012)))
	require.Len(t, versionsOf(t, h)["ann"], 3)
}

func returnsAndGaps(t *testing.T, e *engine) {
	h := newTexts(t, e)
	for i, value := range []string{"A", "B", "A"} {
		merge(t, h, day(i+1), snapshot{"k": value})
	}
	require.Equal(t, "1:A[1,2) 2:B[2,3) 3:A[3,)", story(t, h))

	h = newTexts(t, e)
	for i, key := range []string{"k", "other", "other", "k"} {
		merge(t, h, day(i+1), snapshot{key: "A"})
	}
	require.Equal(t, "1:A[1,2) 2:A[4,)", story(t, h))
}

func lateFacts(t *testing.T, e *engine) {
	events, snapshots := newTexts(t, e), newTexts(t, e)
	for _, fact := range []event{
		{Key: "k", Value: "A", At: day(1)}, {Key: "k", Value: "A", At: day(3)}, {Key: "k", Value: "B", At: day(2)},
	} {
		apply(t, events, fact)
		merge(t, snapshots, fact.At, snapshot{"k": fact.Value})
	}
	require.Equal(t, "1:A[1,2) 2:B[2,3) 3:A[3,)", story(t, events))
	require.Equal(t, "1:A[1,2) 2:B[2,3) 3:A[3,)", story(t, snapshots))

	h := newTexts(t, e)
	require.Zero(t, apply(t, h, event{Key: "k", At: day(5), Deleted: true}))
	apply(t, h, event{Key: "k", Value: "A", At: day(1)})
	require.Equal(t, "1:A[1,5)", story(t, h))
}

func restatedDay(t *testing.T, e *engine) {
	restated, clean := newTexts(t, e), newTexts(t, e)
	days := []snapshot{{"a": "1", "b": "1"}, {"a": "1", "c": "2"}, {"a": "1", "b": "3", "c": "2"}}
	for i, rows := range days {
		merge(t, clean, day(i+1), rows)
		if i == 1 {
			rows = snapshot{"a": "wrong", "b": "1", "d": "wrong"}
		}
		merge(t, restated, day(i+1), rows)
	}
	require.Equal(t, zipper.Changes{Inserted: 1, Updated: 1, Deleted: 2}, merge(t, restated, day(2), days[1]))
	require.Equal(t, versionsOf(t, clean), versionsOf(t, restated))

	// An event hides the row that is restated away, which must go all the same.
	h, name := newTexts(t, nil), newTableName()
	if e != nil {
		h = open[string](t, e, sqlstore.Config[string]{Table: name})
	}
	merge(t, h, day(1), snapshot{"k": "wrong"})
	apply(t, h, event{Key: "k", At: day(1), Deleted: true})
	merge(t, h, day(1), snapshot{"other": "A"})
	require.Empty(t, story(t, h))
	if e != nil {
		require.Equal(t, []string{"NULL"}, e.query(t, "SELECT value FROM "+name+"_facts"))
	}
}

func refusedLoads(t *testing.T, e *engine) {
	h, ctx, errCut := newTexts(t, e), t.Context(), errors.New("cable cut")
	merge(t, h, day(1), snapshot{"a": "1", "b": "1"})
	before := versionsOf(t, h)
	rows := []zipper.Row[string, string]{{Key: "a", Value: "2"}, {Key: "new", Value: "2"}, {Key: "new", Value: "2"}}

	_, err := h.Merge(ctx, day(2), zipper.Rows(rows), anyLoss)
	require.ErrorIs(t, err, zipper.ErrDuplicateKey)
	require.Regexp(t, `row 3 .*"new"`, err.Error())
	_, err = h.Merge(ctx, day(2), zipper.Rows(rows[:0]), zipper.MergeOptions{})
	require.ErrorIs(t, err, zipper.ErrMassDelete)
	require.ErrorContains(t, err, "empty")
	_, err = h.Merge(ctx, day(2), source(rows[:2], errCut), anyLoss)
	require.ErrorIs(t, err, errCut)
	_, err = h.Merge(ctx, zipper.Forever, zipper.Rows(rows[:2]), anyLoss)
	require.ErrorContains(t, err, "9999-12-31")
	_, err = h.Merge(ctx, day(2), zipper.Rows(rows[:2]), zipper.MergeOptions{MaxDeleted: 2})
	require.ErrorContains(t, err, "MaxDeleted")
	_, err = h.Apply(ctx,
		event{Key: "a", Value: "x", At: day(2)}, event{Key: "a", At: day(2), Seq: 1}, event{Key: "a", Value: "y", At: day(2)})
	require.ErrorIs(t, err, zipper.ErrConflict)
	changes, err := h.Merge(ctx, day(2), zipper.Rows(rows[:2]), zipper.MergeOptions{DryRun: true})
	require.NoError(t, err)
	require.Equal(t, zipper.Changes{Inserted: 1, Updated: 1, Deleted: 1}, changes)

	require.Equal(t, before, versionsOf(t, h))
	apply(t, h, event{Key: "k", Value: "A", At: day(1)})
	require.Equal(t, "1:A[1,)", story(t, h), "no snapshot of day 2 ends it")
}

func massDelete(t *testing.T, e *engine) {
	h, one := newHistory[int](t, e, sqlstore.Config[int]{}), func(int) int { return 1 }
	mergeFirst := func(n int, at time.Time) error {
		_, err := h.Merge(t.Context(), at, numbered(n, one), zipper.MergeOptions{})
		return err
	}
	require.NoError(t, mergeFirst(200, day(1)))
	for range 2 { // the second time, a later event keeps the store from counting ahead
		require.ErrorContains(t, mergeFirst(179, day(2)), "21 of 200")
		require.ErrorIs(t, mergeFirst(20, day(2)), zipper.ErrMassDelete)
		require.Len(t, asOf(t, h, day(2)), 200)
		apply(t, h, zipper.Event[int, int]{At: day(9)})
	}
	require.NoError(t, mergeFirst(180, day(2)))
}

func exactText(t *testing.T, e *engine) {
	h := newHistory[string](t, e, sqlstore.Config[*string]{})
	values := []*string{nil}
	for _, text := range []string{
		"", " ", "smith", "Smith", "Smith ", "Smíth", "Smi\u0301th", "😀", "😁", "NULL", `"{a,\}'?$1%s`, "1", "01", "1.0",
	} {
		values = append(values, &text)
	}
	keys := map[string]*string{}
	for i, value := range values {
		merge(t, h, day(i+1), map[string]*string{"k": value})
		if value != nil {
			keys[*value] = value
		}
	}
	versions := versionsOf(t, h)["k"]
	require.Len(t, versions, len(values))
	for i, v := range versions {
		require.Equal(t, values[i], v.Value)
	}
	require.Equal(t, zipper.Changes{Inserted: len(keys), Deleted: 1}, merge(t, h, day(30), keys))
	require.Equal(t, zipper.Changes{Unchanged: len(keys)}, merge(t, h, day(31), keys))
	for key, value := range keys {
		v, _, err := h.VersionAt(t.Context(), key, day(31))
		require.NoError(t, err)
		require.Equal(t, value, v.Value)
	}
}

func reusedBuffer(t *testing.T, e *engine) {
	h, buffer := newHistory[int](t, e, sqlstore.Config[[]byte]{}), make([]byte, 1)
	for n := 1; n <= 2; n++ {
		_, err := h.Merge(t.Context(), day(n), numbered(3, func(key int) []byte { return append(buffer[:0], byte(10*n+key)) }), anyLoss)
		require.NoError(t, err)
	}
	require.Equal(t, map[int][]byte{0: {10}, 1: {11}, 2: {12}}, asOf(t, h, day(1)))
	require.Equal(t, map[int][]byte{0: {20}, 1: {21}, 2: {22}}, asOf(t, h, day(2)))
}

func timeZones(t *testing.T, e *engine) {
	h, east := newTexts(t, e), time.FixedZone("", 8*3600)
	first, last := time.Time{}.Add(time.Microsecond), zipper.Forever.Add(-time.Microsecond)
	apply(t, h,
		event{Key: "k", Value: "A", At: time.Date(2024, 1, 1, 10, 0, 0, 999, east)},
		event{Key: "k", At: time.Date(2024, 1, 1, 3, 0, 0, 0, time.UTC), Deleted: true},
		event{Key: "edges", Value: "A", At: first}, event{Key: "edges", Value: "B", At: last})
	versions := versionsOf(t, h)
	require.Equal(t, day(1).Add(2*time.Hour), versions["k"][0].From)
	require.Equal(t, day(1).Add(3*time.Hour), versions["k"][0].To)
	require.Equal(t, []zipper.Version[string, string]{
		{Key: "edges", Value: "A", From: first, To: last, Number: 1}, {Key: "edges", Value: "B", From: last, To: zipper.Forever, Number: 2},
	}, versions["edges"])
	require.Equal(t, snapshot{"edges": "B"}, asOf(t, h, zipper.Forever.In(east)))
	require.Empty(t, asOf(t, h, time.Time{}))
}

func compositeKeys(t *testing.T, e *engine) {
	type page struct{ Doc, Page string }
	h := newHistory[page](t, e, sqlstore.Config[int]{})
	merge(t, h, day(1), map[page]int{{"doc-7", "12"}: 1, {"doc-71", "2"}: 2, {"doc-7", "2"}: 3})
	second := map[page]int{{"doc-7", "12"}: 1, {"doc-71", "2"}: 4, {"doc-71", "12"}: 3}
	require.Equal(t, zipper.Changes{Inserted: 1, Updated: 1, Deleted: 1, Unchanged: 1}, merge(t, h, day(2), second))
	require.Equal(t, second, asOf(t, h, day(2)))
}

func overwrittenAttribute(t *testing.T, e *engine) {
	h := newHistory[string](t, e, sqlstore.Config[string]{Equal: strings.EqualFold})
	merge(t, h, day(1), snapshot{"k": "a"})
	require.Equal(t, zipper.Changes{Unchanged: 1}, merge(t, h, day(3), snapshot{"k": "A"}))
	require.Equal(t, "1:A[1,)", story(t, h))
	merge(t, h, day(2), snapshot{"k": "b"})
	require.Equal(t, "1:a[1,2) 2:b[2,3) 3:A[3,)", story(t, h))
}

func importedAndPruned(t *testing.T, e *engine) {
	h, ctx := newTexts(t, e), t.Context()
	versions := []zipper.Version[string, string]{
		{Key: "k", Value: "A", From: day(3), To: day(5)}, {Key: "j", From: day(1), To: zipper.Forever},
		{Key: "k", Value: "A", From: day(1), To: day(3), Number: 7}, {Key: "k", Value: "B", From: day(4), To: day(6)},
	}
	err := h.Import(ctx, source(versions, nil))
	require.ErrorIs(t, err, zipper.ErrConflict)
	require.ErrorContains(t, err, `"k"`)
	require.NoError(t, h.Import(ctx, source(versions[:3], nil)))
	require.ErrorIs(t, h.Import(ctx, source(versions[:1], nil)), zipper.ErrNotEmpty)
	require.Equal(t, "7:A[1,3) 8:A[3,5)", story(t, h))

	_, err = h.Apply(ctx, event{Key: "k", At: day(5)})
	require.ErrorIs(t, err, zipper.ErrPruned)
	dropped, err := h.Prune(ctx, day(6))
	require.NoError(t, err)
	require.Equal(t, 2, dropped)
	merge(t, h, day(7), snapshot{"k": "C"})
	require.Equal(t, "9:C[7,)", story(t, h))
}
