package skiplist

import (
	"errors"

	"example.com/ashlar.git/internal/envelope"
)

// Errors wrap these, and a call that fails changes nothing.
var (
	// ErrNaN is for a score, sum, weight or member that is not a number.
	ErrNaN = errors.New("skiplist: not a number")

	// ErrOverflow is for a sum or product that does not fit an integer score.
	ErrOverflow = errors.New("skiplist: integer overflow")

	// ErrFull is for a set that would pass [MaxLen].
	ErrFull = errors.New("skiplist: the set is full")

	// ErrUnsupportedMember is for a member type that cannot be ordered or stored.
	ErrUnsupportedMember = errors.New("unsupported member type")

	// ErrCorrupt is for stored bytes or a cursor that are damaged, or belong to
	// another type of set.
	ErrCorrupt = envelope.ErrCorrupt
)
