package sqlstore

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/sqlstore"
)

var seeds = flag.Int("seeds", 12, "how many random histories to compare with zipper.Table")

type (
	member struct {
		Team string
		Seat int
	}
	post   struct{ Title, Phone int }
	change = zipper.Change[member, post]
)

// A pair is a store and the table that it must agree with after every call.
type pair struct {
	*testing.T
	*rand.Rand
	store *sqlstore.Store[member, post]
	table *zipper.Table[member, post]
}

var members = []member{{"a", 1}, {"a", 2}, {"b", 1}, {"b", 2}}

func agreesWithTable(t *testing.T, e *engine) {
	name := newTableName()
	for seed := range uint64(*seeds) {
		if testing.Short() && seed == 3 {
			break
		}
		var equal func(a, b post) bool
		if seed%3 > 0 {
			equal = func(a, b post) bool { return a.Title == b.Title }
		}
		store := open[member](t, e, sqlstore.Config[post]{Table: name, Equal: equal})
		p := &pair{t, rand.New(rand.NewPCG(seed, 0)), store, newTable[member](t, equal)}
		require.NoError(t, p.store.Clear(t.Context()))
		calls := []func(){p.merge, p.merge, p.merge, p.merge, p.apply, p.apply, p.apply, p.portion, p.withdraw, p.settle, p.read}
		for step := range 30 {
			calls[p.IntN(len(calls))]()
			require.Equal(t, versionsOf(t, inMemory[member, post]{p.table}), versionsOf(t, p.store), "seed %d, step %d", seed, step)
		}
	}
}

func (p *pair) key() member { return members[p.IntN(len(members))] }
func (p *pair) value() post { return post{p.IntN(2), p.IntN(2)} }

// time draws from neighbouring microseconds that start a little before the horizon.
func (p *pair) time() time.Time {
	start := day(1)
	if p.table.Horizon().After(start) {
		start = p.table.Horizon()
	}
	return start.Add(time.Duration(p.IntN(10)-1) * time.Microsecond)
}

func (p *pair) sameError(want, got error) {
	p.Helper()
	require.Equal(p, fmt.Sprint(want), fmt.Sprint(got))
	require.Equal(p, errors.Unwrap(want) == nil, errors.Unwrap(got) == nil)
}

func (p *pair) merge() {
	values, at := map[member]post{}, p.time()
	for range p.IntN(7) {
		values[p.key()] = p.value()
	}
	opts := zipper.MergeOptions{MaxDeleted: float64(p.IntN(2)), DryRun: p.IntN(8) == 0}
	want, wantErr := p.table.MergeReport(at, rowsOf(values), opts)
	var reported []change
	report := func(c change) error { reported = append(reported, c); return nil }
	if p.IntN(2) == 0 {
		report = nil
	}
	got, err := p.store.MergeReport(p.Context(), at, rowsOf(values), opts, report)
	p.sameError(wantErr, err)
	require.Equal(p, want.Changes, got)
	if report != nil && err == nil {
		require.ElementsMatch(p, slices.Collect(want.All()), reported)
	}
}

func (p *pair) apply() {
	events := make([]zipper.Event[member, post], 1+p.IntN(3))
	for i := range events {
		seq := []uint64{0, 1, math.MaxUint64}[p.IntN(3)]
		events[i] = zipper.Event[member, post]{Key: p.key(), Value: p.value(), At: p.time(), Seq: seq, Deleted: p.IntN(4) == 0}
	}
	want, wantErr := p.table.ApplyReport(events...)
	var reported []change
	got, err := p.store.ApplyReport(p.Context(), source(events, nil), func(c change) error { reported = append(reported, c); return nil })
	require.Equal(p, wantErr == nil, err == nil, "%v, but %v", wantErr, err)
	require.Equal(p, want.Changes, got)
	if err == nil {
		require.Equal(p, slices.Collect(want.All()), reported)
	}
}

func (p *pair) portion() {
	key, value, from, to := p.key(), p.value(), p.time(), p.time()
	if p.IntN(4) == 0 {
		to = zipper.Forever
	}
	if p.IntN(2) == 0 {
		p.sameError(p.table.DeletePortion(key, from, to), p.store.DeletePortion(p.Context(), key, from, to))
	} else {
		p.sameError(p.table.SetPortion(key, value, from, to), p.store.SetPortion(p.Context(), key, value, from, to))
	}
}

func (p *pair) withdraw() {
	times := append(p.table.Snapshots(), p.time())
	at := times[p.IntN(len(times))]
	p.sameError(p.table.Withdraw(at), p.store.Withdraw(p.Context(), at))
}

