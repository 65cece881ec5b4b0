package flags

import (
	"errors"
	"fmt"
	"slices"

	"golang.org/x/exp/constraints"
)

// ErrOverflow is wrapped by the error for a value that does not fit its field.
var ErrOverflow = errors.New("value does not fit its field")

// A Spec describes one field of a [Layout], which holds a number from 0 to 2^Bits-1.
type Spec struct {
	Name string
	Bits int
}

// A Layout packs fields into a T, the first in the lowest bits. Make one with [NewLayout].
type Layout[T constraints.Integer] struct{ fields []Field[T] }

// A Field reads and writes one part of a word. Its methods return the new word, which
// suits a compare-and-swap loop. With an error they return the word as it was.
type Field[T constraints.Integer] struct {
	name  string
	max   uint64
	shift uint8
}

// NewLayout returns the layout of the fields, which must have distinct names and fit in a T.
func NewLayout[T constraints.Integer](specs ...Spec) (*Layout[T], error) {
	l, used := new(Layout[T]), 0
	for _, spec := range specs {
		if left := width[T]() - used; spec.Bits < 1 || spec.Bits > left {
			return nil, fmt.Errorf("flags: field %q has %d bits, where it needs at least 1 and %d are left", spec.Name, spec.Bits, left)
		}
		if _, taken := l.Field(spec.Name); taken {
			return nil, fmt.Errorf("flags: two fields are named %q", spec.Name)
		}
		l.fields = append(l.fields, Field[T]{name: spec.Name, max: 1<<spec.Bits - 1, shift: uint8(used)})
		used += spec.Bits
	}
	return l, nil
}

// Field returns the field of that name, or false if there is none.
func (l *Layout[T]) Field(name string) (Field[T], bool) {
	if i := slices.IndexFunc(l.fields, func(f Field[T]) bool { return f.name == name }); i >= 0 {
		return l.fields[i], true
	}
	return Field[T]{}, false
}

// Pack returns the word that holds the values, one for each field in order.
func (l *Layout[T]) Pack(values ...uint64) (word T, err error) {
	if len(values) != len(l.fields) {
		return 0, fmt.Errorf("flags: %d values for %d fields", len(values), len(l.fields))
	}
	for i, f := range l.fields {
		if word, err = f.Set(word, values[i]); err != nil {
			return 0, err
		}
	}
	return word, nil
}

// Unpack returns the value of each field in order.
func (l *Layout[T]) Unpack(word T) []uint64 {
	values := make([]uint64, len(l.fields))
	for i, f := range l.fields {
		values[i] = f.Get(word)
	}
	return values
}

// Max returns the largest value that the field holds.
func (f Field[T]) Max() uint64 { return f.max }

// Get returns the field's value in word.
func (f Field[T]) Get(word T) uint64 { return uint64(word) >> (f.shift % 64) & f.max }

// Set returns word with the field set to value, or [ErrOverflow].
func (f Field[T]) Set(word T, value uint64) (T, error) {
	if value > f.max {
		return word, fmt.Errorf("flags: %w: %q holds 0 to %d, not %d", ErrOverflow, f.name, f.max, value)
	}
	return word ^ T((f.Get(word)^value)<<(f.shift%64)), nil
}

// Add returns word with delta added to the field, or [ErrOverflow] if that would take
// it below 0 or above its largest value.
func (f Field[T]) Add(word T, delta int64) (T, error) {
	old := f.Get(word)
	if sum := old + uint64(delta); sum > f.max || (sum < old) != (delta < 0) {
		return word, fmt.Errorf("flags: %w: %q holds 0 to %d, not %d%+d", ErrOverflow, f.name, f.max, old, delta)
	}
	return word + T(uint64(delta)<<(f.shift%64)), nil
}
