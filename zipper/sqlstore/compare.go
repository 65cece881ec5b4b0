package sqlstore

import (
	"example.com/ashlar.git/zipper/internal/columns"
	"example.com/ashlar.git/zipper/internal/timeline"
)

// enqueue lets the database find the keys that the snapshot may change, and counts
// the rest as unchanged. A version shows the key's true state at the snapshot's
// time, unless the facts table has something about the key from then on.
func (m *merge[K, V]) enqueue(queue table) error {
	present := m.selectStaged(sqlf("FALSE"))
	if !m.exists() {
		return m.exec(queue.insert(present))
	}
	at := m.time(m.at)
	laterFacts, err := m.has(m.facts, sqlf("valid_from >= %s", at))
	if err != nil {
		return err
	}
	unchanged, covers := m.matching(), m.covers(m.at)
	if laterFacts {
		unchanged = sqlf("%s AND NOT EXISTS (SELECT 1 FROM %s f WHERE %s AND f.valid_from >= %s)",
			unchanged, m.facts, same("f", "h", m.keys), at)
	} else if m.rules.SnapshotAfter(m.at) == timeline.Forever {
		covers = isOpen // the usual night: a whole primary key is found faster
	}
	if err := m.steer(forWholeTables); err != nil {
		return err
	}
	closed, err := m.enqueueAbsent(queue, m.history, "h", covers)
	if err != nil {
		return err
	}
	if laterFacts { // an event can hide what an earlier snapshot of the same instant said
		held := sqlf("SELECT 1 FROM %s h WHERE %s AND %s", m.history, same("h", "f", m.keys), covers)
		_, err = m.enqueueAbsent(queue, m.facts, "f", sqlf("f.valid_from = %s AND NOT EXISTS (%s)", at, held))
	} else {
		err = m.refuseEarly(closed)
	}
	if err != nil {
		return err
	}
	changed := sqlf("%s WHERE NOT EXISTS (SELECT 1 FROM %s h WHERE %s AND %s)", present, m.history, covers, unchanged)
	queued, err := m.count(queue.insert(changed))
	if err != nil {
		return err
	}
	m.tally.Unchanged = m.snapshot.rows - queued
	return nil
}

// enqueueAbsent adds the keys of t's rows that meet a condition and are not in the snapshot.
func (m *merge[K, V]) enqueueAbsent(queue, t table, alias string, condition fragment) (int, error) {
	key := list("", m.keys)
	keys := sqlf("SELECT DISTINCT %s FROM %s %s WHERE %s AND NOT EXISTS (SELECT 1 FROM %s s WHERE %s)",
		list(alias, m.keys), t, alias, condition, m.snapshot.table, same("s", alias, m.keys))
	if m.name == SQLite { // it merges two sorted lists four times as fast as it looks one up in the other
		keys = sqlf("SELECT %s FROM %s %s WHERE %s EXCEPT SELECT %s FROM %s ORDER BY %s",
			key, t, alias, condition, key, m.snapshot.table, key)
	}
	return m.count(sqlf("INSERT INTO %s (%s, zipper_deleted) SELECT %s, TRUE FROM (%s) a", queue, key, key, keys))
}

// matching is the condition that the version h has the key and value of the staged row s.
func (m *merge[K, V]) matching() fragment {
	key, staged := same("h", "s", m.keys), list("s", m.snapshot.values())
	if len(m.values) == 0 {
		return sqlf("%s", key)
	}
	value := sqlf(m.alike, staged, list("h", m.values))
	// A field that came after a version is NULL there, and reads as its zero value.
	if zero := make(row, len(m.values)); m.splitValue(new(K), new(V), zero) == nil && !columns.Open[V]() {
		shown := make([]fragment, len(m.values))
		for i, c := range m.values {
			if shown[i] = sqlf("%s", c.in("h")); zero[i].Valid {
				shown[i] = sqlf("COALESCE(%s, %s)", shown[i], m.bind(c.Kind, zero[i]))
			}
		}
		value = sqlf("%s OR %s", value, sqlf(m.alike, staged, joinSQL(shown, ", ")))
	}
	return sqlf("%s AND (%s)", key, value)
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
