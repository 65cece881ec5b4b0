package zipper

import (
	"errors"
	"fmt"
	"iter"
	"math/bits"
	"time"

	"example.com/ashlar.git/zipper/internal/timeline"
)

// Merge records that at this time the table held exactly these rows. A snapshot
// that is late holds until each key's next fact, and one at the time of another
// replaces it. The source may reuse its buffers and read the table, but not change it.
//
// Nothing changes if the source fails, or on [ErrDuplicateKey], [ErrMassDelete] or
// [ErrPruned]. The time taken is linear in the rows and the table's keys, and is
// least when the source keeps its order from one snapshot to the next.
func (t *Table[K, V]) Merge(at time.Time, rows iter.Seq2[Row[K, V], error], opts MergeOptions) (Changes, error) {
	report, err := t.merge(at, rows, opts, false)
	return report.Changes, err
}

// MergeReport is [Table.Merge], and also lists the changes. With DryRun it is a preview.
func (t *Table[K, V]) MergeReport(at time.Time, rows iter.Seq2[Row[K, V], error], opts MergeOptions) (Report[K, V], error) {
	return t.merge(at, rows, opts, true)
}

func (t *Table[K, V]) merge(when time.Time, rows iter.Seq2[Row[K, V], error], opts MergeOptions, itemized bool) (Report[K, V], error) {
	guard, err := timeline.NewGuard(opts.MaxDeleted)
	if err != nil {
		return Report[K, V]{}, err
	}
	at, err := t.rules.Admit(when)
	if err != nil {
		return Report[K, V]{}, err
	}
	t.setUp(Config[V]{})
	s := &stage[K, V]{table: t, generation: t.generation, at: at, seen: make([]uint64, (len(t.keys.entries)+63)/64)}
	s.itemized = itemized
	if err := s.match(rows); err != nil {
		return Report[K, V]{}, err
	}
	s.closeUnseen()
	newcomers, err := s.fileNewcomers()
	if err == nil {
		err = guard.Check(at, s.rows, s.tally)
	}
	if err != nil {
		return Report[K, V]{}, err
	}
	if !opts.DryRun {
		s.commit(newcomers)
	}
	return s.report(), nil
}

// A stage holds a snapshot's effects until they are known to be acceptable. Until
// commit it only reads the table.
type stage[K comparable, V any] struct {
	ledger[K, V]
	matcher[K, V]
	table      *Table[K, V]
	generation uint64
	at         timeline.Time

	seen      []uint64 // a bit for each entry that the snapshot has
	writes    pile[write[V]]
	newcomers pile[numberedRow[K, V]]
}

// A write is a new state for an entry.
type write[V any] struct {
	position uint32
	present  bool
	value    V
}

type numberedRow[K comparable, V any] struct {
	Row[K, V]
	number int // from 1
}

var errChangedBySource = errors.New("zipper: the table was changed while a source was being read")

func sourceError(what string, read int, err error) error {
	return fmt.Errorf("zipper: the source failed after %d %s: %w", read, what, err)
}

// see marks an entry as being in the snapshot, and reports whether it is the first time.
func (s *stage[K, V]) see(position uint32) bool {
	word, bit := &s.seen[position/64], uint64(1)<<(position%64)
	first := *word&bit == 0
	*word |= bit
	return first
}

// take stages a row whose position is known. owned says that its value has been copied already.
func (s *stage[K, V]) take(position uint32, row *numberedRow[K, V], owned bool) error {
	switch {
	case position == missing:
		newcomer := s.newcomers.push()
		if *newcomer = *row; !owned {
			s.table.rules.Own(&newcomer.Value)
		}
	case !s.see(position):
		return timeline.Duplicate(row.Key, row.number)
	case s.table.rules.Same(s.table.keys.entries[position].line.Standing(s.at), &row.Value):
		s.tally.Unchanged++
	default:
		s.restate(position, &row.Value, owned)
	}
	return nil
}

// restate counts the state that the snapshot gives an entry, and stages it unless the line implies it.
func (s *stage[K, V]) restate(position uint32, state *V, owned bool) {
	rules, e := &s.table.rules, &s.table.keys.entries[position]
	outcome, writes := rules.Preview(&e.line, s.at, state)
	if !writes {
		s.tally.Add(outcome)
		return
	}
	w := s.writes.push()
	w.position = position
	if w.value, w.present = unpack(state); w.present {
		if state = &w.value; !owned {
			rules.Own(state)
		}
	}
	s.add(e.key, s.at, outcome, e.line.Get(s.at), state)
}

// closeUnseen stages the absence of every key that the snapshot left out.
func (s *stage[K, V]) closeUnseen() {
	entries := s.table.keys.entries
	for i, word := range s.seen {
		for unseen := ^word; unseen != 0; unseen &= unseen - 1 {
			if position := i*64 + bits.TrailingZeros64(unseen); position < len(entries) && !entries[position].line.GoneBefore(s.at) {
				s.restate(uint32(position), nil, true)
			}
		}
	}
}

// fileNewcomers gives the new keys a directory of their own, which finds duplicates among them.
func (s *stage[K, V]) fileNewcomers() (*directory[K, V], error) {
	d := &directory[K, V]{hasher: s.table.keys.hasher}
	d.reserve(s.newcomers.len)
	var hashes [batchSize]uint32
	for batch := range s.newcomers.batches() {
		for i := range batch {
			hashes[i] = d.hash(batch[i].Key)
		}
		d.index.PrefetchMany(hashes[:len(batch)])
		for i := range batch {
			row := &batch[i]
			if !findable(row.Key) {
				return nil, timeline.ForKey(timeline.ErrUnequalKey, row.Key)
			}
			position, added := d.findOrAdd(row.Key, hashes[i])
			if !added {
				return nil, timeline.Duplicate(row.Key, row.number)
			}
			s.table.rules.Snapshot(&d.entries[position].line, s.at, &row.Value)
			s.add(row.Key, s.at, timeline.Inserted, nil, &row.Value)
		}
	}
	return d, nil
}

func (s *stage[K, V]) commit(newcomers *directory[K, V]) {
	t := s.table
	t.beginWrite()
	defer t.endWrite()
	if t.rules.SnapshotAfter(s.at) == timeline.Forever { // or else that snapshot ends them
		t.open += len(newcomers.entries)
	}
	var positions [batchSize]uint32
	for batch := range s.writes.batches() {
		for i := range batch {
			positions[i] = batch[i].position
		}
		prefetchEntries(t.keys.entries, positions[:len(batch)])
		for i := range batch {
			var state *V
			if batch[i].present {
				state = &batch[i].value
			}
			t.edit(batch[i].position, func(line *timeline.Line[V]) { t.rules.Snapshot(line, s.at, state) })
		}
	}
	if len(t.keys.entries) == 0 {
		t.keys = *newcomers
	} else {
		t.keys.absorb(newcomers)
	}
	t.rules.AddSnapshot(s.at)
}
