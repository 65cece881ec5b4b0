package sqlstore

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"sync/atomic"

	"example.com/ashlar.git/zipper/internal/columns"
)

var (
	// ErrSchema means that the program and the table disagree: on the key, on a
	// column's type, or because a load would blank a column that the program does not know.
	ErrSchema = errors.New("sqlstore: the table has other columns")
	// ErrNoTable means that the key columns were left to a table that does not exist.
	ErrNoTable = errors.New("sqlstore: no history")
)

// Config says where a history is kept and how it treats its values. Zero fields mean the default.
type Config[V any] struct {
	// Dialect is the kind of database. By default, Open asks it.
	Dialect Dialect

	// Table is the name of the history table, "history" by default. It is one
	// identifier, in the connection's current schema.
	Table string

	// KeyColumns names the key's columns, in order. The default is the fields of a
	// struct, the table's own for a [zipper.Tuple], and otherwise "key".
	KeyColumns []string

	// Columns names the value's columns, in order. The default is the fields of a
	// struct, and otherwise "value". For a [zipper.Record], they are the columns
	// that Open creates; loads add any others.
	Columns []string

	// Equal is as in [zipper.Config]. Every program that loads a table should use the same.
	Equal func(a, b V) bool
}

// A Store is the history of a set of keyed rows, in a database. Its methods are
// those of [zipper.Table], which says what they mean.
//
// A Store is safe for concurrent use, and any number of processes may open one
// table. Loads take turns, and a read sees all of a load or none of it.
type Store[K comparable, V any] struct {
	db      *sql.DB
	tx      *sql.Tx // the caller's, if any
	note    string
	dialect *dialect
	cfg     Config[V]
	shape   *atomic.Pointer[shape[K, V]] // the last one seen; loads read the catalog afresh
}

// Open returns the store in db. It creates the tables, or adds the columns that
// they lack. For a [zipper.Record] without Config.Columns, the first load does that.
// The store holds no connection between calls, and db stays the caller's to close.
func Open[K comparable, V any](ctx context.Context, db *sql.DB, cfg Config[V]) (*Store[K, V], error) {
	if db == nil {
		return nil, errors.New("sqlstore: db is nil")
	}
	d, err := dialectOf(ctx, db, cfg.Dialect)
	if err != nil {
		return nil, err
	}
	cfg.Table, cfg.KeyColumns, cfg.Columns = cmp.Or(cfg.Table, "history"), slices.Clone(cfg.KeyColumns), slices.Clone(cfg.Columns)
	if err := d.checkName(cfg.Table + snapshotsSuffix); err != nil { // the longest name
		return nil, err
	}
	s := &Store[K, V]{db: db, dialect: d, cfg: cfg, shape: new(atomic.Pointer[shape[K, V]])}
	sh, err := s.refresh(s.reader(ctx))
	if err == nil && !sh.complete() && (!columns.Open[V]() || len(cfg.Columns) > 0) {
		err = s.load(ctx, func(l *load[K, V]) error { return l.grow() })
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// WithTx returns the store as tx sees it, so that a load commits together with the
// caller's own writes. A load that fails leaves tx as it was. The result is for
// one goroutine, and for one iterator or call at a time.
//
// MySQL and MariaDB cannot add a column without committing, so there a Record's
// columns must be in the table already, or in Config.Columns.
func (s *Store[K, V]) WithTx(tx *sql.Tx) *Store[K, V] {
	joined := *s
	joined.tx, joined.shape = tx, new(atomic.Pointer[shape[K, V]]) // tx's columns may be rolled back
	joined.shape.Store(s.shape.Load())
	return &joined
}

// WithNote returns the store with a note, such as a file's name, that Merge keeps
// beside each snapshot and Snapshots returns.
func (s *Store[K, V]) WithNote(note string) *Store[K, V] {
	noted := *s
	noted.note = note
	return &noted
}

// KeyColumns returns the names of the key's columns.
func (s *Store[K, V]) KeyColumns() []string { return s.shape.Load().keyLayout.Names() }

// Columns returns the names of the value's columns. For a [zipper.Record] they are
// all that the table has now.
func (s *Store[K, V]) Columns(ctx context.Context) ([]string, error) {
	sh, err := s.refresh(s.reader(ctx))
	if err != nil {
		return nil, err
	}
	return sh.valueLayout.Names(), nil
}

func (s *Store[K, V]) reader(ctx context.Context) *session {
	if s.tx != nil {
		return &session{dialect: s.dialect, ctx: ctx, db: s.tx, callers: s.tx}
	}
	return &session{dialect: s.dialect, ctx: ctx, db: s.db}
}

// refresh reads the shape that the table has now.
func (s *Store[K, V]) refresh(in *session) (*shape[K, V], error) {
	c, err := in.readCatalog(s.cfg.Table, "")
	if err != nil {
		return nil, err
	}
	sh, err := s.newShape(c, s.cfg.Columns)
	if err == nil {
		s.shape.Store(sh)
	}
	return sh, err
}
