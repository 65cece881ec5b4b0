package sqlstore

import (
	"fmt"
	"slices"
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
	table  table // unnamed until the first batch
	width  int   // how many value columns the table has
	rows   int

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
	width := len(s.table.columns)
	r := s.cells[len(s.batch)*width:][:width]
	if err := l.splitKey(key, r); err != nil {
		return err
	}
	r[len(l.keys)] = columns.IntCell(int64(s.rows))
	copy(r[len(l.keys)+1:], others)
	if err := l.splitValue(key, value, r[width-s.width:]); err != nil {
		return err
	}
	if s.batch, s.bytes = append(s.batch, r), s.bytes+textBytes(r); len(s.batch)*width < len(s.cells) && s.bytes < batchBytes {
		return nil
	}
	return s.flush()
}

func (s *stage[K, V]) flush() error {
	err := s.l.insert(s.table, s.batch)
	s.batch, s.bytes = s.batch[:0], 0
	return err
}

// finish completes the table, which then exists even if the source was empty.
func (s *stage[K, V]) finish() error {
	if s.table.quoted == "" {
		return s.rebuild()
	}
	return s.flush()
}

// rebuild moves the rows to a table with all of the load's columns. ALTER TABLE would commit in MySQL.
func (s *stage[K, V]) rebuild() error {
	if err := s.flush(); err != nil {
		return err
	}
	l, old, primary := s.l, s.table, len(s.l.keys)+1
	if l.name == PostgreSQL {
		primary = 0 // it joins by hashing
	}
	s.table, s.width = l.nameTemporary(slices.Concat(l.keys, []column{rowNumber}, s.others, l.values), primary), len(l.values)
	s.cells = make(row, l.rowsInBatch(len(s.table.columns))*len(s.table.columns))
	if err := l.run("CREATE TEMPORARY TABLE " + l.definition(s.table, s.table.columns)); err != nil || old.quoted == "" {
		return err
	}
	names := list("", old.columns)
	return l.exec(sqlf("INSERT INTO %s (%s) SELECT %s FROM %s", s.table, names, names, old), sqlf("%sIF EXISTS %s", l.dropTemp, old))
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

// windowKeys is the most keys that a load holds in memory.
const windowKeys = 2000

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
			l.results("q", cols), queue, l.bind(columns.Int, last), windowKeys), cols...)
		if err != nil || len(rows) == 0 {
			return err
		}
		for i, r := range rows {
			rows[i], last = r[:len(r)-1], r[len(r)-1]
		}
		if err := visit(rows); err != nil || len(rows) < windowKeys {
			return err
		}
	}
}
