package zipper

import (
	"errors"
	"iter"
	"time"

	"example.com/ashlar.git/internal/mem"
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
	links, err := t.readLinks(versions)
	if err != nil {
		return err
	}
	if err := staged.settle(staged.keys.chain(links)); err != nil {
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

// A link is an imported version, in a list of those of its key.
type link[K comparable, V any] struct {
	key      K
	previous *link[K, V]
	span     timeline.Span[V]
	value    V
}

func (t *Table[K, V]) readLinks(versions iter.Seq2[Version[K, V], error]) (*pile[link[K, V]], error) {
	links := new(pile[link[K, V]])
	for v, err := range versions {
		if err != nil {
			return nil, sourceError("versions", links.len, err)
		}
		from, to, err := timeline.CheckPeriod(v.From, v.To)
		if err == nil && !findable(v.Key) {
			err = timeline.ErrUnequalKey
		}
		if err != nil {
			return nil, timeline.ForKey(err, v.Key)
		}
		l := links.push()
		l.key, l.value, l.span = v.Key, v.Value, timeline.Span[V]{From: from, To: to, Number: v.Number, Value: &l.value}
		t.rules.Own(&l.value)
	}
	return links, nil
}

// chain gives each key an empty line, and returns the keys' lists by position. The
// array of entries is made last, when its size is known.
func (d *directory[K, V]) chain(links *pile[link[K, V]]) (lists []*link[K, V]) {
	var hashes [batchSize]uint32
	for batch := range links.batches() {
		for i := range batch {
			hashes[i] = d.hash(batch[i].key)
		}
		d.index.PrefetchMany(hashes[:len(batch)])
		for i := range batch {
			l := &batch[i]
			for position := range d.index.Candidates(hashes[i]) {
				if lists[*position].key == l.key {
					l.previous, lists[*position] = lists[*position], l
					break
				}
			}
			if l.previous == nil {
				d.index.Insert(hashes[i], uint32(len(lists)))
				lists = append(lists, l)
			}
		}
	}
	d.entries = mem.Make[entry[K, V]](len(lists))
	for position, l := range lists {
		d.entries[position].key = l.key
	}
	return lists
}

// settle gives each key the line of its list.
func (t *Table[K, V]) settle(lists []*link[K, V]) error {
	const maxErrors = 10
	var (
		spans   []timeline.Span[V]
		horizon timeline.Time
		errs    []error
	)
	for position, l := range lists {
		for spans = spans[:0]; l != nil; l = l.previous {
			spans = append(spans, l.span)
		}
		settled, needed, err := timeline.Import(spans)
		if err == nil {
			t.edit(uint32(position), func(line *timeline.Line[V]) { *line = settled })
			horizon = max(horizon, needed)
		} else if errs = append(errs, timeline.ForKey(err, t.keys.entries[position].key)); len(errs) == maxErrors {
			break
		}
	}
	t.rules.Advance(horizon)
	return errors.Join(errs...)
}
