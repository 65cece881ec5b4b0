package csvio

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/ashlar.git/zipper/internal/columns"
)

// A binding reads a key or a value from its columns of a file.
type binding[T any] struct {
	file     *file
	layout   *columns.Layout[T]
	sources  []int // for each column of the layout, the file's, or -1
	cells    []columns.Cell
	isKey    bool
	copyText bool
}

func bind[T any](f *file, layout *columns.Layout[T], sources []int) *binding[T] {
	return &binding[T]{file: f, layout: layout, sources: sources, cells: make([]columns.Cell, len(sources))}
}

// claim returns the column with this name, or -1, and keeps it out of a Record.
func (f *file) claim(name string) (int, error) {
	i := find(f.names, name)
	if i < 0 {
		return i, nil
	}
	if other := find(f.names[i+1:], name); other >= 0 && !strings.EqualFold(f.names[i], name) {
		return i, f.headerError(i, fmt.Errorf("both this and column %d may be %q", i+other+2, name))
	}
	f.claimed[i] = true
	return i, nil
}

// require is claim for a column that must be there, and have no other use. hint is the way out if it is not.
func (f *file) require(name, hint string) (int, error) {
	if i := find(f.names, name); i < 0 {
		return i, f.headerError(-1, fmt.Errorf("there is no column %q; %s", name, hint))
	} else if f.claimed[i] {
		return i, f.headerError(i, fmt.Errorf("this column cannot also be %q; %s", name, hint))
	}
	return f.claim(name)
}

func bindKey[K any](f *file, layout *columns.Layout[K]) (*binding[K], error) {
	b := bind(f, layout, make([]int, len(layout.Columns)))
	b.isKey = true
	for i, column := range layout.Columns {
		var err error
		if b.sources[i], err = f.require(column.Name, "check Key and Ignore"); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// unclaimed returns the positions and names of the columns that have no use yet.
func (f *file) unclaimed() (positions []int, names []string) {
	for i, name := range f.names {
		if name != "" && !f.claimed[i] {
			positions, names = append(positions, i), append(names, name)
		}
	}
	return positions, names
}

// bindValue gives a Record every column that is left, and a struct those that it has fields
// for. A field without a column is NULL, unless a column without a field may be it, renamed.
func bindValue[V any](f *file) (*binding[V], error) {
	sources, names := f.unclaimed()
	if !columns.Open[V]() {
		names = nil
	}
	layout, err := columns.For[V](names...)
	if err != nil {
		return nil, fmt.Errorf("csvio: %w", err)
	}
	if columns.Open[V]() || len(sources) == 1 && slices.Equal(layout.Names(), []string{"value"}) {
		return bind(f, layout, sources), nil
	}
	b := bind(f, layout, make([]int, len(layout.Columns)))
	for i, column := range layout.Columns {
		if b.sources[i], err = f.claim(column.Name); err != nil {
			return nil, err
		}
	}
	_, left := f.unclaimed()
	for i, column := range layout.Columns {
		switch {
		case b.sources[i] >= 0 || f.cfg.ignores(column.Name):
		case len(left) > 0:
			cause := fmt.Errorf("there is no column %q, unless it is one of %q; rename it, or use Ignore", column.Name, left)
			return nil, f.headerError(-1, cause)
		case !column.Nullable:
			return nil, f.headerError(-1, fmt.Errorf("there is no column %q; make its field a pointer, or put it in Ignore", column.Name))
		}
	}
	return b, nil
}

var errNull = errors.New("the cell is empty or NULL, which its type cannot hold; a pointer can")

// read sets *target from the file's row.
func (b *binding[T]) read(target *T) error {
	if b.isKey && !slices.ContainsFunc(b.sources, b.file.hasContent) {
		return b.file.errorAt(b.sources[0], errors.New("the key is empty"))
	}
	for i, source := range b.sources {
		if source < 0 {
			continue
		}
		column := &b.layout.Columns[i]
		text, null := b.file.cell(source)
		if b.copyText {
			text = strings.Clone(text)
		}
		var err error
		switch {
		case column.Kind == columns.Text && (!null || !column.Nullable && (text == "" || b.isKey)):
			b.cells[i] = columns.TextCell(text)
		case null:
			b.cells[i] = columns.Cell{}
		case column.Kind == columns.Bytes && text == "":
			b.cells[i] = columns.TextCell("")
		default:
			b.cells[i], err = column.Parse(text)
		}
		if err == nil && !b.cells[i].Valid && !column.Nullable {
			err = errNull
		}
		if err != nil {
			return b.file.errorAt(source, err)
		}
	}
	err := b.layout.Join(target, b.cells)
	if err != nil {
		if fault, ok := errors.AsType[*columns.Error](err); ok {
			return b.file.errorAt(b.sources[fault.Index], fault.Err)
		}
	}
	return err
}

// hasContent reports whether column i of the row has text, or quotes that are meant.
func (f *file) hasContent(i int) bool {
	text, _ := f.cell(i)
	return !isBlank(text) || f.scanner.isQuoted(i) && !f.quotesAll
}
