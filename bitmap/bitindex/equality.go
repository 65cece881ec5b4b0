package bitindex

import (
	"iter"
	"maps"
	"slices"

	"example.com/ashlar.git/bitmap"
)

// Equality maps values to the rows that have them. A row may have several values,
// as with tags; to change a row's value, remove the old one and add the new. Rows are
// kept compressed unless a value has many, so a column may have any number of values.
type Equality[V comparable] struct {
	values map[V]*rowSet
	peak   int // the most values since the map was made, as a map never shrinks
}

// Add gives row the value, and reports whether it lacked it. A value that does not
// equal itself, such as NaN, could never be found and is not added.
func (e *Equality[V]) Add(row uint32, value V) bool {
	rows := e.values[value]
	if rows == nil {
		if !equalsItself(value) {
			return false
		}
		if e.values == nil {
			e.values = make(map[V]*rowSet)
		}
		rows = new(rowSet)
		e.values[value] = rows
		e.peak = max(e.peak, len(e.values))
	}
	return rows.add(row)
}

func equalsItself[V comparable](value V) bool {
	same := value
	return same == value
}

// Remove takes the value from row, and reports whether it had it.
func (e *Equality[V]) Remove(row uint32, value V) bool {
	rows := e.values[value]
	if rows == nil || !rows.remove(row) {
		return false
	}
	if rows.count == 0 {
		delete(e.values, value)
	}
	if len(e.values) < e.peak/4 {
		e.values, e.peak = maps.Collect(maps.All(e.values)), len(e.values)
	}
	return true
}

// Delete takes every value from row, and reports whether it had any. It looks at
// each distinct value, so prefer [Equality.Remove] where the value is known.
func (e *Equality[V]) Delete(row uint32) (deleted bool) {
	for value := range e.values {
		deleted = e.Remove(row, value) || deleted
	}
	return deleted
}

// Contains reports whether row has the value.
func (e *Equality[V]) Contains(row uint32, value V) bool {
	rows := e.values[value]
	return rows != nil && rows.contains(row)
}

// Rows returns the rows that have any of the values.
func (e *Equality[V]) Rows(values ...V) *bitmap.Dense {
	result := new(bitmap.Dense)
	for _, value := range values {
		if rows := e.values[value]; rows != nil {
			rows.addTo(result)
		}
	}
	return result
}

// AppendRows appends the rows that have the value to dst in ascending order. For a rare
// value in a large table it is much quicker than [Equality.Rows].
func (e *Equality[V]) AppendRows(dst []uint32, value V) []uint32 {
	if rows := e.values[value]; rows != nil {
		return rows.sparse.AppendTo(rows.dense.AppendTo(append(dst, rows.few...))) // two of them are empty
	}
	return dst
}

// Count returns how many rows in the filters have the value.
func (e *Equality[V]) Count(value V, filters ...*bitmap.Dense) uint64 {
	if rows := e.values[value]; rows != nil {
		return rows.countIn(filters)
	}
	return 0
}

// Len returns the number of distinct values.
func (e *Equality[V]) Len() int { return len(e.values) }

// Values iterates over the distinct values in no order. The index may be changed
// meanwhile: it visits the values that there were at the start.
func (e *Equality[V]) Values() iter.Seq[V] {
	return func(yield func(V) bool) {
		for _, value := range slices.AppendSeq(make([]V, 0, len(e.values)), maps.Keys(e.values)) {
			if !yield(value) {
				return
			}
		}
	}
}

// Clone returns a copy that shares nothing with the index.
func (e *Equality[V]) Clone() *Equality[V] {
	c := &Equality[V]{values: make(map[V]*rowSet, len(e.values)), peak: len(e.values)}
	for value, rows := range e.values {
		c.values[value] = rows.clone()
	}
	return c
}

// Clear removes every value and gives the memory back.
func (e *Equality[V]) Clear() { *e = Equality[V]{} }
