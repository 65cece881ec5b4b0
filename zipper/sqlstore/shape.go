package sqlstore

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/internal/columns"
	"example.com/ashlar.git/zipper/internal/timeline"
)

// A shape maps keys and values to the columns of a schema. It never changes.
type shape[K comparable, V any] struct {
	schema
	d           *dialect
	keyLayout   *columns.Layout[K]
	valueLayout *columns.Layout[V]
}

// newShape matches the program's types with the catalog. A Record has the columns
// valueNames, and after them any others that are stored.
func (s *Store[K, V]) newShape(c catalog, valueNames []string) (*shape[K, V], error) {
	sh := &shape[K, V]{schema: schema{catalog: c, tableName: s.cfg.Table}, d: s.dialect}
	keyNames := s.cfg.KeyColumns
	if len(keyNames) == 0 && columns.Open[K]() {
		if keyNames = c.keyNames; !c.exists() {
			return nil, fmt.Errorf("%w: table %q does not exist, and KeyColumns is empty", ErrNoTable, s.cfg.Table)
		}
	}
	var err error
	if sh.keyLayout, err = columns.ForKey[K](keyNames...); err != nil {
		return nil, fmt.Errorf("sqlstore: key: %w", err)
	}
	if c.exists() && !slices.EqualFunc(sh.keyLayout.Names(), c.keyNames, strings.EqualFold) {
		return nil, fmt.Errorf("%w: table %q has the key %q, not %q", ErrSchema, s.cfg.Table, c.keyNames, sh.keyLayout.Names())
	}
	if sh.valueLayout, err = columns.For[V](valueNames...); err != nil {
		return nil, fmt.Errorf("sqlstore: value: %w", err)
	}
	if err := sh.match(); err != nil {
		return nil, err
	}
	if len(sh.unknown) > 0 && columns.Open[V]() {
		return s.newShape(c, slices.Concat(valueNames, sh.unknown))
	}
	sh.setTables(sh.d)
	return sh, nil
}

// match gives each column of the layouts its place in the database.
func (sh *shape[K, V]) match() error {
	if hidden := slices.Concat(sh.keyLayout.Hidden, sh.valueLayout.Hidden); len(hidden) > 0 {
		return fmt.Errorf("sqlstore: the unexported fields %q would be lost; export them, or tag them `zipper:\"-\"`", hidden)
	}
	header, err := zipper.NewHeader(slices.Concat(sh.keyLayout.Names(), sh.valueLayout.Names())...)
	if err != nil {
		return fmt.Errorf("sqlstore: among the key and value columns: %w", err)
	}
	var cols []column
	for i, given := range slices.Concat(sh.keyLayout.Columns, sh.valueLayout.Columns) {
		c := column{Column: given, quoted: sh.d.quote(storedName(given.Name)), key: i < len(sh.keyLayout.Columns)}
		if c.absent = !c.key; c.key && isSized(given) {
			c.limit = sh.d.keyLimit(sh.keyLayout.Columns)
		}
		if c.key && c.Nullable {
			return fmt.Errorf("sqlstore: key column %q can be NULL", c.Name)
		}
		if err := sh.d.checkName(storedName(c.Name)); err != nil {
			return err
		}
		cols = append(cols, c)
	}
	for _, stored := range sh.stored {
		switch i := header.Index(givenName(stored.name)); {
		case slices.Contains(periodNames, stored.name):
		case i < 0:
			sh.unknown = append(sh.unknown, givenName(stored.name))
		case stored.sqlType != sh.d.typeOf(cols[i]):
			return fmt.Errorf("%w: column %q is %s, and the program needs %s", ErrSchema, stored.name, stored.sqlType, sh.d.typeOf(cols[i]))
		default:
			cols[i].quoted, cols[i].absent = sh.d.quote(stored.name), false
		}
	}
	sh.keys, sh.values = cols[:len(sh.keyLayout.Columns)], cols[len(sh.keyLayout.Columns):]
	return nil
}

// splitKey fills the leading cells from key.
func (sh *shape[K, V]) splitKey(key *K, cells row) error {
	err := sh.keyLayout.Split(key, cells)
	if err == nil {
		err = sh.d.fit(sh.keys, cells)
	}
	return keyError(err, key)
}

// splitValue fills the leading cells from the value of key.
func (sh *shape[K, V]) splitValue(key *K, value *V, cells row) error {
	err := sh.valueLayout.Split(value, cells)
	if err == nil {
		err = sh.d.fit(sh.values, cells)
	}
	return keyError(err, key)
}

func keyError[K comparable](err error, key *K) error {
	if err != nil {
		return timeline.ForKey(fmt.Errorf("sqlstore: %w", err), *key)
	}
	return nil
}

// lookFor returns the cells of key, or none if the database cannot hold it and so does not.
func (sh *shape[K, V]) lookFor(key *K) (row, error) {
	cells := make(row, len(sh.keys))
	if err := sh.splitKey(key, cells); errors.Is(err, errUnstorable) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return cells, nil
}

// join reads the key from the start of r, and the value from its end. Either may be nil.
func (sh *shape[K, V]) join(r row, key *K, value *V) (err error) {
	if key != nil {
		err = sh.keyLayout.Join(key, r)
	}
	if err == nil && value != nil {
		err = sh.valueLayout.Join(value, r[len(r)-len(sh.values):])
	}
	if err != nil {
		return fmt.Errorf("sqlstore: a row of table %q: %w", sh.tableName, err)
	}
	return nil
}

// period returns the period and number in a row of the history.
func (sh *shape[K, V]) period(r row) timeline.Span[V] {
	r = r[len(sh.keys):]
	return timeline.Span[V]{To: timeOf(r[0]), From: timeOf(r[1]), Number: int(r[2].Int())}
}

// periodCells undoes [shape.period].
func periodCells[V any](span timeline.Span[V]) row {
	return row{timeCell(span.To), timeCell(span.From), columns.IntCell(int64(span.Number))}
}

// keyID returns text that two rows share if they have the same key. Unlike ==
// on keys, it agrees with the database about times and pointers.
func (s *schema) keyID(r row) string {
	id := make([]byte, 0, 64)
	for _, cell := range r[:len(s.keys)] {
		id = binary.AppendUvarint(binary.AppendUvarint(id, cell.Bits), uint64(cell.Nanos))
		id = append(binary.AppendUvarint(id, uint64(len(cell.Text))), cell.Text...)
	}
	return string(id)
}
