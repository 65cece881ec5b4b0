package zipper

import (
	"cmp"
	"errors"
	"iter"
	"slices"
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
	spans, err := staged.readSpans(versions)
	if err != nil {
		return err
	}
	if err := staged.settle(spans); err != nil {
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

// A placedSpan is an imported version and the position of its key.
type placedSpan[V any] struct {
	position uint32
	timeline.Span[V]
}

func (t *Table[K, V]) readSpans(versions iter.Seq2[Version[K, V], error]) ([]placedSpan[V], error) {
	var (
		spans  pile[placedSpan[V]]
		values pile[V]
	)
	for v, err := range versions {
		if err != nil {
			return nil, sourceError("versions", spans.len, err)
		}
		span := spans.push()
		if span.From, span.To, err = timeline.CheckPeriod(v.From, v.To); err == nil {
			span.position, err = t.place(v.Key)
		}
		if err != nil {
			return nil, timeline.ForKey(err, v.Key)
		}
		span.Number, span.Value = v.Number, values.push()
		*span.Value = v.Value
		t.rules.Own(span.Value)
	}
	return slices.Concat(spans.blocks()...), nil
}

// settle gives each key the line of its spans.
func (t *Table[K, V]) settle(spans []placedSpan[V]) error {
	const maxErrors = 10
	slices.SortFunc(spans, func(a, b placedSpan[V]) int { return cmp.Compare(a.position, b.position) })
	var (
		group   []timeline.Span[V]
		horizon timeline.Time
		errs    []error
	)
	for i := 0; i < len(spans) && len(errs) < maxErrors; i++ {
		position := spans[i].position
		if group = append(group, spans[i].Span); i+1 < len(spans) && spans[i+1].position == position {
			continue
		}
		if settled, needed, err := timeline.Import(group); err != nil {
			errs = append(errs, timeline.ForKey(err, t.keys.entries[position].key))
		} else {
			t.edit(position, func(line *timeline.Line[V]) { *line = settled })
			horizon = max(horizon, needed)
		}
		group = group[:0]
	}
	t.rules.Advance(horizon)
	return errors.Join(errs...)
}
