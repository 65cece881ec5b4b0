package sqlstore

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/sqlstore"
)

var scale = flag.Int("rows", 60_000, "the larger of two snapshots whose memory is compared; the other has a tenth")

// boundedMemory merges snapshots in which a fifth of the rows change.
func boundedMemory(t *testing.T, e *engine) {
	peak := func(rows int) (most uint64) {
		s, calls := open[int](t, e, sqlstore.Config[employee]{}), 0
		sample := func() {
			if calls++; calls%(rows/6) == 0 {
				var stats runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&stats)
				most = max(most, stats.HeapAlloc)
			}
		}
		onChange := func(zipper.Change[int, employee]) error { sample(); return nil }
		for n, report := range []func(zipper.Change[int, employee]) error{nil, onChange} {
			changes, err := s.MergeReport(t.Context(), day(n+1), numbered(rows, func(key int) employee {
				sample()
				return employee{fmt.Sprintf("%0100d", key+n*(key%5/4))}
			}), anyLoss, report)
			require.NoError(t, err)
			require.Equal(t, n*rows/5, changes.Updated)
		}
		return most
	}
	small, large := peak(*scale/10), peak(*scale)
	t.Logf("the heap's peak is %d KiB for %d rows, and %d KiB for %d", small>>10, *scale/10, large>>10, *scale)
	const batch = 6 << 20 // the small snapshot's changes may not fill one
	require.Less(t, large, small+batch)
}

// busyKey loads one key's events in a random order, and then a few at the end of that history.
func busyKey(t *testing.T, e *engine) {
	const n = 5000
	s := open[string](t, e, sqlstore.Config[int]{Equal: func(a, b int) bool { return a/10 == b/10 }})
	eventAt := func(i int) zipper.Event[string, int] {
		return zipper.Event[string, int]{Key: "k", Value: i, At: day(1).Add(time.Duration(i) * time.Second)}
	}
	var events []zipper.Event[string, int]
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(n) {
		events = append(events, eventAt(i))
	}
	apply(t, s, events...)
	next := n
	allocations := testing.AllocsPerRun(10, func() { apply(t, s, eventAt(next)); next++ })
	require.Less(t, allocations, n/2.0, "an event at the end must not read the past")
	v, _, err := s.VersionAt(t.Context(), "k", eventAt(1234).At)
	require.NoError(t, err)
	require.Equal(t, zipper.Version[string, int]{Key: "k", Value: 1239, From: eventAt(1230).At, To: eventAt(1240).At, Number: 124}, v)
}

// onlyChangesAreWritten watches the table with SQLite's triggers.
func onlyChangesAreWritten(t *testing.T, e *engine) {
	s := open[string](t, e, sqlstore.Config[string]{Table: "watched"})
	e.exec(t, `CREATE TABLE writes (row);
		CREATE TRIGGER a AFTER INSERT ON watched BEGIN INSERT INTO writes VALUES ('+' || new.key || new.version); END;
		CREATE TRIGGER b AFTER DELETE ON watched BEGIN INSERT INTO writes VALUES ('-' || old.key || old.version); END;
		CREATE TRIGGER c AFTER UPDATE ON watched BEGIN INSERT INTO writes VALUES ('=' || old.key || old.version); END`)
	merge(t, s, day(1), snapshot{"a": "1", "b": "1"})
	merge(t, s, day(2), snapshot{"a": "1", "b": "2"})
	apply(t, s, event{Key: "a", Value: "1", At: day(9)})
	e.exec(t, "DELETE FROM writes")
	for range 2 {
		merge(t, s, day(3), snapshot{"a": "1", "b": "3"})
		require.Equal(t, []string{"-b2", "+b2", "+b3"}, e.query(t, "SELECT row FROM writes"))
	}
}
