package sqlstore

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"time"

	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/internal/columns"
	"example.com/ashlar.git/zipper/internal/timeline"
)

// Merge is [zipper.Table.Merge], in one transaction that writes only what changed.
// It copies the rows to a temporary table, lets the database find the keys that
// differ, and holds a batch of those at a time.
//
// The transaction is open while rows is read. A source that uses the same
// [sql.DB] needs a second connection, and in SQLite the write-ahead log.
func (s *Store[K, V]) Merge(
	ctx context.Context, at time.Time, rows iter.Seq2[zipper.Row[K, V], error], opts zipper.MergeOptions,
) (zipper.Changes, error) {
	return s.MergeReport(ctx, at, rows, opts, nil)
}

// MergeReport is [Store.Merge], and calls report with each change as it is found.
// The changes stand only if the result is no error; an error from report refuses the load.
func (s *Store[K, V]) MergeReport(
	ctx context.Context, at time.Time, rows iter.Seq2[zipper.Row[K, V], error], opts zipper.MergeOptions, report func(zipper.Change[K, V]) error,
) (zipper.Changes, error) {
	guard, err := timeline.NewGuard(opts.MaxDeleted)
	if err != nil {
		return zipper.Changes{}, err
	}
	if err := s.dialect.fit([]column{note}, row{columns.TextCell(s.note)}); err != nil {
		return zipper.Changes{}, fmt.Errorf("sqlstore: %w", err)
	}
	return s.counted(ctx, report, func(l *load[K, V]) error {
		l.dry = opts.DryRun
		m := &merge[K, V]{load: l, snapshot: stage[K, V]{l: l}, guard: guard}
		if m.at, err = l.rules.Admit(at); err != nil {
			return err
		}
		if err := m.stage(rows); err != nil {
			return err
		}
		return l.write(m.run)
	})
}

type merge[K comparable, V any] struct {
	*load[K, V]
	snapshot stage[K, V]
	at       timeline.Time
	guard    timeline.Guard
}

// stage copies the snapshot into the database, and refuses a repeated key.
func (m *merge[K, V]) stage(rows iter.Seq2[zipper.Row[K, V], error]) error {
	var current zipper.Row[K, V] // declared once, since it escapes
	for r, err := range rows {
		if err != nil {
			return sourceError("rows", m.snapshot.rows, err)
		}
		current = r
		if err := m.snapshot.add(&current.Key, &current.Value); err != nil {
			return err
		}
	}
	if err := m.snapshot.finish(); err != nil {
		return err
	}
	query := sqlf("SELECT %s, MAX(s.zipper_row) FROM %s s GROUP BY %s HAVING COUNT(*) > 1 ORDER BY MAX(s.zipper_row) LIMIT 1",
		m.results("s", m.keys), m.snapshot.table, list("s", m.keys))
	return m.each(query, append(slices.Clip(m.keys), rowNumber), func(r row) error {
		if err := m.join(r, &current.Key, nil); err != nil {
			return err
		}
		return timeline.Duplicate(current.Key, int(r[len(m.keys)].Int()))
	})
}

func (m *merge[K, V]) run() error {
	if _, err := m.rules.Admit(m.at.UTC()); err != nil { // adding columns may have let another load in
		return err
	}
	empty, err := m.isEmpty(m.history, m.facts)
	if err != nil {
		return err
	}
	if empty && m.report == nil {
		err = m.fill()
	} else {
		err = m.reconcile()
	}
	if err != nil {
		return err
	}
	if err := m.guard.Check(m.at, m.snapshot.rows, m.tally); err != nil || m.dry {
		return err
	}
	entry := []row{{timeCell(m.at), columns.TextCell(m.store.note)}}
	return m.applyEdit(m.snapshots, edit{deletes: entry, inserts: entry})
}

// fill starts a history that has no keys, without bringing the rows back.
func (m *merge[K, V]) fill() error {
	m.tally.Inserted = m.snapshot.rows
	if err := m.learnSnapshots(m.at); err != nil || m.dry {
		return err
	}
	period := sqlf("%s, %s, 1", m.time(m.rules.SnapshotAfter(m.at)), m.time(m.at))
	return m.exec(m.history.insert(sqlf("%s ORDER BY %s", m.selectStaged(period), list("s", m.keys))))
}

// selectStaged selects the snapshot's key, the columns between, and its value.
func (m *merge[K, V]) selectStaged(between fragment) fragment {
	values := spell(m.snapshot.values(), "", func(c column) string { return ", " + c.in("s") })
	return sqlf("SELECT %s, %s%s FROM %s s", list("s", m.keys), between, values, m.snapshot.table)
}

