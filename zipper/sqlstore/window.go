package sqlstore

import (
	"slices"

	"example.com/ashlar.git/zipper/internal/columns"
	"example.com/ashlar.git/zipper/internal/timeline"
)

// A window is the history of some keys from one time on, read into lines that the
// timeline's rules can change. The past is one settled fact, the anchor, so the
// cost of a load does not grow with it.
//
// The history table implies most facts: that of a snapshot which starts a version
// and is its only fact, and that of a snapshot which ends one. The facts table has
// the others. So for each version it has either every fact or none.
type window[K comparable, V any] struct {
	from    timeline.Time
	entries []*entry[K, V]
	byID    map[string]*entry[K, V]
}

// An entry is one key of a window.
type entry[K comparable, V any] struct {
	key   K
	cells row // the key's
	stored[V]
	line timeline.Line[V]
}

// stored is what the database holds of an entry, each list in order.
type stored[V any] struct {
	versions []storedVersion[V]
	facts    []timeline.Fact[V]
	anchor   timeline.Fact[V] // the state just before the window, with the last version number as Seq
	lastFact columns.Cell     // the time of the anchor's version's last row in the facts table before the window, or NULL
}

type storedVersion[V any] struct {
	timeline.Span[V]
	row row
}

// entryFor returns the window's entry for the key that r starts with, which it adds if need be.
func (l *load[K, V]) entryFor(w *window[K, V], r row) (*entry[K, V], error) {
	id := l.keyID(r)
	if e := w.byID[id]; e != nil {
		return e, nil
	}
	if w.byID == nil {
		w.byID = map[string]*entry[K, V]{}
	}
	e := &entry[K, V]{cells: r[:len(l.keys)]}
	w.byID[id], w.entries = e, append(w.entries, e)
	return e, l.join(r, &e.key, nil)
}

// windowOf reads the window of the keys that rows start with. They are distinct, so entry i is for row i.
func (l *load[K, V]) windowOf(from timeline.Time, rows []row) (*window[K, V], error) {
	w := &window[K, V]{from: from, byID: make(map[string]*entry[K, V], len(rows))}
	for _, r := range rows {
		if _, err := l.entryFor(w, r); err != nil {
			return nil, err
		}
	}
	return w, l.read(w)
}

const worthSteering = 100 // keys; for fewer, planning afresh costs more than a poor plan

// read fills the entries of w from the database.
func (l *load[K, V]) read(w *window[K, V]) error {
	for _, e := range w.entries {
		e.stored = stored[V]{}
	}
	if len(w.entries) >= worthSteering || l.plan == forWholeTables {
		if err := l.steer(forBatches); err != nil {
			return err
		}
	}
	if l.exists() {
		for _, step := range []func(*window[K, V]) error{l.readVersions, l.readFacts, l.readLastStates, l.readLastNumbers} {
			if err := step(w); err != nil {
				return err
			}
		}
	}
	var facts []timeline.Fact[V]
	for _, e := range w.entries {
		facts = e.appendFacts(facts[:0], w.from)
		e.line = l.rules.Restore(facts)
	}
	return l.learnSnapshots(w.from)
}

// lookUp runs a query about the table t for each batch of rows, and hands each result, which starts with a key, to its entry.
func (l *load[K, V]) lookUp(w *window[K, V], by []column, rows []row, cols []column,
	query func(among fragment) fragment, visit func(*entry[K, V], row) error,
) error {
	for among := range l.among("t", by, rows) {
		err := l.each(sqlf("%s%s", query(among), l.latest), cols, func(r row) error { return visit(w.byID[l.keyID(r)], r) })
		if err != nil {
			return err
		}
	}
	return nil
}

// keysWhere returns the keys of the entries that are wanted.
func (w *window[K, V]) keysWhere(wanted func(*entry[K, V]) bool) (keys []row) {
	for _, e := range w.entries {
		if wanted == nil || wanted(e) {
			keys = append(keys, e.cells)
		}
	}
	return keys
}

// readVersions reads the versions that reach the window, and takes the anchor from the first.
func (l *load[K, V]) readVersions(w *window[K, V]) error {
	return l.lookUp(w, l.keys, w.keysWhere(nil), append(slices.Clip(l.history.columns), validFrom), func(among fragment) fragment {
		last := sqlf("(SELECT %s FROM %s f WHERE %s AND f.valid_from < %s AND f.valid_from >= t.valid_from "+
			"ORDER BY f.valid_from DESC LIMIT 1%s)",
			l.results("f", []column{validFrom}), l.facts, same("f", "t", l.keys), l.time(w.from), l.latest)
		return sqlf("SELECT %s, %s FROM %s t WHERE %s AND t.valid_to >= %s ORDER BY %s",
			l.results("t", l.history.columns), last, l.history, among, l.time(w.from), list("t", l.history.columns[:l.history.primary]))
	}, func(e *entry[K, V], r row) error {
		v := storedVersion[V]{l.period(r), slices.Clone(r[:len(r)-1])}
		v.Value = new(V)
		if err := l.join(v.row, nil, v.Value); err != nil {
			return err
		}
		switch e.versions = append(e.versions, v); {
		case v.From < w.from:
			e.anchor, e.lastFact = timeline.Fact[V]{At: v.From, Seq: uint64(v.Number), Value: *v.Value}, r[len(r)-1]
		case len(e.versions) == 1:
			e.anchor = timeline.Fact[V]{At: w.from - 1, Seq: uint64(v.Number - 1), Deleted: true}
		}
		return nil
	})
}

