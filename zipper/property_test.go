package zipper_test

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/zipper"
)

// equalities are the default, one that overwrites an attribute, and one that is not transitive.
var equalities = []func(a, b int) bool{
	nil,
	func(a, b int) bool { return a/2 == b/2 },
	func(a, b int) bool { return max(a-b, b-a) <= 1 },
}

// A trial runs random commands on a table and its model.
type trial struct {
	*testing.T
	rng        *rand.Rand
	table      *table
	model      *model
	keys, days int
}

func newTrial(t *testing.T, seed, keys, days int) *trial {
	equal := equalities[seed%len(equalities)]
	tab, err := zipper.New[int](zipper.Config[int]{Equal: equal})
	require.NoError(t, err)
	return &trial{t, rand.New(rand.NewPCG(uint64(seed), 1)), tab, newModel(equal), keys, days}
}

// state returns one of a few values, or absent.
func (r *trial) state() int { return r.rng.IntN(5) - 1 }

// refused reports whether a fact on this day is pruned, and checks the error against that.
func (r *trial) refused(at int, err error) bool {
	if at <= r.model.horizon {
		require.ErrorIs(r, err, zipper.ErrPruned)
		return true
	}
	require.NoError(r, err)
	return false
}

func (r *trial) merge() {
	at, states, rows := r.rng.IntN(r.days), map[int]int{}, []row{}
	for _, key := range r.rng.Perm(r.keys) {
		if value := r.state(); value != absent {
			states[key], rows = value, append(rows, row{Key: key, Value: value})
		}
	}
	opts := zipper.MergeOptions{MaxDeleted: 1, DryRun: r.rng.IntN(8) == 0}
	report, err := r.table.MergeReport(day(at), zipper.Rows(rows), opts)
	if r.refused(at, err) {
		return
	}
	after := r.model.clone()
	after.snapshots[at] = states
	var want zipper.Changes
	var listed []change
	for key := range r.keys {
		state := after.state(key, at)
		if kind := after.count(&want, r.model.state(key, at), state); kind != 0 {
			wasShown := shown(r.model.history(key), at)
			listed = append(listed, change{Key: key, Kind: kind, Before: max(wasShown, 0), After: max(state, 0), At: day(at)})
		}
	}
	require.Equal(r, want, report.Changes)
	require.Equal(r, listed, slices.SortedFunc(report.All(), byChangedKey))
	if !opts.DryRun {
		r.model = after
	}
}

func byChangedKey(a, b change) int { return cmp.Compare(a.Key, b.Key) }

func (r *trial) apply() {
	var (
		events  []event
		want    zipper.Changes
		listed  []change
		wantErr error
	)
	after := r.model.clone()
	for range 1 + r.rng.IntN(4) {
		id, value := eventID{r.rng.IntN(r.keys), r.rng.IntN(r.days), r.rng.IntN(3)}, r.state()
		if old, ok := after.events[id]; id.at <= after.horizon {
			wantErr = cmp.Or(wantErr, zipper.ErrPruned)
		} else if ok && r.rng.IntN(2) == 0 {
			value = old
		} else if ok && old != value {
			wantErr = cmp.Or(wantErr, zipper.ErrConflict)
		}
		events = append(events, eventOf(id, value))
		before, wasShown := after.state(id.key, id.at), shown(after.history(id.key), id.at)
		after.events[id] = value
		if kind := after.count(&want, before, after.state(id.key, id.at)); kind != 0 {
			listed = append(listed, change{Key: id.key, Kind: kind, Before: max(wasShown, 0), After: max(value, 0), At: day(id.at)})
		}
	}
	report, err := r.table.ApplyReport(events...)
	require.ErrorIs(r, err, wantErr)
	if err != nil {
		require.Zero(r, report)
		return
	}
	require.Equal(r, want, report.Changes)
	require.Equal(r, listed, slices.Collect(report.All()))
	r.model = after
}

func (r *trial) portion() {
	key, value, from, to := r.rng.IntN(r.keys), r.state(), r.rng.IntN(r.days), forever
	if r.rng.IntN(8) > 0 {
		to = from + 1 + r.rng.IntN(6)
	}
	var err error
	if value == absent {
		err = r.table.DeletePortion(key, day(from), day(to))
	} else {
		err = r.table.SetPortion(key, value, day(from), day(to))
	}
	if !r.refused(from, err) {
		r.model.portion(key, value, from, to)
	}
}

func (r *trial) withdraw() {
	at := r.rng.IntN(r.days)
	err := r.table.Withdraw(day(at))
	if r.model.snapshots[at] == nil && at > r.model.horizon {
		require.ErrorIs(r, err, zipper.ErrNoSnapshot)
	} else if !r.refused(at, err) {
		delete(r.model.snapshots, at)
	}
}

func (r *trial) prune() {
	at, before := r.rng.IntN(r.days/2), len(slices.Collect(r.table.All()))
	dropped, err := r.table.Prune(day(at))
	require.NoError(r, err)
	require.Equal(r, before-dropped, len(slices.Collect(r.table.All())))
	r.model.horizon = max(r.model.horizon, at)
}

