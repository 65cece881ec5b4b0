package sqlstore

import (
	"cmp"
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
// The transaction is open while rows is read, so a source that reads the same
// database needs a connection of its own.
func (s *Store[K, V]) Merge(
	ctx context.Context, at time.Time, rows iter.Seq2[zipper.Row[K, V], error], opts zipper.MergeOptions,
) (zipper.Changes, error) {
	return s.MergeReport(ctx, at, rows, opts, nil)
}

// MergeReport is [Store.Merge], and calls report with each change as it is found.
// The changes stand only if the result is no error; an error from report refuses the load.
func (s *Store[K, V]) MergeReport(
	ctx context.Context, at time.Time, rows iter.Seq2[zipper.Row[K, V], error], opts zipper.MergeOptions,
	report func(zipper.Change[K, V]) error,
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
	if err := m.snapshot.finish(); err != nil || !m.snapshot.unsorted {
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
	if err = cmp.Or(err, m.learnSnapshots(m.at)); err != nil {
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
	if m.dry {
		return nil
	}
	period := sqlf("%s, %s, 1", m.time(m.rules.SnapshotAfter(m.at)), m.time(m.at))
	rows := m.selectStaged(period)
	if m.snapshot.unsorted {
		rows = sqlf("%s ORDER BY %s", rows, list("s", m.keys))
	}
	return m.exec(m.history.insert(rows))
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