func (l *load[K, V]) readFacts(w *window[K, V]) error {
	return l.lookUp(w, l.keys, w.keysWhere(nil), l.facts.columns, func(among fragment) fragment {
		return l.selectFacts(sqlf("%s AND t.valid_from >= %s", among, l.time(w.from)))
	}, func(e *entry[K, V], r row) error {
		own := r[len(l.keys):]
		f := timeline.Fact[V]{At: timeOf(own[0]), Kind: timeline.Kind(own[1].Bits), Seq: own[2].Bits, Deleted: own[3].Bits != 0}
		if e.facts = append(e.facts, f); f.Deleted {
			return nil
		}
		return l.join(r, nil, &e.facts[len(e.facts)-1].Value)
	})
}

// selectFacts selects facts in the timeline's order. A Seq from 2^63 on is stored as a negative number.
func (l *load[K, V]) selectFacts(condition fragment) fragment {
	return sqlf("SELECT %s FROM %s t WHERE %s ORDER BY %s, t.valid_from, t.zipper_kind, t.zipper_seq < 0, t.zipper_seq",
		l.results("t", l.facts.columns), l.facts, condition, list("t", l.keys))
}

// readLastStates corrects the anchors whose versions may show a value that came only within the window.
func (l *load[K, V]) readLastStates(w *window[K, V]) error {
	var instants []row
	for _, e := range w.entries {
		if e.lastFact.Valid && len(e.facts) > 0 {
			instants = append(instants, slices.Concat(e.cells, row{e.lastFact}))
		}
	}
	return l.lookUp(w, l.facts.columns[:len(l.keys)+1], instants, l.facts.columns, l.selectFacts, func(e *entry[K, V], r row) error {
		return l.join(r, nil, &e.anchor.Value) // the winner comes last
	})
}

// readLastNumbers anchors the keys that have no version in the window, by an earlier one or by what pruning left of it.
func (l *load[K, V]) readLastNumbers(w *window[K, V]) error {
	keys, key := w.keysWhere(func(e *entry[K, V]) bool { return len(e.versions) == 0 }), l.results("t", l.keys)
	read := func(t table, number column, condition fragment) error {
		return l.lookUp(w, l.keys, keys, append(slices.Clip(l.keys), number), func(among fragment) fragment {
			return sqlf("SELECT %s, MAX(%s) FROM %s t WHERE %s%s GROUP BY %s", key, number.in("t"), t, among, condition, list("t", l.keys))
		}, func(e *entry[K, V], r row) error {
			e.anchor = timeline.Fact[V]{At: w.from - 1, Seq: max(e.anchor.Seq, r[len(r)-1].Bits), Deleted: true}
			return nil
		})
	}
	if err := read(l.history, version, sqlf("")); err != nil || l.horizon == timeline.Never {
		return err
	}
	return read(l.facts, factSeq, sqlf(" AND t.zipper_kind < %s", l.bind(columns.Int, columns.IntCell(int64(timeline.Snapshot)))))
}

// appendFacts appends all the facts of the window that starts at from: stored, and implied by the versions.
func (s *stored[V]) appendFacts(facts []timeline.Fact[V], from timeline.Time) []timeline.Fact[V] {
	if s.anchor.Seq > 0 {
		facts = append(facts, s.anchor)
	}
	rest := s.facts
	imply := func(f timeline.Fact[V]) {
		for len(rest) > 0 && rest[0].At < f.At {
			facts, rest = append(facts, rest[0]), rest[1:]
		}
		if len(rest) == 0 || rest[0].At > f.At {
			facts = append(facts, f)
		}
	}
	for i, v := range s.versions {
		if v.From >= from {
			imply(timeline.Fact[V]{At: v.From, Kind: timeline.Snapshot, Value: *v.Value})
		}
		if v.To < timeline.Forever && (i+1 == len(s.versions) || s.versions[i+1].From > v.To) {
			imply(timeline.Fact[V]{At: v.To, Kind: timeline.Snapshot, Deleted: true})
		}
	}
	return append(facts, rest...)
}
