package sqlstore

import (
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/internal/columns"
	"example.com/ashlar.git/zipper/internal/timeline"
)

// A search selects versions of the history h, which come in order of key and time.
type search struct {
	where  fragment
	limit  string
	values bool // leave out the periods
}

// existing returns the store's shape, or nil if there are no tables yet.
func (s *Store[K, V]) existing(in *session) (sh *shape[K, V], err error) {
	if sh = s.shape.Load(); !sh.exists() {
		sh, err = s.refresh(in)
	}
	if err != nil || !sh.exists() {
		return nil, err
	}
	return sh, nil
}

var errWidened = errors.New("sqlstore: the table has new columns")

// find visits the versions that q selects, each with its row. The version is reused.
func (s *Store[K, V]) find(in *session, q search, visit func(*zipper.Version[K, V], row) error) error {
	sh, err := s.existing(in)
	for sh != nil {
		if err = sh.find(in, q, visit); !errors.Is(err, errWidened) {
			break
		}
		sh, err = s.refresh(in)
	}
	return err
}

func (sh *shape[K, V]) find(in *session, q search, visit func(*zipper.Version[K, V], row) error) error {
	cols := sh.history.columns
	if q.values {
		cols = slices.Concat(sh.keys, sh.values)
	}
	results, width := in.results("h", cols), len(cols)
	// A Record must have the columns that other programs have added. Asking in the same statement leaves no gap.
	if columns.Open[V]() {
		results, cols = results+", (SELECT m.width FROM "+sh.meta.quoted+" m)", append(slices.Clip(cols), version)
	}
	query := sqlf("SELECT %s FROM %s h WHERE %s ORDER BY %s, h.valid_to%s", results, sh.history, q.where, list("h", sh.keys), q.limit)
	var v zipper.Version[K, V]
	return in.each(query, cols, func(r row) error {
		if len(r) > width && int(r[width].Int()) > max(len(sh.stored), sh.width) {
			return errWidened
		}
		if r = r[:width]; !q.values {
			span := sh.period(r)
			v.From, v.To, v.Number = span.From.UTC(), span.To.UTC(), span.Number
		}
		if err := sh.join(r, &v.Key, &v.Value); err != nil {
			return err
		}
		return visit(&v, r)
	})
}

// stream turns a function that emits items into an iterator.
func stream[T any](produce func(emit func(T) error) error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		err := produce(func(item T) error {
			if !yield(item, nil) {
				return errEnough
			}
			return nil
		})
		if err != nil && !errors.Is(err, errEnough) {
			yield(*new(T), err)
		}
	}
}

// instant is the time at which to look for versions: at Forever, the open ones still hold.
func instant(at time.Time) timeline.Time { return min(timeline.Clamp(at), timeline.Forever-1) }

// AsOf yields the rows that the table held at this time, in order of key. It can be
// the source of a Merge into another store.
//
// Like every iterator here, it is one query, which no load made meanwhile affects.
// It holds a connection until the loop ends, and an error is the last thing it yields.
func (s *Store[K, V]) AsOf(ctx context.Context, at time.Time) iter.Seq2[zipper.Row[K, V], error] {
	return stream(func(emit func(zipper.Row[K, V]) error) error {
		holding := search{where: s.dialect.covers(instant(at)), values: true}
		return s.find(s.reader(ctx), holding, func(v *zipper.Version[K, V], _ row) error {
			return emit(zipper.Row[K, V]{Key: v.Key, Value: v.Value})
		})
	})
}

// Current yields the rows whose last version has no end, as [Store.AsOf] does.
func (s *Store[K, V]) Current(ctx context.Context) iter.Seq2[zipper.Row[K, V], error] {
	return s.AsOf(ctx, timeline.Forever.UTC())
}

func (s *Store[K, V]) emitVersions(ctx context.Context, where fragment, emit func(zipper.Version[K, V]) error) error {
	return s.find(s.reader(ctx), search{where: where}, func(v *zipper.Version[K, V], _ row) error { return emit(*v) })
}

