package zipper

import (
	"iter"
	"slices"

	"example.com/ashlar.git/zipper/internal/timeline"
)

// Apply records change events, which may be late, out of order or repeated. Each
// is counted against the history that the ones before it left, and takes O(log n)
// in the facts of its key.
//
// Two events that differ for one key, instant and Seq are [ErrConflict], even if
// a higher Seq outranks both. On any error, none of the events is recorded.
func (t *Table[K, V]) Apply(events ...Event[K, V]) (Changes, error) {
	var f feed[K, V]
	err := t.apply(&f, events)
	return Changes(f.tally), err
}

// ApplySeq is [Table.Apply] for a stream, which it reads to the end before it records
// anything. The source may reuse its buffers. If it fails, nothing changes.
func (t *Table[K, V]) ApplySeq(events iter.Seq2[Event[K, V], error]) (Changes, error) {
	t.setUp(Config[V]{})
	var staged pile[Event[K, V]]
	for event, err := range events {
		if err != nil {
			return Changes{}, sourceError("events", staged.len, err)
		}
		kept := staged.push()
		if *kept = event; !event.Deleted {
			t.rules.Own(&kept.Value)
		}
	}
	f := feed[K, V]{owned: true}
	err := t.apply(&f, staged.blocks()...)
	return Changes(f.tally), err
}

// ApplyReport is [Table.Apply], and also lists the changes.
func (t *Table[K, V]) ApplyReport(events ...Event[K, V]) (Report[K, V], error) {
	var f feed[K, V]
	f.itemized = true
	err := t.apply(&f, events)
	return f.report(), err
}

// A feed is the progress of one call's events. A conflict shows only against the
// events before it, so they are recorded at once, and retracted on failure.
type feed[K comparable, V any] struct {
	ledger[K, V]
	owned   bool  // whether the values have been copied already
	done    int   // events recorded
	repeats []int // those among them that the table had, in order
}

func (t *Table[K, V]) apply(f *feed[K, V], blocks ...[]Event[K, V]) error {
	t.beginWrite()
	complete, repeat := false, false
	defer func() {
		if !complete { // by an error, or a panic in Clone or Equal
			t.retract(f, blocks)
		}
		t.endWrite()
	}()
	for _, events := range blocks {
		for i := range events {
			if repeat { // noted only now that something can fail after it, so that one event allocates nothing
				f.repeats = append(f.repeats, f.done-1)
			}
			if i%batchSize == 0 && len(events)-i > 2 {
				t.warm(events[i:min(i+batchSize, len(events))])
			}
			added, err := t.record(f, &events[i])
			if err != nil {
				return timeline.ForKey(err, events[i].Key)
			}
			f.done, repeat = f.done+1, !added
		}
	}
	complete = true
	return nil
}

// warm brings the entries of a batch of events into the cache.
func (t *Table[K, V]) warm(events []Event[K, V]) {
	var hashes, positions [batchSize]uint32
	for i := range events {
		hashes[i] = t.keys.hash(events[i].Key)
	}
	t.keys.guessMany(hashes[:len(events)], positions[:len(events)])
}

// record reports whether the event is new to the table.
func (t *Table[K, V]) record(f *feed[K, V], event *Event[K, V]) (added bool, err error) {
	at, err := t.rules.Admit(event.At)
	if err != nil {
		return false, err
	}
	var state *V
	if !event.Deleted {
		if t.incoming, state = event.Value, &t.incoming; !f.owned {
			t.rules.Own(state)
		}
	}
	position, err := t.place(event.Key)
	if err != nil {
		return false, err
	}
	t.edit(position, func(line *timeline.Line[V]) {
		var before V
		if f.itemized {
			before, _ = unpack(line.Get(at))
		}
		var outcome timeline.Outcome
		outcome, added, err = t.rules.Event(line, at, event.Seq, state)
		f.add(event.Key, at, outcome, &before, state)
	})
	return added, err
}

// retract undoes the events that f recorded, and its counts.
func (t *Table[K, V]) retract(f *feed[K, V], blocks [][]Event[K, V]) {
	for i, event := range slices.Concat(blocks...)[:f.done] {
		if _, repeat := slices.BinarySearch(f.repeats, i); !repeat {
			t.edit(t.keys.find(event.Key), func(line *timeline.Line[V]) { t.rules.Retract(line, timeline.Clamp(event.At), event.Seq) })
		}
	}
	f.ledger = ledger[K, V]{}
}
