package timeline

import "fmt"

// An Outcome is how a key goes from one state to another.
type Outcome uint8

// Inserted, Updated and Deleted have the values of zipper's ChangeKind.
const (
	Absent Outcome = iota // before and after
	Inserted
	Updated
	Deleted
	Unchanged
)

// Differs reports whether the two states are different versions.
func (o Outcome) Differs() bool { return o != Absent && o != Unchanged }

// A Tally counts outcomes. It converts to zipper's Changes.
type Tally struct{ Inserted, Updated, Deleted, Unchanged int }

// Add counts one outcome.
func (t *Tally) Add(o Outcome) {
	switch o {
	case Inserted:
		t.Inserted++
	case Updated:
		t.Updated++
	case Deleted:
		t.Deleted++
	case Unchanged:
		t.Unchanged++
	}
}

// A Guard refuses snapshots that look cut off.
type Guard struct{ maxDeleted float64 }

const (
	defaultMaxDeleted = 0.1
	alwaysDeletable   = 10
)

// NewGuard returns the guard for MergeOptions.MaxDeleted.
func NewGuard(maxDeleted float64) (Guard, error) {
	if !(maxDeleted >= 0 && maxDeleted <= 1) {
		return Guard{}, fmt.Errorf("zipper: MaxDeleted is %v, want a share from 0 to 1", maxDeleted)
	}
	if maxDeleted == 0 {
		maxDeleted = defaultMaxDeleted
	}
	return Guard{maxDeleted}, nil
}

// Check returns [ErrMassDelete] if a snapshot of this many rows and these outcomes is refused.
func (g Guard) Check(at Time, rows int, t Tally) error {
	if rows == 0 && g.maxDeleted < 1 {
		return fmt.Errorf("%w: the snapshot at %v is empty; if that is right, set MaxDeleted to 1", ErrMassDelete, at)
	}
	// Dividing rounds as the literal does, so that 29 of 100 is not more than 0.29.
	if before := t.Updated + t.Deleted + t.Unchanged; t.Deleted > alwaysDeletable && float64(t.Deleted)/float64(before) > g.maxDeleted {
		return fmt.Errorf("%w: the snapshot at %v would close %d of %d keys, more than a share of %v; if that is right, raise MaxDeleted",
			ErrMassDelete, at, t.Deleted, before, g.maxDeleted)
	}
	return nil
}
