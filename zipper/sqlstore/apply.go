package sqlstore

import (
	"context"
	"iter"
	"time"

	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/internal/timeline"
)

// Apply is [zipper.Table.Apply], in one transaction. It reads and writes a key's
// history only from the earliest event on.
func (s *Store[K, V]) Apply(ctx context.Context, events ...zipper.Event[K, V]) (zipper.Changes, error) {
	return s.counted(ctx, nil, func(l *load[K, V]) error {
		for i := range events { // so that MySQL can add their columns before it writes
			if !events[i].Deleted {
				if err := l.widen(&events[i].Value); err != nil {
					return err
				}
			}
		}
		return l.apply(func(yield func(zipper.Event[K, V], error) bool) {
			for _, event := range events {
				if !yield(event, nil) {
					return
				}
			}
		})
	})
}

// ApplySeq is [Store.Apply] for a stream of any length, of which it holds a batch
// at a time. The transaction is open meanwhile, as in [Store.Merge].
func (s *Store[K, V]) ApplySeq(ctx context.Context, events iter.Seq2[zipper.Event[K, V], error]) (zipper.Changes, error) {
	return s.ApplyReport(ctx, events, nil)
}

// ApplyReport is [Store.ApplySeq], and reports each change as [Store.MergeReport] does.
func (s *Store[K, V]) ApplyReport(
	ctx context.Context, events iter.Seq2[zipper.Event[K, V], error], report func(zipper.Change[K, V]) error,
) (zipper.Changes, error) {
	return s.counted(ctx, report, func(l *load[K, V]) error { return l.apply(events) })
}

func (l *load[K, V]) apply(events iter.Seq2[zipper.Event[K, V], error]) error {
	f, read := feed[K, V]{load: l}, 0
	for event, err := range events {
		if err != nil {
			return sourceError("events", read, err)
		}
		if err := f.add(&event); err != nil {
			return err
		}
		if read++; len(f.window.entries) == l.batchRows || len(f.pending) == windowEvents {
			if err := l.write(f.run); err != nil {
				return err
			}
			f.window, f.pending = window[K, V]{}, f.pending[:0]
		}
	}
	if len(f.pending) == 0 {
		return nil
	}
	return l.write(f.run)
}

// windowEvents is large, so that the versions of a busy key are seldom renumbered.
const windowEvents = 1 << 17

// A feed is a batch of events and the window of their keys.
type feed[K comparable, V any] struct {
	*load[K, V]
	window  window[K, V]
	pending []pendingEvent[K, V]
}

type pendingEvent[K comparable, V any] struct {
	entry *entry[K, V]
	at    time.Time
	seq   uint64
	state *V
}

func (f *feed[K, V]) add(event *zipper.Event[K, V]) error {
	state := &event.Value
	if event.Deleted {
		state = nil
	}
	e, state, err := f.admit(&f.window, &event.Key, state, event.At)
	f.pending = append(f.pending, pendingEvent[K, V]{e, event.At, event.Seq, state})
	return err
}

func (f *feed[K, V]) run() error {
	if err := f.read(&f.window); err != nil {
		return err
	}
	for _, event := range f.pending {
		e := event.entry
		at, err := f.rules.Admit(event.at)
		if err != nil {
			return timeline.ForKey(err, e.key)
		}
		var before *V
		if shown := e.line.Get(at); shown != nil && f.report != nil {
			before = new(*shown) // the line is about to change
		}
		outcome, _, err := f.rules.Event(&e.line, at, event.seq, event.state)
		if err != nil {
			return timeline.ForKey(err, e.key)
		}
		if err := f.record(e.key, at, outcome, before, event.state); err != nil {
			return err
		}
	}
	return f.save(&f.window)
}

// admit makes w hold key from this time on. It returns the key's entry, and a copy
// of state as the database will give it back.
func (l *load[K, V]) admit(w *window[K, V], key *K, state *V, from time.Time) (*entry[K, V], *V, error) {
	at, err := l.rules.Admit(from)
	if err != nil {
		return nil, nil, timeline.ForKey(err, *key)
	}
	if len(w.entries) == 0 || at < w.from {
		w.from = at
	}
	cells := make(row, len(l.keys))
	if err := l.splitKey(key, cells); err != nil {
		return nil, nil, err
	}
	e, err := l.entryFor(w, cells)
	if err != nil || state == nil {
		return e, nil, err
	}
	if err := l.widen(state); err != nil {
		return nil, nil, err
	}
	r, err := l.rowOf(e, nil, state)
	if err != nil {
		return nil, nil, err
	}
	state = new(V)
	return e, state, l.join(r, nil, state)
}
