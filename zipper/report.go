package zipper

import (
	"iter"

	"example.com/ashlar.git/zipper/internal/timeline"
)

// A Report is what one load changed, key by key. It never changes, so it is safe
// for concurrent use, and later loads do not affect it.
type Report[K comparable, V any] struct {
	Changes
	changes pile[Change[K, V]]
}

// All yields each change that Inserted, Updated and Deleted count: those of events
// in the order given, and those of a snapshot in no particular order.
func (r Report[K, V]) All() iter.Seq[Change[K, V]] {
	return func(yield func(Change[K, V]) bool) {
		for batch := range r.changes.batches() {
			for _, change := range batch {
				if !yield(change) {
					return
				}
			}
		}
	}
}

// A ledger counts the outcomes of a load and, if it is itemized, lists them.
type ledger[K comparable, V any] struct {
	itemized bool
	tally    timeline.Tally
	changes  pile[Change[K, V]]
}

func (l *ledger[K, V]) add(key K, at timeline.Time, outcome timeline.Outcome, before, after *V) {
	if l.tally.Add(outcome); l.itemized && outcome.Differs() {
		*l.changes.push() = changeOf(key, at, outcome, before, after)
	}
}

func (l *ledger[K, V]) report() Report[K, V] { return Report[K, V]{Changes(l.tally), l.changes} }

func changeOf[K comparable, V any](key K, at timeline.Time, outcome timeline.Outcome, before, after *V) Change[K, V] {
	change := Change[K, V]{Key: key, Kind: ChangeKind(outcome), At: at.UTC()}
	change.Before, _ = unpack(before)
	change.After, _ = unpack(after)
	return change
}

// unpack turns a state, which is nil where a key is absent, into a value and a flag.
func unpack[V any](state *V) (value V, present bool) {
	if state == nil {
		return value, false
	}
	return *state, true
}
