package sqlstore

import (
	"context"
	"time"

	"example.com/ashlar.git/zipper/internal/timeline"
)

// SetPortion is [zipper.Table.SetPortion]: key has this value during [from, to).
func (s *Store[K, V]) SetPortion(ctx context.Context, key K, value V, from, to time.Time) error {
	return s.correct(ctx, key, &value, from, to)
}

// DeletePortion is [zipper.Table.DeletePortion]: key is absent during [from, to).
func (s *Store[K, V]) DeletePortion(ctx context.Context, key K, from, to time.Time) error {
	return s.correct(ctx, key, nil, from, to)
}

func (s *Store[K, V]) correct(ctx context.Context, key K, state *V, from, to time.Time) error {
	return s.load(ctx, func(l *load[K, V]) error {
		var w window[K, V]
		e, state, err := l.admit(&w, &key, state, from)
		if err != nil {
			return err
		}
		return l.write(func() error {
			start, end, err := l.rules.AdmitPeriod(from, to)
			if err != nil {
				return timeline.ForKey(err, key)
			}
			if err := l.read(&w); err != nil {
				return err
			}
			l.rules.Portion(&e.line, start, end, state)
			return l.save(&w)
		})
	})
}

// Withdraw is [zipper.Table.Withdraw]: it removes the snapshot at this time, as if it had never been merged.
func (s *Store[K, V]) Withdraw(ctx context.Context, at time.Time) error {
	return s.load(ctx, func(l *load[K, V]) error {
		if err := l.learnSnapshots(timeline.Clamp(at)); err != nil {
			return err
		}
		withdrawn, err := l.rules.RemoveSnapshot(at)
		if err != nil {
			return err
		}
		when := l.time(withdrawn)
		if err := l.exec(sqlf("DELETE FROM %s WHERE valid_from = %s", l.snapshots, when)); err != nil {
			return err
		}
		return l.eachWindow(withdrawn, sqlf("valid_from = %s OR valid_to = %s", when, when), sqlf("valid_from = %s", when),
			func(w *window[K, V]) error {
				for _, e := range w.entries {
					l.rules.Withdraw(&e.line, withdrawn)
				}
				return l.save(w)
			})
	})
}

// eachWindow visits, a batch at a time, the keys that have a version or a fact that meets its condition.
func (l *load[K, V]) eachWindow(from timeline.Time, versions, facts fragment, visit func(*window[K, V]) error) error {
	queue, err := l.newQueue(l.keys)
	if err != nil {
		return err
	}
	key := list("", l.keys)
	keys := sqlf("SELECT %s FROM %s WHERE %s UNION SELECT %s FROM %s WHERE %s", key, l.history, versions, key, l.facts, facts)
	if err := l.exec(queue.insert(keys)); err != nil {
		return err
	}
	return l.drain(queue, func(keys []row) error {
		w, err := l.windowOf(from, keys)
		if err != nil {
			return err
		}
		return visit(w)
	})
}

// Erase is [zipper.Table.Erase]: it deletes every row about key, in all the
// tables, and reports whether there were any.
func (s *Store[K, V]) Erase(ctx context.Context, key K) (erased bool, err error) {
	err = s.load(ctx, func(l *load[K, V]) error {
		cells, err := l.lookFor(&key)
		if cells == nil || !l.exists() {
			return err
		}
		for _, t := range []table{l.history, l.facts} {
			n, err := l.count(sqlf("DELETE FROM %s WHERE %s", t, l.equals("", l.keys, cells)))
			if erased = erased || n > 0; err != nil {
				return err
			}
		}
		return nil
	})
	return erased && err == nil, err
}

// Clear removes every key, every snapshot and the horizon. The tables and their columns stay.
func (s *Store[K, V]) Clear(ctx context.Context) error {
	return s.load(ctx, func(l *load[K, V]) error {
		if !l.exists() {
			return nil
		}
		return l.exec(sqlf("DELETE FROM %s", l.history), sqlf("DELETE FROM %s", l.facts), sqlf("DELETE FROM %s", l.snapshots),
			l.setHorizon(timeline.Never))
	})
}
