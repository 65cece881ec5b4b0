package zipper_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/zipper"
)

// spell writes a key's history as in "10[1,5) 20[5,)".
func spell[K comparable, V any](t *zipper.Table[K, V], key K) string {
	var versions []string
	for v := range t.History(key) {
		end := ""
		if v.To != zipper.Forever {
			end = fmt.Sprint(int(v.To.Sub(epoch).Hours() / 24))
		}
		versions = append(versions, fmt.Sprintf("%v[%d,%s)", v.Value, int(v.From.Sub(epoch).Hours()/24), end))
	}
	return strings.Join(versions, " ")
}

func merge[K comparable, V any](t *testing.T, table *zipper.Table[K, V], at int, values map[K]V) zipper.Changes {
	t.Helper()
	var rows []zipper.Row[K, V]
	for key, value := range values {
		rows = append(rows, zipper.Row[K, V]{Key: key, Value: value})
	}
	changes, err := table.Merge(day(at), zipper.Rows(rows), anything)
	require.NoError(t, err)
	return changes
}

func apply[K comparable, V any](t *testing.T, table *zipper.Table[K, V], events ...zipper.Event[K, V]) zipper.Changes {
	t.Helper()
	changes, err := table.Apply(events...)
	require.NoError(t, err)
	return changes
}

func numbered(n int) []row {
	rows := make([]row, n)
	for i := range rows {
		rows[i] = row{Key: i, Value: i}
	}
	return rows
}

// unchanged runs a load that must fail, checks that the table is as it was, and returns the error.
func unchanged(t *testing.T, tab *table, load func() (zipper.Changes, error)) error {
	t.Helper()
	versions, snapshots := slices.Collect(tab.All()), tab.Snapshots()
	changes, err := load()
	require.Error(t, err)
	require.Zero(t, changes)
	require.Equal(t, versions, slices.Collect(tab.All()))
	require.Equal(t, snapshots, tab.Snapshots())
	require.NoError(t, tab.Validate())
	return err
}

func refusedMerge(t *testing.T, tab *table, rows []row, opts zipper.MergeOptions) error {
	t.Helper()
	return unchanged(t, tab, func() (zipper.Changes, error) { return tab.Merge(day(9), zipper.Rows(rows), opts) })
}

// failingAfter yields the items and then an error.
func failingAfter[T any](err error, items ...T) func(yield func(T, error) bool) {
	return func(yield func(T, error) bool) {
		for _, item := range items {
			if !yield(item, nil) {
				return
			}
		}
		if err != nil {
			yield(*new(T), err)
		}
	}
}

var anything = zipper.MergeOptions{MaxDeleted: 1}

func scaled(n int) int {
	if testing.Short() {
		return max(n/10, 3)
	}
	return n
}
