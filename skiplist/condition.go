package skiplist

import (
	"fmt"
	"math/bits"
)

// A Condition limits a write, as the flags of ZADD do. The zero value allows every
// write. IfPresent may be combined with IfGreater or IfLess by |.
type Condition uint8

// The conditions.
const (
	IfAbsent  Condition = 1 << iota // NX: never update
	IfPresent                       // XX: never add
	IfGreater                       // GT: add, or update to a greater score
	IfLess                          // LT: add, or update to a lesser score
)

func (c Condition) validate() error {
	if c >= IfLess<<1 || bits.OnesCount8(uint8(c)) > 1 && c != IfPresent|IfGreater && c != IfPresent|IfLess {
		return fmt.Errorf("skiplist: bad Condition %#b: only IfPresent combines, with IfGreater or IfLess", uint8(c))
	}
	return nil
}

// An Outcome says what a conditional write did.
type Outcome uint8

// The outcomes.
const (
	Skipped   Outcome = iota // the condition did not hold, or there was an error
	Unchanged                // the member already had that score
	Updated                  // the member has a new score
	Added                    // the member is new
)

// Changed reports whether the set changed, which is what ZADD CH counts.
func (o Outcome) Changed() bool { return o == Updated || o == Added }

// String returns the outcome's name in lower case.
func (o Outcome) String() string {
	if o > Added {
		return fmt.Sprintf("Outcome(%d)", uint8(o))
	}
	return [...]string{"skipped", "unchanged", "updated", "added"}[o]
}

// outcomeOf returns what writing score over the item old, nil if absent, does under c.
func outcomeOf[M any, S Score](c Condition, old *item[M, S], score S) Outcome {
	switch {
	case old == nil && c&IfPresent == 0:
		return Added
	case old == nil, c&IfAbsent != 0, c&IfGreater != 0 && score <= old.value, c&IfLess != 0 && score >= old.value:
		return Skipped
	case score == old.value:
		return Unchanged
	}
	return Updated
}