// settle erases a key, prunes, or imports the history afresh.
func (p *pair) settle() {
	switch ctx := p.Context(); p.IntN(5) {
	case 0:
		key := p.key()
		erased, err := p.store.Erase(ctx, key)
		require.NoError(p, err)
		require.Equal(p, p.table.Erase(key), erased)
	case 1:
		versions := collect(p.T, p.store.All(ctx))
		p.Shuffle(len(versions), func(i, j int) { versions[i], versions[j] = versions[j], versions[i] })
		p.table.Clear()
		require.NoError(p, p.store.Clear(ctx))
		require.NoError(p, errors.Join(p.store.Import(ctx, source(versions, nil)), p.table.Import(source(versions, nil))))
	default:
		horizon := p.time().Add(-2 * time.Microsecond)
		want, wantErr := p.table.Prune(horizon)
		got, err := p.store.Prune(ctx, horizon)
		require.NoError(p, cmp.Or(wantErr, err))
		require.Equal(p, want, got)
	}
}

func (p *pair) read() {
	ctx, from, to := p.Context(), p.time(), p.time()
	require.Equal(p, maps.Collect(p.table.AsOf(from)), asOf(p.T, p.store, from))
	require.ElementsMatch(p, collect(p.T, rowsOf(maps.Collect(p.table.Current()))), collect(p.T, p.store.Current(ctx)))
	require.ElementsMatch(p, slices.Collect(p.table.Diff(from, to)), collect(p.T, p.store.Diff(ctx, from, to)))
	require.ElementsMatch(p, slices.Collect(p.table.Overlapping(from, to)), collect(p.T, p.store.Overlapping(ctx, from, to)))

	const n = 8
	keys, times, values, found := make([]member, n), make([]time.Time, n), make([]post, n), make([]bool, n)
	for i := range keys {
		keys[i], times[i], values[i], found[i] = p.key(), p.time(), p.value(), true
	}
	require.NoError(p, p.store.GetMany(ctx, keys, times, values, found))
	for i, key := range keys {
		want, wantFound := p.table.Get(key, times[i])
		got, gotFound, err := p.store.Get(ctx, key, times[i])
		require.NoError(p, err)
		require.Equal(p, []any{want, wantFound, want, wantFound}, []any{got, gotFound, values[i], found[i]})
	}

	length, lenErr := p.store.Len(ctx)
	horizon, horizonErr := p.store.Horizon(ctx)
	snapshots, err := p.store.Snapshots(ctx)
	require.NoError(p, errors.Join(lenErr, horizonErr, err))
	var merged []time.Time
	for _, s := range snapshots {
		merged = append(merged, s.At)
	}
	require.Equal(p, []any{p.table.Len(), p.table.Horizon(), p.table.Snapshots()}, []any{length, horizon, merged})
}

// manyBatches takes every kind of load past the size of a statement and of a window.
func manyBatches(t *testing.T, e *engine) {
	const n = 4500
	ctx, store, table := t.Context(), open[int](t, e, sqlstore.Config[int]{}), newTable[int, int](t, nil)
	var events []zipper.Event[int, int]
	for i := range n {
		events = append(events, zipper.Event[int, int]{Key: i * 7 % 2500, Value: i, At: day(4).Add(time.Duration(i%11) * time.Hour)})
	}
	var counts [2][]zipper.Changes
	for i, h := range []history[int, int]{store, inMemory[int, int]{table}} {
		for _, d := range []int{1, 3, 2} {
			changes, err := h.Merge(ctx, day(d), numbered(n-100*d, func(key int) int { return key % 2 * d }), anyLoss)
			require.NoError(t, err)
			counts[i] = append(counts[i], changes)
		}
		counts[i] = append(counts[i], apply(t, h, events...))
		_, err := h.Prune(ctx, day(2))
		require.NoError(t, err)
	}
	require.Equal(t, counts[1], counts[0])
	require.NoError(t, errors.Join(store.Withdraw(ctx, day(3)), table.Withdraw(day(3))))
	want := versionsOf(t, inMemory[int, int]{table})
	require.Equal(t, want, versionsOf(t, store))

	imported := open[int](t, e, sqlstore.Config[int]{})
	require.NoError(t, imported.Import(ctx, source(slices.Collect(table.All()), nil)))
	require.Equal(t, want, versionsOf(t, imported))

	keys, values, found := slices.Collect(maps.Keys(want)), make([]int, n), make([]bool, n)
	require.NoError(t, store.GetMany(ctx, keys, slices.Repeat([]time.Time{day(2)}, n), values, found))
	for i, key := range keys {
		value, ok := table.Get(key, day(2))
		require.Equal(t, []any{value, ok}, []any{values[i], found[i]})
	}
}
