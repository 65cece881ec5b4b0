package sqlstore

import (
	"context"
	"iter"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/sqlstore"
)

// history is what the conformance suite asks of a store or a table.
type history[K comparable, V any] interface {
	Merge(context.Context, time.Time, iter.Seq2[zipper.Row[K, V], error], zipper.MergeOptions) (zipper.Changes, error)
	Apply(context.Context, ...zipper.Event[K, V]) (zipper.Changes, error)
	SetPortion(ctx context.Context, key K, value V, from, to time.Time) error
	Prune(context.Context, time.Time) (int, error)
	Import(context.Context, iter.Seq2[zipper.Version[K, V], error]) error
	VersionAt(context.Context, K, time.Time) (zipper.Version[K, V], bool, error)
	AsOf(context.Context, time.Time) iter.Seq2[zipper.Row[K, V], error]
	History(context.Context, K) iter.Seq2[zipper.Version[K, V], error]
	All(context.Context) iter.Seq2[zipper.Version[K, V], error]
}

// newHistory returns an empty store, or a table if e is nil.
func newHistory[K comparable, V any](t *testing.T, e *engine, cfg sqlstore.Config[V]) history[K, V] {
	if e != nil {
		return open[K](t, e, cfg)
	}
	return inMemory[K, V]{newTable[K](t, cfg.Equal)}
}

func newTable[K comparable, V any](t *testing.T, equal func(a, b V) bool) *zipper.Table[K, V] {
	table, err := zipper.New[K](zipper.Config[V]{Equal: equal})
	require.NoError(t, err)
	return table
}

// inMemory gives a table the signatures of a store.
type inMemory[K comparable, V any] struct{ table *zipper.Table[K, V] }

func (m inMemory[K, V]) Merge(
	_ context.Context, at time.Time, rows iter.Seq2[zipper.Row[K, V], error], opts zipper.MergeOptions,
) (zipper.Changes, error) {
	return m.table.Merge(at, rows, opts)
}

func (m inMemory[K, V]) Apply(_ context.Context, events ...zipper.Event[K, V]) (zipper.Changes, error) {
	return m.table.Apply(events...)
}

func (m inMemory[K, V]) SetPortion(_ context.Context, key K, value V, from, to time.Time) error {
	return m.table.SetPortion(key, value, from, to)
}

func (m inMemory[K, V]) Prune(_ context.Context, horizon time.Time) (int, error) {
	return m.table.Prune(horizon)
}

func (m inMemory[K, V]) Import(_ context.Context, versions iter.Seq2[zipper.Version[K, V], error]) error {
	return m.table.Import(versions)
}

func (m inMemory[K, V]) VersionAt(_ context.Context, key K, at time.Time) (zipper.Version[K, V], bool, error) {
	version, found := m.table.VersionAt(key, at)
	return version, found, nil
}

func (m inMemory[K, V]) AsOf(_ context.Context, at time.Time) iter.Seq2[zipper.Row[K, V], error] {
	return rowsOf(maps.Collect(m.table.AsOf(at)))
}

func (m inMemory[K, V]) History(_ context.Context, key K) iter.Seq2[zipper.Version[K, V], error] {
	return source(slices.Collect(m.table.History(key)), nil)
}

func (m inMemory[K, V]) All(context.Context) iter.Seq2[zipper.Version[K, V], error] {
	return source(slices.Collect(m.table.All()), nil)
}

func asOf[K comparable, V any](t *testing.T, h history[K, V], at time.Time) map[K]V {
	t.Helper()
	values := map[K]V{}
	for _, row := range collect(t, h.AsOf(t.Context(), at)) {
		_, repeated := values[row.Key]
		require.False(t, repeated, "key %v", row.Key)
		values[row.Key] = row.Value
	}
	return values
}

// versionsOf returns every version, by key.
func versionsOf[K comparable, V any](t *testing.T, h history[K, V]) map[K][]zipper.Version[K, V] {
	t.Helper()
	versions := map[K][]zipper.Version[K, V]{}
	for _, v := range collect(t, h.All(t.Context())) {
		versions[v.Key] = append(versions[v.Key], v)
	}
	return versions
}
