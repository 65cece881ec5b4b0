package zipper

import (
	"errors"
	"iter"
	"time"

	"example.com/ashlar.git/zipper/internal/timeline"
)

// Prune drops the versions that ended at or before horizon, and the facts behind
// them, and returns how many versions it dropped. The others keep their periods and
// numbers. A key with no version left keeps its last number, until it is erased.
//
// From then on, facts at or before the horizon are [ErrPruned]. The horizon never
// moves back. Prune visits every key.
func (t *Table[K, V]) Prune(horizon time.Time) (dropped int, err error) {
	at, err := timeline.Check(horizon)
	if err != nil {
		return 0, err
	}
	t.beginWrite()
	defer t.endWrite()
	t.editAll(func(line *timeline.Line[V]) { dropped += t.rules.Prune(line, at) })
	t.rules.Advance(at)
	return dropped, nil
}

// Import fills an empty table with existing versions, given in any order. They keep
// their periods and numbers; a Number of 0 means the next one. The facts behind them
// are unknown, so the horizon becomes the latest time at which one starts or ends.
//
// Versions that overlap are [ErrConflict]; the error names them, for up to ten keys.
// A table that has a history is [ErrNotEmpty]. On any error, nothing changes.
func (t *Table[K, V]) Import(versions iter.Seq2[Version[K, V], error]) error {
	t.setUp(Config[V]{})
	if !t.blank() {
		return ErrNotEmpty
	}
	staged := Table[K, V]{keys: directory[K, V]{hasher: t.keys.hasher}, rules: t.rules}
	lists, err := staged.readLists(versions)
	if err != nil {
		return err
	}
	if err := staged.settle(lists); err != nil {
		return err
	}
	if !t.blank() {
		return errChangedBySource
	}
	t.beginWrite()
	t.keys, t.rules, t.open = staged.keys, staged.rules, staged.open
	return nil
}

func (t *Table[K, V]) blank() bool {
	return t.keys.index.Len() == 0 && t.rules.Horizon() == timeline.Never && t.rules.SnapshotAfter(timeline.Never) == timeline.Forever
}

// A link is an imported version, in a list of those of its key.
type link[V any] struct {
	span     timeline.Span[V]
	value    V
	previous *link[V]
}

// readLists gives each key an empty line, and returns the keys' lists by position.
func (t *Table[K, V]) readLists(versions iter.Seq2[Version[K, V], error]) (lists []*link[V], err error) {
	var links pile[link[V]]
	for v, err := range versions {
		if err != nil {
			return nil, sourceError("versions", links.len, err)
		}
		from, to, err := timeline.CheckPeriod(v.From, v.To)
		if err != nil {
			return nil, timeline.ForKey(err, v.Key)
		}
		position, err := t.place(v.Key)
		if err != nil {
			return nil, timeline.ForKey(err, v.Key)
		}
		if int(position) == len(lists) {
			lists = append(lists, nil)
		}
		l := links.push()
		*l = link[V]{timeline.Span[V]{From: from, To: to, Number: v.Number, Value: &l.value}, v.Value, lists[position]}
		t.rules.Own(&l.value)
		lists[position] = l
	}
	return lists, nil
}

// settle gives each key the line of its list.
func (t *Table[K, V]) settle(lists []*link[V]) error {
	const maxErrors = 10
	var (
		spans   []timeline.Span[V]
		horizon timeline.Time
		errs    []error
	)
	for position, l := range lists {
		for spans = spans[:0]; l != nil; l = l.previous {
			spans = append(spans, l.span)
		}
		settled, needed, err := timeline.Import(spans)
		if err == nil {
			t.edit(uint32(position), func(line *timeline.Line[V]) { *line = settled })
			horizon = max(horizon, needed)
		} else if errs = append(errs, timeline.ForKey(err, t.keys.entries[position].key)); len(errs) == maxErrors {
			break
		}
	}
	t.rules.Advance(horizon)
	return errors.Join(errs...)
}
