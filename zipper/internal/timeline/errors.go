package timeline

import (
	"errors"
	"fmt"
	"reflect"
)

// The sentinels that package zipper exports and documents.
var (
	ErrDuplicateKey = errors.New("zipper: duplicate key")
	ErrConflict     = errors.New("zipper: conflicting facts")
	ErrMassDelete   = errors.New("zipper: mass delete")
	ErrPruned       = errors.New("zipper: history is pruned")
	ErrNoSnapshot   = errors.New("zipper: no such snapshot")
	ErrNotEmpty     = errors.New("zipper: table is not empty")
)

// ErrUnequalKey refuses a key that could never be found again.
var ErrUnequalKey = errors.New("zipper: a key must equal itself, which NaN does not")

// ForKey adds the key to an error about one line.
func ForKey[K comparable](err error, key K) error {
	if reflect.TypeFor[K]().Kind() == reflect.String {
		return fmt.Errorf("%w (key %q)", err, any(key))
	}
	return fmt.Errorf("%w (key %+v)", err, key)
}

// Duplicate returns the error for a key that comes again in this row of a snapshot, counted from 1.
func Duplicate[K comparable](key K, row int) error {
	return ForKey(fmt.Errorf("%w: it comes again in row %d of the snapshot", ErrDuplicateKey, row), key)
}
