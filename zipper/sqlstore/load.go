package sqlstore

import (
	"context"
	"fmt"
	"slices"

	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/internal/timeline"
)

// A load is one call that changes the history.
type load[K comparable, V any] struct {
	transaction
	*shape[K, V]
	store *Store[K, V]

	rules      timeline.Rules[V]
	calendared timeline.Time  // rules know the snapshots from here on
	header     *zipper.Header // of the last Record, whose columns the shape has

	dry   bool // write nothing but temporary tables
	wrote bool

	tally  timeline.Tally
	report func(zipper.Change[K, V]) error // may be nil
}

// load runs body under the table's lock, and commits unless it fails or is a dry run.
func (s *Store[K, V]) load(ctx context.Context, body func(*load[K, V]) error) error {
	l := &load[K, V]{transaction: transaction{session: *s.reader(ctx)}, shape: s.shape.Load(), store: s}
	if err := l.open(s.db, l.tableName); err != nil {
		return err
	}
	defer l.close() // also on a panic in the caller's code
	if err := l.lock(); err != nil {
		return err
	}
	if err := body(l); err != nil || l.dry {
		return err
	}
	if err := l.commit(); err != nil {
		return err
	}
	s.shape.Store(l.shape)
	return nil
}

// lock waits for the load's turn, and then reads what earlier loads have left.
func (l *load[K, V]) lock() error {
	if !l.exists() {
		if l.lockName != "" {
			if err := l.exec(sqlf(l.lockName, l.text(l.tableName))); err != nil {
				return err
			}
		}
		if err := l.inspect(); err != nil || !l.exists() {
			return err
		}
	}
	if err := l.exec(sqlf("UPDATE %s SET loads = loads + 1", l.meta)); err != nil {
		return err
	}
	if err := l.inspect(); err != nil {
		return err
	}
	if len(l.unknown) > 0 {
		return fmt.Errorf("%w: this program would blank %q in table %q; add the fields, or drop the columns from it and from %s",
			ErrSchema, l.unknown, l.tableName, l.facts)
	}
	if l.width != len(l.stored) {
		return l.exec(sqlf("UPDATE %s SET width = %d", l.meta, len(l.stored)))
	}
	return nil
}

func (l *load[K, V]) inspect() error {
	c, err := l.readCatalog(l.tableName, l.latest)
	if err != nil {
		return err
	}
	l.rules, l.calendared = timeline.NewRules(l.store.cfg.Equal, nil), timeline.Forever
	l.rules.Advance(c.horizon)
	if slices.Equal(c.stored, l.stored) && c.horizon == l.horizon && c.width == l.width {
		return nil
	}
	return l.reshape(c, l.valueLayout.Names())
}

func (l *load[K, V]) reshape(c catalog, valueNames []string) error {
	sh, err := l.store.newShape(c, valueNames)
	if err == nil {
		l.shape = sh
	}
	return err
}

// widen adds the columns of a Record to the shape. The tables get them from [load.grow].
func (l *load[K, V]) widen(value *V) error {
	record, ok := any(value).(*zipper.Record)
	if !ok || record.Header() == l.header {
		return nil
	}
	l.header = record.Header()
	added := slices.DeleteFunc(l.header.Names(), func(name string) bool { return l.valueLayout.Index(name) >= 0 })
	if len(added) == 0 {
		return nil
	}
	return l.reshape(l.catalog, append(l.valueLayout.Names(), added...))
}

// write runs work, once the tables have every column. Where adding one commits,
// a dry run comes first, so that a load that is refused adds none.
func (l *load[K, V]) write(work func() error) error {
	if l.ddlCommits && !l.complete() && !l.dry {
		tally, report := l.tally, l.report
		l.dry, l.report = true, nil
		if err := work(); err != nil {
			return err
		}
		l.dry, l.tally, l.report = false, tally, report
	}
	if !l.dry {
		if err := l.grow(); err != nil {
			return err
		}
	}
	l.wrote = !l.dry
	return work()
}

// grow creates the tables or columns that are missing.
func (l *load[K, V]) grow() error {
	if l.complete() {
		return nil
	}
	if l.ddlCommits && (l.callers != nil || l.wrote) {
		return fmt.Errorf("%w: %s cannot add a column in the middle of a transaction; list %q in Config.Columns",
			ErrSchema, l.name, l.valueLayout.Names())
	}
	err := l.install(&l.schema)
	if err == nil && l.ddlCommits {
		err = l.run(l.begin)
	}
	if err != nil {
		return err
	}
	return l.lock()
}

// learnSnapshots gives the rules the times of the snapshots from this time on.
func (l *load[K, V]) learnSnapshots(from timeline.Time) error {
	if from >= l.calendared || !l.exists() {
		return nil
	}
	query := sqlf("SELECT %s FROM %s s WHERE s.valid_from >= %s AND s.valid_from < %s%s",
		l.results("s", []column{validFrom}), l.snapshots, l.time(from), l.time(l.calendared), l.latest)
	l.calendared = from
	return l.each(query, []column{validFrom}, func(r row) error {
		l.rules.AddSnapshot(timeOf(r[0]))
		return nil
	})
}

// has reports whether a table has a row that meets a condition.
func (l *load[K, V]) has(t table, condition fragment) (bool, error) {
	if !l.exists() {
		return false, nil
	}
	n, err := l.integer(sqlf("SELECT 1 FROM %s WHERE %s LIMIT 1%s", t, condition, l.latest))
	return n > 0, err
}

// isEmpty reports whether none of the tables has a row.
func (l *load[K, V]) isEmpty(tables ...table) (bool, error) {
	for _, t := range tables {
		if found, err := l.has(t, sqlf("1 = 1")); found || err != nil {
			return false, err
		}
	}
	return true, nil
}

// record counts what happened to a key, and reports it.
func (l *load[K, V]) record(key K, at timeline.Time, outcome timeline.Outcome, before, after *V) error {
	if l.tally.Add(outcome); l.report == nil || !outcome.Differs() {
		return nil
	}
	return l.report(changeOf(key, at, outcome, before, after))
}

// counted runs a load that counts its changes, and reports them if report is not nil.
func (s *Store[K, V]) counted(
	ctx context.Context, report func(zipper.Change[K, V]) error, body func(*load[K, V]) error,
) (zipper.Changes, error) {
	var tally *timeline.Tally
	err := s.load(ctx, func(l *load[K, V]) error {
		tally, l.report = &l.tally, report
		return body(l)
	})
	if err != nil {
		return zipper.Changes{}, err
	}
	return zipper.Changes(*tally), nil
}

func changeOf[K comparable, V any](key K, at timeline.Time, outcome timeline.Outcome, before, after *V) zipper.Change[K, V] {
	change := zipper.Change[K, V]{Key: key, Kind: zipper.ChangeKind(outcome), At: at.UTC()}
	if before != nil {
		change.Before = *before
	}
	if after != nil {
		change.After = *after
	}
	return change
}

func sourceError(what string, read int, err error) error {
	return fmt.Errorf("sqlstore: the source failed after %d %s: %w", read, what, err)
}