// History yields the versions of key, oldest first, as [Store.AsOf] does.
func (s *Store[K, V]) History(ctx context.Context, key K) iter.Seq2[zipper.Version[K, V], error] {
	return stream(func(emit func(zipper.Version[K, V]) error) error {
		sh := s.shape.Load()
		cells, err := sh.lookFor(&key)
		if cells == nil {
			return err
		}
		return s.emitVersions(ctx, s.dialect.equals("h", sh.keys, cells), emit)
	})
}

// All yields every version, in order of key and time, as [Store.AsOf] does.
func (s *Store[K, V]) All(ctx context.Context) iter.Seq2[zipper.Version[K, V], error] {
	return stream(func(emit func(zipper.Version[K, V]) error) error { return s.emitVersions(ctx, sqlf("1 = 1"), emit) })
}

// Overlapping is [Store.All] for the versions that hold at some time in [from, to).
// They come whole, not cut to the period.
func (s *Store[K, V]) Overlapping(ctx context.Context, from, to time.Time) iter.Seq2[zipper.Version[K, V], error] {
	return stream(func(emit func(zipper.Version[K, V]) error) error {
		start, end := timeline.Clamp(from), timeline.Clamp(to)
		if start >= end {
			return nil
		}
		return s.emitVersions(ctx, sqlf("h.valid_to > %s AND h.valid_from < %s", s.dialect.time(start), s.dialect.time(end)), emit)
	})
}

// Diff yields each key whose state at to is not, by Equal, what it was at from, as [Store.AsOf] does.
func (s *Store[K, V]) Diff(ctx context.Context, from, to time.Time) iter.Seq2[zipper.Change[K, V], error] {
	return stream(func(emit func(zipper.Change[K, V]) error) error {
		var (
			rules         = timeline.NewRules(s.cfg.Equal, nil)
			start         = instant(from).UTC()
			key           K
			id            string
			before, after *V
		)
		finishKey := func() error {
			outcome := rules.Compare(before, after)
			change := changeOf(key, timeline.Clamp(to), outcome, before, after)
			if before, after = nil, nil; outcome.Differs() {
				return emit(change)
			}
			return nil
		}
		onlyOne := sqlf("(%s) <> (%s)", s.dialect.covers(instant(from)), s.dialect.covers(instant(to)))
		err := s.find(s.reader(ctx), search{where: onlyOne}, func(v *zipper.Version[K, V], r row) error {
			if next := s.shape.Load().keyID(r); next != id {
				if err := finishKey(); err != nil {
					return err
				}
				key, id = v.Key, next
			}
			if !v.From.After(start) && v.To.After(start) {
				before = new(v.Value)
			} else {
				after = new(v.Value)
			}
			return nil
		})
		if err != nil {
			return err
		}
		return finishKey()
	})
}

// Len returns the number of current keys: those whose last version has no end.
func (s *Store[K, V]) Len(ctx context.Context) (int, error) {
	in := s.reader(ctx)
	sh, err := s.existing(in)
	if sh == nil {
		return 0, err
	}
	return in.integer(sqlf("SELECT COUNT(*) FROM %s h WHERE %s", sh.history, isOpen))
}

// A Snapshot is the time of a merge, and the note that [Store.WithNote] gave it.
type Snapshot struct {
	At   time.Time
	Note string
}

// Snapshots returns the snapshots after the horizon, oldest first.
func (s *Store[K, V]) Snapshots(ctx context.Context) (snapshots []Snapshot, err error) {
	in := s.reader(ctx)
	sh, err := s.existing(in)
	if sh == nil {
		return nil, err
	}
	cols := sh.snapshots.columns
	err = in.each(sqlf("SELECT %s FROM %s s ORDER BY s.valid_from", in.results("s", cols), sh.snapshots), cols, func(r row) error {
		snapshots = append(snapshots, Snapshot{r[0].Time(), r[1].Text})
		return nil
	})
	return snapshots, err
}

// Horizon returns the time up to which Prune or Import has settled the history, or the zero time.
func (s *Store[K, V]) Horizon(ctx context.Context) (time.Time, error) {
	c, err := s.reader(ctx).readCatalog(s.cfg.Table, "")
	return c.horizon.UTC(), err
}
