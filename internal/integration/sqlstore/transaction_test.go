package sqlstore

import (
	"bufio"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/sqlstore"
)

func begin(t *testing.T, e *engine) *sql.Tx {
	tx, err := e.db.Begin()
	require.NoError(t, err)
	t.Cleanup(func() { _ = tx.Rollback() }) // fails if the test has ended it
	return tx
}

func callersTransaction(t *testing.T, e *engine) {
	e.exec(t, "CREATE TABLE offsets (n bigint)")
	s := open[string](t, e, sqlstore.Config[string]{})
	for _, commit := range []bool{false, true} {
		tx := begin(t, e)
		_, err := tx.Exec("INSERT INTO offsets VALUES (42)")
		require.NoError(t, err)
		joined := s.WithTx(tx)
		merge(t, joined, day(1), snapshot{"k": "A"})
		refuse := func(zipper.Change[string, string]) error { return io.EOF }
		_, err = joined.MergeReport(t.Context(), day(2), rowsOf(snapshot{"k": "X"}), anyLoss, refuse)
		require.ErrorIs(t, err, io.EOF)
		_, err = joined.Merge(t.Context(), day(2), rowsOf(snapshot{}), zipper.MergeOptions{}) // refused after it has closed the key
		require.ErrorIs(t, err, zipper.ErrMassDelete)
		merge(t, joined, day(3), snapshot{"k": "B"})
		apply(t, joined, event{Key: "k", Value: "C", At: day(4)})
		require.Equal(t, "1:A[1,3) 2:B[3,4) 3:C[4,)", story(t, joined))
		require.Empty(t, story(t, s), "nobody else sees it yet")
		if !commit {
			require.NoError(t, tx.Rollback())
			require.Empty(t, e.query(t, "SELECT n FROM offsets"))
			continue
		}
		require.NoError(t, tx.Commit())
		require.Equal(t, []string{"42"}, e.query(t, "SELECT n FROM offsets"))
		require.Equal(t, "1:A[1,3) 2:B[3,4) 3:C[4,)", story(t, s))
	}
}

func columnsInCallersTransaction(t *testing.T, e *engine) {
	s := open[int](t, e, sqlstore.Config[zipper.Record]{Columns: []string{"a"}})
	tx := begin(t, e)
	merge(t, s.WithTx(tx), day(1), map[int]zipper.Record{1: recordOf(t, "a", "1")})
	_, err := s.WithTx(tx).Merge(t.Context(), day(2), rowsOf(map[int]zipper.Record{1: recordOf(t, "b", "1")}), anyLoss)
	if e.isMySQL() {
		require.ErrorContains(t, err, "Config.Columns")
	} else {
		require.NoError(t, err)
	}
	require.NoError(t, tx.Rollback())
	require.Empty(t, versionsOf(t, s))
}

// staleTransaction loads in a transaction that read before another load committed.
func staleTransaction(t *testing.T, e *engine) {
	if e.dialect == sqlstore.SQLite {
		t.Skip("a reader keeps writers out")
	}
	s := open[string](t, e, sqlstore.Config[string]{Equal: strings.EqualFold})
	tx := begin(t, e)
	require.Empty(t, story(t, s.WithTx(tx)))
	merge(t, s, day(1), snapshot{"k": "a", "gone": "a"})
	merge(t, s, day(4), snapshot{"k": "A"})
	require.Equal(t, zipper.Changes{Updated: 1, Deleted: 1}, merge(t, s.WithTx(tx), day(2), snapshot{"k": "B"}))
	require.NoError(t, tx.Commit())
	require.Equal(t, "1:a[1,2) 2:B[2,4) 3:A[4,)", story(t, s))
}

// Enough keys, and enough that change, for more than one batch in every database.
const bulk, bulkChanges = 12500, 4100

// interrupt merges a second snapshot, and calls stop at the end of reading it or of writing it.
func interrupt(ctx context.Context, s *sqlstore.Store[int, int], stage string, stop func()) error {
	left := map[string]int{"reading": bulk, "writing": bulkChanges}
	step := func(name string) {
		if left[name]--; name == stage && left[name] == 0 {
			stop()
		}
	}
	rows := numbered(bulk, func(key int) int { step("reading"); return max(0, bulkChanges-key) })
	_, err := s.MergeReport(ctx, day(2), rows, anyLoss, func(zipper.Change[int, int]) error { step("writing"); return nil })
	return err
}