// reconcile takes the keys that may differ from the history through the timeline's rules.
func (m *merge[K, V]) reconcile() error {
	queue, err := m.newQueue(m.keys, []column{deleted}, m.values)
	if err != nil {
		return err
	}
	if err := m.enqueue(queue); err != nil {
		return err
	}
	return m.drain(queue, func(rows []row) error {
		w, err := m.windowOf(m.at, rows)
		if err != nil {
			return err
		}
		for i, e := range w.entries {
			if err := m.restate(e, rows[i]); err != nil {
				return err
			}
		}
		return m.save(w)
	})
}

// enqueue selects the keys that the snapshot may change, and counts the rest as
// unchanged. A version shows the key's true state at the snapshot's time, unless
// the facts table has something from then on.
func (m *merge[K, V]) enqueue(queue table) error {
	present := m.selectStaged(sqlf("FALSE"))
	if !m.exists() {
		return m.exec(queue.insert(present))
	}
	later := sqlf("f.valid_from >= %s", m.time(m.at))
	anyLater, err := m.has(m.facts, sqlf("valid_from >= %s", m.time(m.at)))
	if err != nil {
		return err
	}
	differs := m.differing()
	if anyLater {
		differs = sqlf("%s OR EXISTS (SELECT 1 FROM %s f WHERE %s AND %s%s)", differs, m.facts, same("f", "s", m.keys), later, m.latest)
	}
	absent := func(t table, alias string, condition fragment) fragment {
		return sqlf("INSERT INTO %s (%s, zipper_deleted) SELECT %s, TRUE FROM %s %s WHERE %s AND NOT EXISTS (SELECT 1 FROM %s s WHERE %s)",
			queue, list("", m.keys), list(alias, m.keys), t, alias, condition, m.snapshot.table, same("s", alias, m.keys))
	}
	if err := m.load.run(m.beforeJoins...); err != nil {
		return err
	}
	closed, err := m.count(absent(m.history, "h", m.covers(m.at)))
	if err == nil && !anyLater {
		err = m.refuseEarly(closed)
	}
	if err != nil {
		return err
	}
	queued, err := m.count(queue.insert(sqlf("%s LEFT JOIN %s h ON %s AND %s WHERE %s",
		present, m.history, same("h", "s", m.keys), m.covers(m.at), differs)))
	if err != nil {
		return err
	}
	m.tally.Unchanged = m.snapshot.rows - queued
	if anyLater { // an event at the snapshot's instant can hide what an earlier snapshot of that time said
		hidden := sqlf("f.valid_from = %s AND NOT EXISTS (SELECT 1 FROM %s h WHERE %s AND %s%s)",
			m.time(m.at), m.history, same("h", "f", m.keys), m.covers(m.at), m.latest)
		if err := m.exec(sqlf("%s GROUP BY %s", absent(m.facts, "f", hidden), list("f", m.keys))); err != nil {
			return err
		}
	}
	return m.load.run(m.afterJoins...)
}

// differing is the condition that the staged row s is not the version h.
func (m *merge[K, V]) differing() fragment {
	if len(m.values) == 0 {
		return sqlf("h.version IS NULL")
	}
	// A field that came after a version is NULL there, and reads as its zero value.
	zero, shown := make(row, len(m.values)), make([]fragment, len(m.values))
	hasZero := m.splitValue(new(K), new(V), zero) == nil
	for i, c := range m.values {
		if shown[i] = sqlf("%s", c.in("h")); hasZero && zero[i].Valid {
			shown[i] = sqlf("COALESCE(%s, %s)", shown[i], m.bind(c.Kind, zero[i]))
		}
	}
	return sqlf("h.version IS NULL OR %s", sqlf(m.differs, list("s", m.snapshot.values()), joinSQL(shown, ", ")))
}

// refuseEarly saves closing the keys of a snapshot that the guard is sure to refuse.
func (m *merge[K, V]) refuseEarly(closed int) error {
	if m.guard.Check(m.at, m.snapshot.rows, timeline.Tally{Deleted: closed, Unchanged: m.snapshot.rows}) == nil {
		return nil
	}
	present, err := m.integer(sqlf("SELECT COUNT(*) FROM %s h WHERE %s%s", m.history, m.covers(m.at), m.latest))
	if err != nil {
		return err
	}
	return m.guard.Check(m.at, m.snapshot.rows, timeline.Tally{Deleted: closed, Unchanged: present - closed})
}

// restate gives an entry the state in its row of the queue.
func (m *merge[K, V]) restate(e *entry[K, V], r row) error {
	var state *V
	if r[len(m.keys)].Bits == 0 {
		state = new(V)
		if err := m.join(r, nil, state); err != nil {
			return err
		}
	}
	outcome, _ := m.rules.Preview(&e.line, m.at, state)
	err := m.record(e.key, m.at, outcome, e.line.Get(m.at), state)
	m.rules.Snapshot(&e.line, m.at, state)
	return err
}
