package sqlstore

import (
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/internal/timeline"
)

// Prune is [zipper.Table.Prune]: it deletes the versions that ended at or before
// horizon and the facts behind them, and returns how many versions that was.
func (s *Store[K, V]) Prune(ctx context.Context, horizon time.Time) (dropped int, err error) {
	at, err := timeline.Check(horizon)
	if err != nil {
		return 0, err
	}
	err = s.load(ctx, func(l *load[K, V]) error {
		if err := l.grow(); err != nil {
			return err
		}
		ended, past := sqlf("valid_to <= %s", l.time(at)), sqlf("valid_from <= %s", l.time(at))
		if err := l.eachWindow(at+1, ended, past, func(w *window[K, V]) error { return l.pruneFacts(w, past) }); err != nil {
			return err
		}
		if dropped, err = l.count(sqlf("DELETE FROM %s WHERE %s", l.history, ended)); err != nil {
			return err
		}
		return l.exec(sqlf("DELETE FROM %s WHERE %s", l.snapshots, past), l.setHorizon(max(at, l.horizon)))
	})
	if err != nil {
		return 0, err
	}
	return dropped, nil
}

// pruneFacts replaces the facts before a window with its anchors, where the versions that stay do not imply them.
func (l *load[K, V]) pruneFacts(w *window[K, V], past fragment) error {
	for among := range l.among("", l.keys, w.keysWhere(nil)) {
		if err := l.exec(sqlf("DELETE FROM %s WHERE %s AND %s", l.facts, among, past)); err != nil {
			return err
		}
	}
	var anchors []row
	for _, e := range w.entries {
		anchor := e.anchor
		if !anchor.Deleted {
			anchor.Kind, anchor.Seq = timeline.Snapshot, 0
		}
		if anchor.Seq > 0 || e.lastFact.Valid && len(e.facts) > 0 {
			r, err := l.rowOf(e, factCells(&anchor), stateOf(&anchor))
			if err != nil {
				return err
			}
			anchors = append(anchors, r)
		}
	}
	return l.insert(l.facts, anchors)
}

func (l *load[K, V]) setHorizon(at timeline.Time) fragment {
	return sqlf("UPDATE %s SET horizon = %s", l.meta, l.time(at))
}

// Import is [zipper.Table.Import]: it fills an empty store with existing versions,
// given in any order. It holds a batch of them at a time, and all those of one key.
func (s *Store[K, V]) Import(ctx context.Context, versions iter.Seq2[zipper.Version[K, V], error]) error {
	return s.load(ctx, func(l *load[K, V]) error {
		if err := l.mustBeBlank(); err != nil {
			return err
		}
		staged := &stage[K, V]{l: l, others: periodColumns}
		for v, err := range versions {
			if err != nil {
				return sourceError("versions", staged.rows, err)
			}
			span := timeline.Span[V]{Number: v.Number}
			if span.From, span.To, err = timeline.CheckPeriod(v.From, v.To); err != nil {
				return timeline.ForKey(err, v.Key)
			}
			if err := staged.add(&v.Key, &v.Value, periodCells(span)...); err != nil {
				return err
			}
		}
		if err := staged.finish(); err != nil {
			return err
		}
		return l.write(func() error { return (&importer[K, V]{load: l}).run(staged) })
	})
}

func (l *load[K, V]) mustBeBlank() error {
	empty, err := l.isEmpty(l.history, l.facts, l.snapshots)
	if err == nil && (!empty || l.horizon != timeline.Never) {
		return zipper.ErrNotEmpty
	}
	return err
}

// An importer checks and numbers staged versions key by key. Their values stay rows.
type importer[K comparable, V any] struct {
	*load[K, V]
	spans    []timeline.Span[row] // of the current key
	settled  []row
	needed   timeline.Time // the horizon
	overlaps []error
}

const maxOverlaps = 10

func (im *importer[K, V]) run(staged *stage[K, V]) error {
	if err := im.mustBeBlank(); err != nil { // adding columns may have let another load in
		return err
	}
	queue, err := im.newQueue(im.history.columns)
	if err != nil {
		return err
	}
	all := slices.Concat(im.keys, periodColumns, staged.values())
	if err := im.exec(queue.insert(sqlf("SELECT %s FROM %s s ORDER BY %s", list("s", all), staged.table, list("s", im.keys)))); err != nil {
		return err
	}
	err = im.drain(queue, func(rows []row) error {
		for i, r := range rows {
			if len(im.spans) > 0 && !slices.Equal((*im.spans[0].Value)[:len(im.keys)], r[:len(im.keys)]) {
				im.settle()
			}
			span := im.period(r)
			im.spans = append(im.spans, timeline.Span[row]{From: span.From, To: span.To, Number: span.Number, Value: &rows[i]})
		}
		return im.flush(maxOverlaps)
	})
	if err != nil {
		return err
	}
	im.settle()
	if err := im.flush(1); err != nil || im.dry {
		return err
	}
	return im.exec(im.setHorizon(im.needed))
}

// settle ends the current key.
func (im *importer[K, V]) settle() {
	line, needed, err := timeline.Import(im.spans)
	if err != nil && len(im.overlaps) < maxOverlaps {
		var key K
		err = errors.Join(err, im.join(*im.spans[0].Value, &key, nil))
		im.overlaps = append(im.overlaps, timeline.ForKey(err, key))
	}
	new(timeline.Rules[row]).Versions(&line, timeline.Never, timeline.Forever, func(span timeline.Span[row]) bool {
		copy((*span.Value)[len(im.keys):], periodCells(span))
		im.settled = append(im.settled, *span.Value)
		return true
	})
	im.spans, im.needed = im.spans[:0], max(im.needed, needed)
}

// flush writes the settled versions, or fails once there are enough overlaps to name.
func (im *importer[K, V]) flush(enough int) error {
	settled := im.settled
	im.settled = im.settled[:0]
	switch {
	case len(im.overlaps) >= enough:
		return errors.Join(im.overlaps...)
	case len(im.overlaps) > 0 || im.dry:
		return nil
	default:
		return im.insert(im.history, settled)
	}
}
