package columns

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"example.com/ashlar.git/zipper"
)

// A Layout converts between a T and one cell for each of its columns. It never
// changes, so it is safe for concurrent use.
type Layout[T any] struct {
	Columns []Column
	Hidden  []string // unexported fields, whose content no column holds

	header *zipper.Header
	fields []field
}

// A field is the part of a value that one column holds.
type field struct {
	path []int // empty for the whole value
	codec
}

// Open reports whether T is a Tuple or Record, whose columns are not fixed by the type.
func Open[T any]() bool {
	t := reflect.TypeFor[T]()
	return t == reflect.TypeFor[zipper.Tuple]() || t == reflect.TypeFor[zipper.Record]()
}

// For returns the layout of T. names are the columns of a Tuple or Record; for
// any other type they are optional, and replace its columns' names in order.
// A type that is a single column is otherwise named "value".
func For[T any](names ...string) (*Layout[T], error) {
	l, t := &Layout[T]{}, reflect.TypeFor[T]()
	var err error
	switch {
	case Open[T]():
		l.Columns = slices.Repeat([]Column{{Kind: Text, Nullable: t == reflect.TypeFor[zipper.Record]()}}, len(names))
	case spreads(t):
		err = l.addFields(t, nil)
	default:
		err = l.add("value", t, nil)
	}
	if err != nil {
		return nil, err
	}
	if len(names) > 0 && len(names) != len(l.Columns) {
		return nil, fmt.Errorf("%v has %d columns, which does not match the names %q", t, len(l.Columns), names)
	}
	for i, name := range names {
		l.Columns[i].Name = name
	}
	if l.header, err = zipper.NewHeader(l.Names()...); err != nil {
		return nil, err
	}
	return l, nil
}

// ForKey is [For] for a key, whose single column is named "key" by default.
func ForKey[K comparable](names ...string) (*Layout[K], error) {
	if len(names) == 0 && !Open[K]() && !spreads(reflect.TypeFor[K]()) {
		names = []string{"key"}
	}
	l, err := For[K](names...)
	if err == nil && len(l.Columns) == 0 {
		return nil, fmt.Errorf("a key of type %v needs key columns, and there are none", reflect.TypeFor[K]())
	}
	return l, err
}

// spreads reports whether t is a struct whose fields are columns, and not a value in itself.
func spreads(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || isTime(t) || isSQLNull(t) {
		return false
	}
	return t.NumField() == 0 || slices.ContainsFunc(reflect.VisibleFields(t), reflect.StructField.IsExported)
}

func (l *Layout[T]) addFields(t reflect.Type, path []int) error {
	for f := range t.Fields() {
		var err error
		switch tag, path := f.Tag.Get("zipper"), slices.Concat(path, f.Index); {
		case tag == "-" || f.Name == "_":
		case f.Anonymous && tag == "" && spreads(f.Type):
			err = l.addFields(f.Type, path)
		case f.IsExported():
			err = l.add(cmp.Or(tag, snakeCase(f.Name)), f.Type, path)
		default:
			l.Hidden = append(l.Hidden, f.Name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *Layout[T]) add(name string, t reflect.Type, path []int) error {
	c, err := codecOf(t)
	if err != nil {
		return fmt.Errorf("column %q: %w", name, err)
	}
	l.Columns = append(l.Columns, Column{Name: name, Kind: c.kind, Nullable: c.nullable})
	l.fields = append(l.fields, field{path, c})
	return nil
}

func (f *field) of(value reflect.Value) reflect.Value {
	for _, i := range f.path {
		value = value.Field(i)
	}
	return value
}

// Names returns the names of the columns.
func (l *Layout[T]) Names() []string {
	names := make([]string, len(l.Columns))
	for i, column := range l.Columns {
		names[i] = column.Name
	}
	return names
}

// Index returns the position of the column with this name in any letter case, or -1.
func (l *Layout[T]) Index(name string) int { return l.header.Index(name) }

// Split fills cells, one for each column, from value. It refuses a Record with
// content in another column.
func (l *Layout[T]) Split(value *T, cells []Cell) error {
	switch value := any(value).(type) {
	case *zipper.Tuple:
		parts := value.Parts()
		if len(parts) != len(l.Columns) {
			return fmt.Errorf("%v does not have one part for each of the columns %q", value, l.Names())
		}
		for i, part := range parts {
			cells[i] = TextCell(part)
		}
	case *zipper.Record:
		clear(cells[:len(l.Columns)])
		for name, cell := range value.All() {
			if cell.Null {
				continue
			}
			i := l.Index(name)
			if i < 0 {
				return fmt.Errorf("column %q is not among %q", name, l.Names())
			}
			cells[i] = TextCell(cell.Text)
		}
	default:
		whole := reflect.ValueOf(value).Elem()
		for i := range l.fields {
			var err error
			if cells[i], err = l.fields[i].get(l.fields[i].of(whole)); err != nil {
				return &Error{i, l.Columns[i].Name, err}
			}
		}
	}
	return nil
}

// Join replaces value with the one that cells hold. NULL is the zero value of a
// column that is not nullable.
func (l *Layout[T]) Join(value *T, cells []Cell) error {
	cells = cells[:len(l.Columns)]
	switch value := any(value).(type) {
	case *zipper.Tuple:
		parts := make([]string, 0, 8)
		for _, cell := range cells {
			parts = append(parts, cell.Text)
		}
		*value = zipper.NewTuple(parts...)
	case *zipper.Record:
		parts := make([]zipper.Cell, 0, 32)
		for _, cell := range cells {
			parts = append(parts, zipper.Cell{Text: cell.Text, Null: !cell.Valid})
		}
		*value = l.header.Record(parts...)
	default:
		whole := reflect.ValueOf(value).Elem()
		whole.SetZero()
		for i, cell := range cells {
			if !cell.Valid {
				continue
			}
			if err := l.fields[i].set(l.fields[i].of(whole), cell); err != nil {
				return &Error{i, l.Columns[i].Name, err}
			}
		}
	}
	return nil
}

// An Error says which column [Layout.Split] or [Layout.Join] could not convert.
type Error struct {
	Index int
	Name  string
	Err   error
}

func (e *Error) Error() string { return fmt.Sprintf("column %q: %v", e.Name, e.Err) }
func (e *Error) Unwrap() error { return e.Err }
