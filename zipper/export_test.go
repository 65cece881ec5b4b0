package zipper

import (
	"fmt"
	"slices"

	"example.com/ashlar.git/zipper/internal/timeline"
)

// Validate checks the invariants that no query shows.
func (t *Table[K, V]) Validate() error {
	keys, open := 0, 0
	for i := range t.keys.entries {
		e := &t.keys.entries[i]
		if e.line.Empty() {
			continue
		}
		if keys++; e.line.Open() {
			open++
		}
		if position := t.keys.find(e.key); position != uint32(i) {
			return fmt.Errorf("key %v lies at %d and is found at %d", e.key, i, position)
		}
		var previous *V
		for _, f := range slices.Collect(e.line.Facts()) {
			state := &f.Value
			if f.Deleted {
				state = nil
			}
			switch {
			case (f.Kind == timeline.Settled) != (f.At <= t.rules.Horizon()):
				return fmt.Errorf("key %v: %+v is on the wrong side of the horizon", e.key, f)
			case f.Deleted && !t.rules.Same(&f.Value, new(V)):
				return fmt.Errorf("key %v: %+v keeps a value", e.key, f)
			case f.Kind == timeline.Snapshot && (t.rules.Same(previous, state) || t.rules.SnapshotAfter(f.At-1) != f.At):
				return fmt.Errorf("key %v: %+v is implied, or of no snapshot", e.key, f)
			}
			previous = state
		}
	}
	if keys != t.keys.index.Len() || open != t.open || 2*keys < len(t.keys.entries) {
		return fmt.Errorf("%d keys, %d open, but %d indexed, %d open, %d entries",
			keys, open, t.keys.index.Len(), t.open, len(t.keys.entries))
	}
	return nil
}
