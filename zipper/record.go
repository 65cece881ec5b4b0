package zipper

import (
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"example.com/ashlar.git/zipper/internal/deep"
)

// A Record is a row of text whose columns are known only at run time. A column
// that it lacks is NULL, so a table's records need not share a [Header]. A Record
// never changes, so it is safe for concurrent use. The zero Record is all NULL.
//
// Make one with [NewRecord], or many with [Header.Record].
type Record struct {
	_      [0]func() // == would compare headers by address; use Equal
	header *Header
	cells  packed
}

func init() { deep.Define(Record.Equal) }

// NewRecord returns the record with these columns, in the order of their names.
func NewRecord(columns map[string]string) (Record, error) {
	return recordOf(columns, func(text string) Cell { return Cell{Text: text} })
}

func recordOf[T any](columns map[string]T, cellOf func(T) Cell) (Record, error) {
	header, err := NewHeader(slices.Sorted(maps.Keys(columns))...)
	if err != nil {
		return Record{}, err
	}
	cells := make([]Cell, len(columns))
	for i, name := range header.names {
		cells[i] = cellOf(columns[name])
	}
	return header.Record(cells...), nil
}

// Header returns the names of the record's columns.
func (r Record) Header() *Header { return r.header }

// Get returns the text of the named column, and false if it is NULL.
func (r Record) Get(name string) (string, bool) {
	cell := Cell{Null: true}
	for range r.header.Index(name) + 1 {
		cell = r.cells.next()
	}
	return cell.Text, !cell.Null
}

// All yields the name and cell of each column of the header, in order, NULLs included.
func (r Record) All() iter.Seq2[string, Cell] {
	return func(yield func(string, Cell) bool) {
		cells := r.cells
		for _, name := range r.header.list() {
			if !yield(name, cells.next()) {
				return
			}
		}
	}
}

// Equal reports whether every column has the same content in both records,
// whatever the order of the columns. It is a table's default for records.
func (r Record) Equal(other Record) bool {
	if r.header == other.header || slices.Equal(r.header.list(), other.header.list()) {
		return r.cells == other.cells
	}
	return r.equalExcept(other, nil)
}

// EqualExcept returns a [Config.Equal] under which the named columns are
// overwritten, and do not start a new version.
func EqualExcept(names ...string) func(a, b Record) bool {
	ignored := &Header{positions: map[string]int{}}
	for _, name := range names {
		ignored.positions[name], ignored.positions[foldCase(name)] = 0, 0
	}
	return func(a, b Record) bool { return a.equalExcept(b, ignored) }
}

func (r Record) equalExcept(other Record, ignored *Header) bool {
	unmatched := make([]Cell, 0, 32)
	for _, cell := range other.All() {
		unmatched = append(unmatched, cell)
	}
	for name, cell := range r.All() {
		match := Cell{Null: true}
		if i := other.header.Index(name); i >= 0 {
			match, unmatched[i] = unmatched[i], match
		}
		if cell != match && ignored.Index(name) < 0 {
			return false
		}
	}
	for i, cell := range unmatched {
		if !cell.Null && ignored.Index(other.header.names[i]) < 0 {
			return false
		}
	}
	return true
}

// String returns the columns as in {Name: "Ann", Title: NULL}.
func (r Record) String() string {
	var columns []string
	for name, cell := range r.All() {
		columns = append(columns, name+": "+cell.String())
	}
	return "{" + strings.Join(columns, ", ") + "}"
}

// MarshalJSON returns the record as an object of strings and nulls.
func (r Record) MarshalJSON() ([]byte, error) {
	columns := map[string]*string{}
	for name, cell := range r.All() {
		if columns[name] = nil; !cell.Null {
			columns[name] = &cell.Text
		}
	}
	return json.Marshal(columns)
}

// UnmarshalJSON replaces r with an object of strings and nulls.
func (r *Record) UnmarshalJSON(data []byte) error {
	var columns map[string]*string
	if err := json.Unmarshal(data, &columns); err != nil {
		return fmt.Errorf("zipper: record: %w", err)
	}
	record, err := recordOf(columns, func(text *string) Cell {
		if text == nil {
			return Cell{Null: true}
		}
		return Cell{Text: *text}
	})
	if err == nil {
		*r = record
	}
	return err
}