func (r *trial) step() {
	switch n := r.rng.IntN(100); {
	case n < 35:
		r.merge()
	case n < 75:
		r.apply()
	case n < 82:
		r.portion()
	case n < 94:
		r.withdraw()
	case r.days > 100: // let long lines grow
	case n < 96:
		r.prune()
	case n < 98:
		key := r.rng.IntN(r.keys)
		r.table.Erase(key)
		r.model.erase(key)
	default:
		original := r.table
		r.table = original.Clone()
		require.NoError(r, original.DeletePortion(0, day(r.days/2), zipper.Forever))
		original.Erase(1)
	}
}

// check compares every query with the model, some of them at random times.
func (r *trial) check() {
	require.NoError(r, r.table.Validate())
	from, to := r.rng.IntN(r.days+2)-1, r.rng.IntN(r.days+2)-1
	var (
		all, overlapping []version
		diff             []change
	)
	asOf, current := map[int]int{}, map[int]int{}
	for key := range r.keys {
		history := r.model.history(key)
		require.Equal(r, history, slices.Collect(r.table.History(key)))
		r.checkLookups(key, history)
		all = append(all, history...)
		for _, v := range history {
			if from < to && v.From.Before(day(to)) && v.To.After(day(from)) {
				overlapping = append(overlapping, v)
			}
			if v.To.Equal(zipper.Forever) {
				current[key] = v.Value
			}
		}
		before, after := shown(history, from), shown(history, to)
		if kind := r.model.count(new(zipper.Changes), before, after); kind != 0 {
			diff = append(diff, change{Key: key, Kind: kind, Before: max(before, 0), After: max(after, 0), At: day(to)})
		}
		if before != absent {
			asOf[key] = before
		}
	}
	require.Equal(r, all, byKey(slices.Collect(r.table.All())))
	require.Equal(r, overlapping, byKey(slices.Collect(r.table.Overlapping(day(from), day(to)))))
	require.Equal(r, diff, slices.SortedFunc(r.table.Diff(day(from), day(to)), byChangedKey))
	require.Equal(r, asOf, maps.Collect(r.table.AsOf(day(from))))
	require.Equal(r, current, maps.Collect(r.table.Current()))
	require.Equal(r, len(current), r.table.Len())
	var snapshots []time.Time
	for _, at := range slices.Sorted(maps.Keys(r.model.snapshots)) {
		if at > r.model.horizon {
			snapshots = append(snapshots, day(at))
		}
	}
	require.Equal(r, snapshots, r.table.Snapshots())
}

func (r *trial) checkLookups(key int, history []version) {
	times := make([]time.Time, r.days+1)
	for at := range times {
		times[at] = day(at)
	}
	values, found := slices.Repeat([]int{99}, len(times)), make([]bool, len(times))
	r.table.GetMany(slices.Repeat([]int{key}, len(times)), times, values, found)
	for at, when := range times {
		want, present := versionOn(history, at)
		value, ok := r.table.Get(key, when)
		got, has := r.table.VersionAt(key, when)
		if got != want || has != present || value != want.Value || ok != present || values[at] != value || found[at] != ok {
			r.Fatalf("day %d: want %v; VersionAt %v, Get %v %v, GetMany %v %v", at, want, got, value, ok, values[at], found[at])
		}
	}
}

func TestRandomCommandsMatchModel(t *testing.T) {
	for seed := range scaled(300) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := newTrial(t, seed, 1+seed%4, 6+seed%20)
			for range 50 {
				r.step()
				r.check()
			}
		})
	}
}

func TestLongLinesMatchModel(t *testing.T) {
	for seed := range 3 {
		r := newTrial(t, seed, 1, 300)
		for i := range scaled(1000) {
			if r.step(); i%25 == 0 {
				r.check()
			}
		}
		r.prune()
		r.check()
	}
}

func TestOrderOfArrivalDoesNotMatter(t *testing.T) {
	for seed := range scaled(100) {
		r := newTrial(t, seed, 4, 12)
		for range 6 {
			r.merge()
			r.apply()
		}
		var loads []func(*table) (zipper.Changes, error)
		for at, states := range r.model.snapshots {
			var rows []row
			for key, value := range states {
				rows = append(rows, row{Key: key, Value: value})
			}
			loads = append(loads, func(t *table) (zipper.Changes, error) { return t.Merge(day(at), zipper.Rows(rows), anything) })
		}
		for id, value := range r.model.events {
			load := func(t *table) (zipper.Changes, error) { return t.Apply(eventOf(id, value)) }
			loads = append(loads, load, load)
		}
		for range 10 {
			r.table.Clear()
			var errs error
			for _, i := range r.rng.Perm(len(loads)) {
				_, err := loads[i](r.table)
				errs = errors.Join(errs, err)
			}
			require.NoError(t, errs)
			r.check()
		}
	}
}
