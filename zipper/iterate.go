package zipper

import (
	"iter"
	"time"

	"example.com/ashlar.git/zipper/internal/timeline"
)

// AsOf yields the rows that the table held at this time, in no particular order.
// See [Table] for changes made meanwhile.
func (t *Table[K, V]) AsOf(at time.Time) iter.Seq2[K, V] {
	when := timeline.Clamp(at)
	return func(yield func(K, V) bool) {
		for e := range t.entries() {
			if state := e.line.Get(when); state != nil && !yield(e.key, *state) {
				return
			}
		}
	}
}

// Current yields the rows whose last version has no end, as [Table.AsOf] does.
func (t *Table[K, V]) Current() iter.Seq2[K, V] { return t.AsOf(forever) }

// Diff yields each key whose state at to is not, by Equal, what it was at from, in
// no particular order. See [Table] for changes made meanwhile.
func (t *Table[K, V]) Diff(from, to time.Time) iter.Seq[Change[K, V]] {
	start, end := timeline.Clamp(from), timeline.Clamp(to)
	return func(yield func(Change[K, V]) bool) {
		for e := range t.entries() {
			if !e.line.ChangesAfter(min(start, end)) {
				continue
			}
			before, after := e.line.Get(start), e.line.Get(end)
			if outcome := t.rules.Compare(before, after); outcome.Differs() && !yield(changeOf(e.key, end, outcome, before, after)) {
				return
			}
		}
	}
}

// History yields the versions of key, oldest first. If the table changes meanwhile,
// the rest are those that the first such change left.
func (t *Table[K, V]) History(key K) iter.Seq[Version[K, V]] {
	return func(yield func(Version[K, V]) bool) {
		if position := t.keys.find(key); position != missing {
			t.versions(&t.keys.entries[position], timeline.Never, timeline.Forever, yield)
		}
	}
}

// All yields every version: the [Table.History] of each key, with the keys in no
// particular order. See [Table] for changes made meanwhile.
func (t *Table[K, V]) All() iter.Seq[Version[K, V]] {
	return t.Overlapping(time.Time{}, forever)
}

// Overlapping is [Table.All] for the versions that hold at some time in [from, to).
// They come whole, not cut to the period.
func (t *Table[K, V]) Overlapping(from, to time.Time) iter.Seq[Version[K, V]] {
	start, end := timeline.Clamp(from), timeline.Clamp(to)
	return func(yield func(Version[K, V]) bool) {
		for e := range t.entries() {
			if !t.versions(e, start, end, yield) {
				return
			}
		}
	}
}

// entries yields the entry of each key, and perhaps holes. Once the table has
// changed, the array that it began with serves only as a list of keys.
func (t *Table[K, V]) entries() iter.Seq[*entry[K, V]] {
	return func(yield func(*entry[K, V]) bool) {
		entries, generation := t.keys.entries, t.generation
		for i := range entries {
			e := &entries[i]
			if t.generation != generation {
				if e = t.latest(e); e == nil {
					continue
				}
			}
			if !yield(e) {
				return
			}
		}
	}
}

// latest returns the entry that the key of an outdated one has now, or nil.
func (t *Table[K, V]) latest(outdated *entry[K, V]) *entry[K, V] {
	if !outdated.line.Empty() {
		if position := t.keys.find(outdated.key); position != missing {
			return &t.keys.entries[position]
		}
	}
	return nil
}

// versions yields those of one entry that overlap [from, to), and reports whether yield wants more.
func (t *Table[K, V]) versions(e *entry[K, V], from, to timeline.Time, yield func(Version[K, V]) bool) bool {
	if start, value := e.line.Sole(); value != nil {
		return max(start, from) >= to || yield(Version[K, V]{Key: e.key, Value: *value, From: start.UTC(), To: forever, Number: 1})
	}
	return t.severalVersions(e, from, to, yield)
}

func (t *Table[K, V]) severalVersions(e *entry[K, V], from, to timeline.Time, yield func(Version[K, V]) bool) bool {
	key, generation, more := e.key, t.generation, true
	t.rules.Versions(&e.line, from, to, func(span timeline.Span[V]) bool {
		more, from = yield(versionOf(key, span)), span.To
		return more && t.generation == generation
	})
	if !more || t.generation == generation {
		return more
	}
	// Copy the rest, so that a loop that keeps adding versions still ends.
	var rest []Version[K, V]
	if position := t.keys.find(key); position != missing {
		t.rules.Versions(&t.keys.entries[position].line, from, to, func(span timeline.Span[V]) bool {
			if span.From >= from {
				rest = append(rest, versionOf(key, span))
			}
			return true
		})
	}
	for _, version := range rest {
		if !yield(version) {
			return false
		}
	}
	return true
}

func versionOf[K comparable, V any](key K, span timeline.Span[V]) Version[K, V] {
	return Version[K, V]{Key: key, Value: *span.Value, From: span.From.UTC(), To: span.To.UTC(), Number: span.Number}
}
