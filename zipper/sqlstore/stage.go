package sqlstore

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"example.com/ashlar.git/zipper/internal/columns"
)

// temporaries numbers the temporary tables, so that no driver takes a statement
// about one for a statement that it prepared about another.
var temporaries atomic.Int64

// nameTemporary returns a table that is dropped when the load ends.
func (l *load[K, V]) nameTemporary(cols []column, primary int) table {
	t := table{fmt.Sprint("zipper_temporary_", temporaries.Add(1)), asStored(cols), primary}
	l.temporary = append(l.temporary, t)
	return t
}

// A stage copies a source into a temporary table, a batch at a time. A row has
// the key, its number from 1, any other columns, and the value.
type stage[K comparable, V any] struct {
	l      *load[K, V]
	others []column
	table  table // unnamed until the first row
	width  int   // how many value columns the table has
	rows   int

	lastKey  row
	unsorted bool // unless it is set, the keys rose from row to row, so none is repeated

	batch []row
	cells row // the batch's
	bytes int
}

func (s *stage[K, V]) add(key *K, value *V, others ...columns.Cell) error {
	l := s.l
	if err := l.widen(value); err != nil {
		return err
	}
	if s.table.quoted == "" || s.width < len(l.values) {
		if err := s.rebuild(); err != nil {
			return err
		}
	}
	s.rows++
	width, keys := len(s.table.columns), len(l.keys)
	r := s.cells[len(s.batch)*width:][:width]
	if err := cmp.Or(l.splitKey(key, r), l.splitValue(key, value, r[width-s.width:])); err != nil {
		return err
	}
	r[keys] = columns.IntCell(int64(s.rows))
	copy(r[keys+1:], others)
	if !s.unsorted {
		s.unsorted, s.lastKey = slices.CompareFunc(s.lastKey, r[:keys], compareCells) >= 0, append(s.lastKey[:0], r[:keys]...)
	}
	if s.batch, s.bytes = append(s.batch, r), s.bytes+textBytes(r); len(s.batch)*width < len(s.cells) && s.bytes < batchBytes {
		return nil
	}
	return s.flush()
}

func compareCells(a, b columns.Cell) int {
	return cmp.Or(cmp.Compare(a.Int(), b.Int()), cmp.Compare(a.Nanos, b.Nanos), strings.Compare(a.Text, b.Text))
}

// flush sends the batch, which the database takes in while the next is read.
func (s *stage[K, V]) flush() error {
	inserts := s.l.inserts(s.table, s.batch)
	s.batch, s.bytes = s.batch[:0], 0
	return s.l.start(inserts)
}

// finish completes the table, which then exists even if the source was empty.
func (s *stage[K, V]) finish() error {
	if s.table.quoted == "" {
		return s.rebuild()
	}
	return cmp.Or(s.flush(), s.l.wait())
}

// rebuild moves the rows to a table with all of the load's columns. ALTER TABLE would commit in MySQL.
func (s *stage[K, V]) rebuild() error {
	if err := cmp.Or(s.flush(), s.l.wait()); err != nil {
		return err
	}
	l, old, primary := s.l, s.table, len(s.l.keys)+1
	if l.name == PostgreSQL {
		primary = 0 // it joins by hashing
	}
	s.table, s.width = l.nameTemporary(slices.Concat(l.keys, []column{rowNumber}, s.others, l.values), primary), len(l.values)
	perStatement := l.rowsInBatch(len(s.table.columns)) * len(s.table.columns)
	s.cells = make(row, batchCells-batchCells%perStatement)
	if err := l.run("CREATE TEMPORARY TABLE " + l.definition(s.table, s.table.columns)); err != nil || old.quoted == "" {
		return err
	}
	names := list("", old.columns)
	return l.exec(sqlf("INSERT INTO %s (%s) SELECT %s FROM %s", s.table, names, names, old), sqlf("%s%s", l.dropTemp, old))
}

// values returns the load's value columns as the stage has them.
func (s *stage[K, V]) values() []column {
	cols := slices.Clone(s.l.values)
	for i := range cols {
		if cols[i].absent = i >= s.width; !cols[i].absent {
			cols[i].quoted = s.table.columns[len(s.table.columns)-s.width+i].quoted
		}
	}
	return cols
}

// newQueue returns a temporary table that [load.drain] reads back in the order of
// insertion. A connection cannot write while it reads a result, so results wait here.
func (l *load[K, V]) newQueue(cols ...[]column) (table, error) {
	queue := l.nameTemporary(slices.Concat(cols...), 0)
	options := l.tableOptions
	if l.name == SQLite {
		options = "" // the serial is the rowid
	}
	return queue, l.exec(sqlf("CREATE TEMPORARY TABLE %s (zipper_row %s PRIMARY KEY, %s)%s",
		queue, l.serial, spell(queue.columns, ", ", l.define), options))
}

// drain visits the rows of a queue, a batch at a time.
func (l *load[K, V]) drain(queue table, visit func([]row) error) error {
	cols := append(slices.Clip(queue.columns), rowNumber)
	for last := columns.IntCell(0); ; {
		rows, err := l.all(sqlf("SELECT %s FROM %s q WHERE q.zipper_row > %s ORDER BY q.zipper_row LIMIT %d",
			l.results("q", cols), queue, l.bind(columns.Int, last), l.batchRows), cols...)
		if err != nil || len(rows) == 0 {
			return err
		}
		for i, r := range rows {
			rows[i], last = r[:len(r)-1], r[len(r)-1]
		}
		if err := visit(rows); err != nil || len(rows) < l.batchRows {
			return err
		}
	}
}
