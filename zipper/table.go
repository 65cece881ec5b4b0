package zipper

import (
	"time"

	"example.com/ashlar.git/hashing"
	"example.com/ashlar.git/internal/mem"
	"example.com/ashlar.git/zipper/internal/timeline"
)

// A Table is the history of a set of keyed rows, in memory. The zero Table is
// empty and has the default [Config]. A Table must not be copied; see [Table.Clone].
//
// Keys compare with ==. Values are copied when they are stored, and those that come
// back are read-only.
//
// A Table is not safe for concurrent use, but its reading methods never write, so
// a [sync.RWMutex] is enough. It may be changed from within its iterators, much as a
// map may: each key comes at most once, as it is when its turn comes, and keys
// that are added meanwhile need not come.
type Table[K comparable, V any] struct {
	keys  directory[K, V]
	rules timeline.Rules[V]
	open  int // keys whose last version has no end

	// generation counts writes, so that iterators and merges notice those of their
	// callers. It is 0 until the table is set up.
	generation uint64

	// incoming holds a value while it is stored, which keeps the caller's off the heap.
	incoming V
}

// New returns an empty table. Every Config is valid, so the error is nil.
func New[K comparable, V any](cfg Config[V]) (*Table[K, V], error) {
	t := new(Table[K, V])
	t.setUp(cfg)
	return t, nil
}

func (t *Table[K, V]) setUp(cfg Config[V]) {
	if t.generation == 0 {
		t.keys.hasher, t.rules, t.generation = hashing.NewRandom[K](), timeline.NewRules(cfg.Equal, cfg.Clone), 1
	}
}

// beginWrite comes before any change, and endWrite after it.
func (t *Table[K, V]) beginWrite() {
	t.setUp(Config[V]{})
	t.generation++
}

func (t *Table[K, V]) endWrite() {
	t.incoming = *new(V)
	t.keys.compact()
}

// edit changes the line at a position, and removes its key if no fact is left.
func (t *Table[K, V]) edit(position uint32, change func(*timeline.Line[V])) {
	line := &t.keys.entries[position].line
	wasOpen := line.Open()
	change(line)
	switch {
	case line.Open() && !wasOpen:
		t.open++
	case wasOpen && !line.Open():
		t.open--
	}
	if line.Empty() {
		t.keys.remove(position)
	}
}

// editAll is edit for every key.
func (t *Table[K, V]) editAll(change func(*timeline.Line[V])) {
	for i := range t.keys.entries {
		if !t.keys.entries[i].line.Empty() {
			t.edit(uint32(i), change)
		}
	}
}

// place returns the position of key, for an edit that adds a fact.
func (t *Table[K, V]) place(key K) (uint32, error) {
	if !findable(key) {
		return missing, timeline.ErrUnequalKey
	}
	position, _ := t.keys.findOrAdd(key, t.keys.hash(key))
	return position, nil
}

// findable reports whether key equals itself, which it does unless it holds a NaN.
func findable[K comparable](key K) bool {
	same := key
	return same == key
}

// Len returns the number of current keys: those whose last version ends [Forever].
func (t *Table[K, V]) Len() int { return t.open }

// Snapshots returns the times of the snapshots after the horizon, oldest first.
func (t *Table[K, V]) Snapshots() []time.Time { return t.rules.Snapshots() }

// Horizon returns the time up to which [Table.Prune] or [Table.Import] has settled
// the history, or the zero time.
func (t *Table[K, V]) Horizon() time.Time { return t.rules.Horizon().UTC() }

// Clear removes every key, every snapshot and the horizon, and keeps the [Config].
func (t *Table[K, V]) Clear() {
	t.beginWrite()
	t.keys, t.rules.Calendar, t.open = directory[K, V]{hasher: t.keys.hasher}, timeline.Calendar{}, 0
}

// Clone returns a table that changes independently. The two share their read-only values.
func (t *Table[K, V]) Clone() *Table[K, V] {
	clone := *t
	clone.rules.Calendar, clone.keys.index = t.rules.Clone(), t.keys.index.Clone()
	clone.keys.entries = mem.Make[entry[K, V]](len(t.keys.entries))
	for i := range t.keys.entries {
		e := &t.keys.entries[i]
		clone.keys.entries[i] = entry[K, V]{e.key, e.line.Clone()}
	}
	return &clone
}

// The compiler exports another package's small functions for inlining only if it has
// inlined them here. Without an instance here, a program's own would call each one.
var _ *Table[int, int]