// TestMain doubles as the process that interruptedLoads kills.
func TestMain(m *testing.M) {
	if len(os.Args) != 6 || os.Args[1] != "load" {
		m.Run()
		_ = os.RemoveAll(programDir) // it is temporary
		return
	}
	db, err := sql.Open(os.Args[2], os.Args[3])
	if err != nil {
		panic(err)
	}
	s, err := sqlstore.Open[int](context.Background(), db, sqlstore.Config[int]{Table: os.Args[4]})
	if err != nil {
		panic(err)
	}
	panic(interrupt(context.Background(), s, os.Args[5], func() {
		fmt.Println("now")
		_, _ = io.ReadAll(os.Stdin) // waits to be killed
	}))
}

func kill(t *testing.T, e *engine, table, stage string) {
	source := e.source
	if e.dialect == sqlstore.SQLite {
		source += "&_pragma=cache_size(10)" // so that half a load reaches the file
	}
	cmd := exec.Command(os.Args[0], "load", e.driver, source, table, stage)
	cmd.Stderr = os.Stderr
	_, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	require.NoError(t, errors.Join(inErr, outErr, cmd.Start()))
	_, err := bufio.NewReader(out).ReadString('\n')
	require.NoError(t, errors.Join(err, cmd.Process.Kill()))
	require.Error(t, cmd.Wait())
}

func interruptedLoads(t *testing.T, e *engine) {
	name := newTableName()
	s := open[int](t, e, sqlstore.Config[int]{Table: name})
	_, err := s.Merge(t.Context(), day(1), numbered(bulk, func(int) int { return 0 }), anyLoss)
	require.NoError(t, err)
	summary := "SELECT COUNT(*), SUM(value), SUM(version), COUNT(DISTINCT valid_to), " +
		"(SELECT COUNT(*) FROM " + name + "_snapshots) FROM " + name
	before := e.query(t, summary)
	for _, stage := range []string{"reading", "writing"} {
		kill(t, e, name, stage)
		ctx, cancel := context.WithCancel(t.Context())
		require.ErrorIs(t, interrupt(ctx, s, stage, cancel), context.Canceled)
		require.PanicsWithValue(t, "bug", func() { _ = interrupt(t.Context(), s, stage, func() { panic("bug") }) })
		require.Equal(t, before, e.query(t, summary))
	}
	require.NoError(t, interrupt(t.Context(), s, "never", nil))
	require.Equal(t, []string{fmt.Sprint(bulk+bulkChanges, "|2")}, e.query(t, "SELECT COUNT(*), MAX(version) FROM "+name))
}

// racingWriters start at once on a table that does not exist, and each adds a column, while a reader looks on.
func racingWriters(t *testing.T, e *engine) {
	const writers, loads, keys = 2, 4, 300
	cfg, want := sqlstore.Config[zipper.Record]{Table: newTableName()}, inMemory[int, zipper.Record]{newTable[int, zipper.Record](t, nil)}
	var group sync.WaitGroup
	for writer := range writers {
		var snapshots []map[int]zipper.Record
		for load := range loads {
			record := recordOf(t, fmt.Sprint("column", writer), fmt.Sprint(load))
			rows := maps.Collect(slices.All(slices.Repeat([]zipper.Record{record}, keys)))
			merge(t, want, day(1+load*writers+writer), rows)
			snapshots = append(snapshots, rows)
		}
		s := open[int](t, connect(t, e.dialect, e.driver, e.source), cfg)
		group.Go(func() {
			for load, rows := range snapshots {
				_, err := s.Merge(t.Context(), day(1+load*writers+writer), rowsOf(rows), zipper.MergeOptions{})
				assert.NoError(t, err)
			}
		})
	}
	done, reader := make(chan struct{}), open[int](t, e, cfg)
	go func() { group.Wait(); close(done) }()
	for finished := false; !finished; {
		select {
		case <-done:
			finished = true
		case <-time.After(5 * time.Millisecond):
		}
		rows := collect(t, reader.Current(t.Context()))
		require.Contains(t, []int{0, keys}, len(rows))
		for _, row := range rows {
			require.True(t, row.Value.Equal(rows[0].Value) && !row.Value.Equal(zipper.Record{}), "%v beside %v", row.Value, rows[0].Value)
		}
	}
	got := versionsOf(t, reader)
	for key, versions := range versionsOf(t, want) {
		require.True(t, slices.EqualFunc(versions, got[key], func(a, b zipper.Version[int, zipper.Record]) bool {
			return a.Value.Equal(b.Value) && a.From.Equal(b.From) && a.To.Equal(b.To) && a.Number == b.Number
		}), "%v, not %v", got[key], versions)
	}
}
