package sqlstore

import (
	"database/sql"
	"fmt"
	"iter"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	_ "modernc.org/sqlite"

	"example.com/ashlar.git/internal/integration/servers"
	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/sqlstore"
)

func TestTable(t *testing.T) { conformance(t, nil) }

func TestSQLite(t *testing.T) {
	suite(t, connect(t, sqlstore.SQLite, "sqlite", filepath.Join(t.TempDir(), "test.db")+"?_pragma=synchronous(off)"))
}

func TestPostgreSQL(t *testing.T) { onServer(t, sqlstore.PostgreSQL, servers.PostgreSQL(t)) }
func TestMariaDB(t *testing.T)    { onServer(t, sqlstore.MariaDB, servers.MariaDB(t)) }
func TestMySQL(t *testing.T)      { onServer(t, sqlstore.MySQL, servers.MySQL(t)) }

func onServer(t *testing.T, dialect sqlstore.Dialect, server *servers.SQLServer) {
	suite(t, connect(t, dialect, server.Driver, server.NewDatabase(t)))
}

// suite runs everything on one database, whose server is slow to start.
func suite(t *testing.T, e *engine) {
	runAll(t, e, conformance, agreesWithTable,
		everyType, nearlyEqual, unstorableValues, oddKeys, oddNames,
		plainSQL, newField, refusedOpens, recordColumns, wideRecords, storedFormat,
		callersTransaction, columnsInCallersTransaction, staleTransaction, racingWriters, busyKey)
	if !testing.Short() {
		runAll(t, e, manyBatches, interruptedLoads, boundedMemory, realSnapshots)
	}
	if e.dialect == sqlstore.SQLite {
		runAll(t, e, onlyChangesAreWritten)
	}
}

// An engine is a database. In the conformance suite, nil stands for [zipper.Table].
type engine struct {
	dialect        sqlstore.Dialect
	driver, source string
	db             *sql.DB
}

func connect(t *testing.T, dialect sqlstore.Dialect, driver, source string) *engine {
	db, err := sql.Open(driver, source)
	require.NoError(t, err)
	t.Cleanup(func() {
		require.Zero(t, db.Stats().InUse, "connections that were never given back")
		require.NoError(t, db.Close())
	})
	return &engine{dialect, driver, source, db}
}

func (e *engine) isMySQL() bool { return e.driver == "mysql" }

// runAll runs each test under its function's name.
func runAll(t *testing.T, e *engine, tests ...func(*testing.T, *engine)) {
	for _, test := range tests {
		name := runtime.FuncForPC(reflect.ValueOf(test).Pointer()).Name()
		t.Run(name[strings.LastIndex(name, ".")+1:], func(t *testing.T) { test(t, e) })
	}
}

var tables atomic.Int64

func newTableName() string { return fmt.Sprint("history", tables.Add(1)) }

// open returns a store, in a new table unless cfg names one.
func open[K comparable, V any](t *testing.T, e *engine, cfg sqlstore.Config[V]) *sqlstore.Store[K, V] {
	t.Helper()
	if cfg.Table == "" {
		cfg.Table = newTableName()
	}
	s, err := sqlstore.Open[K](t.Context(), e.db, cfg)
	require.NoError(t, err)
	return s
}

func (e *engine) exec(t *testing.T, statement string) {
	t.Helper()
	_, err := e.db.Exec(statement)
	require.NoError(t, err)
}

// query returns each row of a result as text, with a bar between columns.
func (e *engine) query(t *testing.T, query string) (lines []string) {
	t.Helper()
	rows, err := e.db.Query(query)
	require.NoError(t, err)
	names, err := rows.Columns()
	require.NoError(t, err)
	for rows.Next() {
		targets, texts := make([]any, len(names)), make([]string, len(names))
		for i := range targets {
			targets[i] = new(sql.NullString)
		}
		require.NoError(t, rows.Scan(targets...))
		for i, target := range targets {
			if texts[i] = "NULL"; target.(*sql.NullString).Valid {
				texts[i] = target.(*sql.NullString).String
			}
		}
		lines = append(lines, strings.Join(texts, "|"))
	}
	require.NoError(t, rows.Err())
	return lines
}

func day(n int) time.Time { return time.Date(2024, 1, n, 0, 0, 0, 0, time.UTC) }

var anyLoss = zipper.MergeOptions{MaxDeleted: 1}

func collect[T any](t *testing.T, items iter.Seq2[T, error]) (all []T) {
	t.Helper()
	for item, err := range items {
		require.NoError(t, err)
		all = append(all, item)
	}
	return all
}

// source yields items, and then err unless it is nil.
func source[T any](items []T, err error) iter.Seq2[T, error] {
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

func rowsOf[K comparable, V any](values map[K]V) iter.Seq2[zipper.Row[K, V], error] {
	var rows []zipper.Row[K, V]
	for key, value := range values {
		rows = append(rows, zipper.Row[K, V]{Key: key, Value: value})
	}
	return zipper.Rows(rows)
}

// merge merges a snapshot that must be accepted.
func merge[K comparable, V any](t *testing.T, h history[K, V], at time.Time, values map[K]V) zipper.Changes {
	t.Helper()
	changes, err := h.Merge(t.Context(), at, rowsOf(values), anyLoss)
	require.NoError(t, err)
	return changes
}

// apply applies events that must be accepted.
func apply[K comparable, V any](t *testing.T, h history[K, V], events ...zipper.Event[K, V]) zipper.Changes {
	t.Helper()
	changes, err := h.Apply(t.Context(), events...)
	require.NoError(t, err)
	return changes
}

// numbered yields the keys 0 to n-1, each with the value that valueOf gives it.
func numbered[V any](n int, valueOf func(key int) V) iter.Seq2[zipper.Row[int, V], error] {
	return func(yield func(zipper.Row[int, V], error) bool) {
		for key := range n {
			if !yield(zipper.Row[int, V]{Key: key, Value: valueOf(key)}, nil) {
				return
			}
		}
	}
}
