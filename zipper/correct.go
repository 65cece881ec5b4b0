package zipper

import (
	"time"

	"example.com/ashlar.git/zipper/internal/timeline"
)

// SetPortion gives key this value during [from, to), as SQL's UPDATE FOR PORTION OF
// does, and also where the key was absent; to may be [Forever].
//
// It writes an event at from and at the time of every snapshot and every event of
// the key inside the period, and one at a finite end that restores the state there.
// These outrank other events of their instants. Facts that arrive later for other
// instants hold as usual.
func (t *Table[K, V]) SetPortion(key K, value V, from, to time.Time) error {
	t.beginWrite()
	defer t.endWrite()
	t.incoming = value
	t.rules.Own(&t.incoming)
	return t.correct(key, &t.incoming, from, to)
}

// DeletePortion makes key absent during [from, to), in the way of [Table.SetPortion].
func (t *Table[K, V]) DeletePortion(key K, from, to time.Time) error {
	t.beginWrite()
	defer t.endWrite()
	return t.correct(key, nil, from, to)
}

func (t *Table[K, V]) correct(key K, state *V, from, to time.Time) error {
	start, end, err := t.rules.AdmitPeriod(from, to)
	if err != nil {
		return timeline.ForKey(err, key)
	}
	position, err := t.place(key)
	if err != nil {
		return timeline.ForKey(err, key)
	}
	t.edit(position, func(line *timeline.Line[V]) { t.rules.Portion(line, start, end, state) })
	return nil
}

// Withdraw removes the snapshot at this time, as if it had never been merged. It
// returns [ErrNoSnapshot] if there is none, or [ErrPruned]. It visits every key.
func (t *Table[K, V]) Withdraw(at time.Time) error {
	t.beginWrite()
	defer t.endWrite()
	withdrawn, err := t.rules.RemoveSnapshot(at)
	if err == nil {
		t.editAll(func(line *timeline.Line[V]) { t.rules.Withdraw(line, withdrawn) })
	}
	return err
}

// Erase removes every fact about key, on both sides of the horizon, as if no load
// had ever named it. It reports whether there were any.
func (t *Table[K, V]) Erase(key K) bool {
	position := t.keys.find(key)
	if position == missing {
		return false
	}
	t.beginWrite()
	defer t.endWrite()
	t.edit(position, func(line *timeline.Line[V]) { *line = timeline.Line[V]{} })
	return true
}
