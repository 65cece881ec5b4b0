package sqlstore

import (
	"cmp"
	"slices"

	"example.com/ashlar.git/zipper/internal/columns"
	"example.com/ashlar.git/zipper/internal/timeline"
)

// An edit is the rows to delete from a table, and then to insert.
type edit struct{ deletes, inserts []row }

// save writes the rows in which the lines of w now differ from the database.
func (l *load[K, V]) save(w *window[K, V]) error {
	if l.dry {
		return nil
	}
	var (
		history, facts edit
		spans          []timeline.Span[V]
		all            []timeline.Fact[V]
	)
	for _, e := range w.entries {
		spans, all = spans[:0], slices.AppendSeq(all[:0], e.line.Facts())
		l.rules.Versions(&e.line, timeline.Never, timeline.Forever, func(span timeline.Span[V]) bool {
			spans = append(spans, span)
			return true
		})
		if err := cmp.Or(l.editVersions(&history, e, spans), l.editFacts(&facts, e, e.unimplied(all, spans))); err != nil {
			return err
		}
	}
	if err := l.applyEdit(l.history, history); err != nil {
		return err
	}
	return l.applyEdit(l.facts, facts)
}

func (l *load[K, V]) applyEdit(t table, e edit) error {
	if err := l.delete(t, e.deletes); err != nil {
		return err
	}
	return l.insert(t, e.inserts)
}

// unimplied keeps the facts that belong in the facts table and are not there before the window.
func (s *stored[V]) unimplied(facts []timeline.Fact[V], spans []timeline.Span[V]) []timeline.Fact[V] {
	kept := facts[:0]
	for i, f := range facts {
		next := timeline.Forever
		if i+1 < len(facts) {
			next = facts[i+1].At
		}
		for len(spans) > 0 && spans[0].From < f.At {
			spans = spans[1:]
		}
		if f.Kind == timeline.Settled {
			if f.Deleted || s.lastFact.Valid {
				continue
			}
			f.Kind, f.Seq = timeline.Snapshot, 0
		}
		whole := len(spans) > 0 && spans[0].From == f.At && spans[0].To == next
		if implied := f.Kind == timeline.Snapshot && (whole || f.Deleted && next > f.At); !implied {
			kept = append(kept, f)
		}
	}
	return kept
}

func (l *load[K, V]) editVersions(history *edit, e *entry[K, V], spans []timeline.Span[V]) (err error) {
	align(e.versions, spans, func(old *storedVersion[V], now *timeline.Span[V]) int { return cmp.Compare(old.From, now.From) },
		func(old *storedVersion[V], now *timeline.Span[V]) {
			sameValue := old != nil && now != nil && l.rules.Same(old.Value, now.Value)
			if sameValue && old.To == now.To && old.Number == now.Number {
				return
			}
			if old != nil {
				history.deletes = append(history.deletes, old.row)
			}
			if sameValue { // a column that came after the version stays NULL
				history.inserts = append(history.inserts, slices.Concat(e.cells, periodCells(*now), old.row[len(old.row)-len(l.values):]))
			} else if now != nil {
				r, failed := l.rowOf(e, periodCells(*now), now.Value)
				history.inserts, err = append(history.inserts, r), cmp.Or(err, failed)
			}
		})
	return err
}

func (l *load[K, V]) editFacts(facts *edit, e *entry[K, V], wanted []timeline.Fact[V]) (err error) {
	align(e.facts, wanted, func(old, now *timeline.Fact[V]) int {
		return cmp.Or(cmp.Compare(old.At, now.At), cmp.Compare(old.Kind, now.Kind), cmp.Compare(old.Seq, now.Seq))
	}, func(old, now *timeline.Fact[V]) {
		if old != nil && now != nil && l.rules.Same(stateOf(old), stateOf(now)) {
			return
		}
		if old != nil {
			facts.deletes = append(facts.deletes, slices.Concat(e.cells, factCells(old)))
		}
		if now != nil {
			r, failed := l.rowOf(e, factCells(now), stateOf(now))
			facts.inserts, err = append(facts.inserts, r), cmp.Or(err, failed)
		}
	})
	return err
}

// align walks two sorted lists, and visits each element with its match in the other, or with nil.
func align[A, B any](as []A, bs []B, compare func(*A, *B) int, visit func(*A, *B)) {
	for len(as) > 0 || len(bs) > 0 {
		switch {
		case len(bs) == 0 || len(as) > 0 && compare(&as[0], &bs[0]) < 0:
			visit(&as[0], nil)
			as = as[1:]
		case len(as) == 0 || compare(&as[0], &bs[0]) > 0:
			visit(nil, &bs[0])
			bs = bs[1:]
		default:
			visit(&as[0], &bs[0])
			as, bs = as[1:], bs[1:]
		}
	}
}

// rowOf returns the row of e's key, the table's own columns, and a state, which is all NULL if absent.
func (l *load[K, V]) rowOf(e *entry[K, V], own row, state *V) (row, error) {
	r := make(row, len(e.cells)+len(own)+len(l.values))
	copy(r[copy(r, e.cells):], own)
	if state == nil {
		return r, nil
	}
	return r, l.splitValue(&e.key, state, r[len(e.cells)+len(own):])
}

func factCells[V any](f *timeline.Fact[V]) row {
	return row{timeCell(f.At), columns.IntCell(int64(f.Kind)), columns.UintCell(f.Seq), columns.BoolCell(f.Deleted)}
}

func stateOf[V any](f *timeline.Fact[V]) *V {
	if f.Deleted {
		return nil
	}
	return &f.Value
}
