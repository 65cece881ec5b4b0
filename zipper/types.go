package zipper

import (
	"iter"
	"time"

	"example.com/ashlar.git/zipper/internal/timeline"
)

// Forever is the end of a version that is still open: the start of 9999-12-31 in UTC.
var Forever = forever

// forever is the copy that no program can assign to.
var forever = timeline.Forever.UTC()

// The causes of a refused load, for [errors.Is]. A refused load changes nothing.
var (
	// ErrDuplicateKey means that a snapshot holds one key twice.
	ErrDuplicateKey = timeline.ErrDuplicateKey
	// ErrConflict means that two events differ for one key, instant and Seq, or that imported versions overlap.
	ErrConflict = timeline.ErrConflict
	// ErrMassDelete means that a snapshot is empty, or closes more keys than [MergeOptions] allows.
	ErrMassDelete = timeline.ErrMassDelete
	// ErrPruned means that a fact is at or before the horizon that pruning or importing set.
	ErrPruned = timeline.ErrPruned
	// ErrNoSnapshot means that there is no snapshot to withdraw at the given time.
	ErrNoSnapshot = timeline.ErrNoSnapshot
	// ErrNotEmpty means that versions were imported into a table that already has a history.
	ErrNotEmpty = timeline.ErrNotEmpty
)

// A Version is the value of a key during one period.
type Version[K comparable, V any] struct {
	Key      K
	Value    V
	From, To time.Time // From included, To not
	Number   int       // from 1 for each key; late facts renumber, so (Key, From) is the identity
}

// A Row is one key of a snapshot.
type Row[K comparable, V any] struct {
	Key   K
	Value V
}

// An Event says that a key took a value, or was deleted, at an instant.
type Event[K comparable, V any] struct {
	Key     K
	Value   V // ignored if Deleted
	At      time.Time
	Seq     uint64 // among events for one key and instant, the highest wins
	Deleted bool
}

// Config says how a table treats its values. Zero fields mean the default.
type Config[V any] struct {
	// Equal reports whether neighbouring values are one version, which then shows
	// the later of them. Leave an attribute out to overwrite it without history.
	//
	// The default is deep equality. It treats NaN as itself, compares a time.Time
	// by instant, a number of math/big by value and a pointer by what it points to,
	// and tells nil from empty.
	Equal func(a, b V) bool

	// Clone copies a value that is about to be stored. The default copies the
	// slices, maps and pointers that exported fields reach, and the numbers of math/big.
	Clone func(V) V
}

// MergeOptions adjust one merge. Zero fields mean the default.
type MergeOptions struct {
	// MaxDeleted is the share of the keys present at its time that a snapshot may
	// close; ten keys are always allowed. The default is 0.1, and 1 allows anything,
	// even an empty snapshot.
	MaxDeleted float64

	// DryRun makes every check and returns the counts, but changes nothing.
	DryRun bool
}

// Changes counts what a load did, by comparing each key's state at the fact's
// time before and after it. A key that is absent both times counts nowhere.
type Changes struct{ Inserted, Updated, Deleted, Unchanged int }

// A Change is the difference between two states of a key.
type Change[K comparable, V any] struct {
	Key           K
	Kind          ChangeKind
	Before, After V         // zero where the key is absent
	At            time.Time // the time of the fact, or the second time of a diff
}

// ChangeKind says how two states of a key differ.
type ChangeKind uint8

// The kinds of [Change].
const (
	Inserted ChangeKind = iota + 1
	Updated
	Deleted
)

// String returns "inserted", "updated" or "deleted".
func (k ChangeKind) String() string {
	switch k {
	case Inserted:
		return "inserted"
	case Updated:
		return "updated"
	case Deleted:
		return "deleted"
	default:
		return "unchanged"
	}
}

// Rows returns a snapshot that is held in a slice.
func Rows[K comparable, V any](rows []Row[K, V]) iter.Seq2[Row[K, V], error] {
	return func(yield func(Row[K, V], error) bool) {
		for i := range rows {
			if !yield(rows[i], nil) {
				return
			}
		}
	}
}
