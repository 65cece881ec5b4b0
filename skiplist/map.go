package skiplist

import (
	"cmp"
	"fmt"
	"iter"
	"reflect"
)

// A Map is a map in the order of its keys, with ranks. Calls on one key take O(log n).
//
// The zero value is an empty map, if keys are strings or numbers. A Map must not be
// copied; use Clone. It is not safe for concurrent use, but reading methods never
// write, so a [sync.RWMutex] is enough.
//
// A loop over any of its iterators may change the map. It sees, once each and with
// their current values, the keys that were selected when it began and have not been
// deleted since.
type Map[K, V any] struct{ list list[K, V] }

// NewMap returns an empty map that orders keys as [cmp.Compare] does: NaN is one
// key, before all others, and -0 is 0.
func NewMap[K cmp.Ordered, V any]() *Map[K, V] { return NewMapFunc[K, V](nil) }

// NewMapFunc returns an empty map that orders keys by compare. Keys for which it
// returns 0 are one key.
func NewMapFunc[K, V any](compare func(a, b K) int) *Map[K, V] {
	m := new(Map[K, V])
	m.list.compare = compare
	m.list.resolve()
	return m
}

// Len returns the number of keys.
func (m *Map[K, V]) Len() int { return m.list.len }

// Set gives key a value, and returns the one it replaced. It panics if the keys
// have neither a natural order nor one from [NewMapFunc].
func (m *Map[K, V]) Set(key K, value V) (old V, replaced bool) {
	l := &m.list
	if l.len == 0 && !l.resolve() {
		panic(fmt.Sprintf("skiplist: the key type %v has no natural order, so give NewMapFunc one", reflect.TypeFor[K]()))
	}
	p := l.mapProbe(key)
	at, found := l.search(p)
	if found {
		it := l.itemAt(at)
		old, it.value = it.value, value
	} else {
		l.insert(at, p, value)
	}
	return old, found
}

// Get returns the value of key.
func (m *Map[K, V]) Get(key K) (value V, ok bool) {
	at, ok := m.list.search(m.list.mapProbe(key))
	if ok {
		value = m.list.itemAt(at).value
	}
	return value, ok
}

// Contains reports whether key is in the map.
func (m *Map[K, V]) Contains(key K) bool {
	_, found := m.list.search(m.list.mapProbe(key))
	return found
}

// Delete removes key, and returns the value it had and whether it had one.
func (m *Map[K, V]) Delete(key K) (old V, deleted bool) {
	at, found := m.list.search(m.list.mapProbe(key))
	if found {
		old = m.list.itemAt(at).value
		m.list.remove(at, 1)
	}
	return old, found
}

// Floor returns the greatest key that is key or less.
func (m *Map[K, V]) Floor(key K) (K, V, bool) {
	at, found := m.list.search(m.list.mapProbe(key))
	if !found {
		at.position-- // a search gives position 0 only before the first key
	}
	return m.entryAt(at)
}

// Ceiling returns the least key that is key or more.
func (m *Map[K, V]) Ceiling(key K) (K, V, bool) {
	at, _ := m.list.search(m.list.mapProbe(key))
	if at.leaf != nil && at.position == at.leaf.Len && at.leaf.next != nil {
		at = place[K, V]{at.leaf.next, 0}
	}
	return m.entryAt(at)
}

// entryAt returns what is at a place, which may lie just outside the map.
func (m *Map[K, V]) entryAt(at place[K, V]) (key K, value V, ok bool) {
	if at.position < 0 || at == m.list.end() {
		return key, value, false
	}
	it := m.list.itemAt(at)
	return it.member, it.value, true
}

// Rank returns the number of keys less than key, and whether key is in the map.
func (m *Map[K, V]) Rank(key K) (int, bool) {
	at, found := m.list.search(m.list.mapProbe(key))
	return at.rank(), found
}

// At returns the key at rank. A negative rank counts from the end.
func (m *Map[K, V]) At(rank int) (K, V, bool) { return m.list.at(rank) }

// PopFirst removes and returns the least key.
func (m *Map[K, V]) PopFirst() (K, V, bool) { return m.list.pop(0) }

// PopLast removes and returns the greatest key.
func (m *Map[K, V]) PopLast() (K, V, bool) { return m.list.pop(m.list.len - 1) }

// Clear removes all keys and releases their memory.
func (m *Map[K, V]) Clear() { m.list.clear() }

// Clone returns a copy, in O(n). Keys and values are copied by assignment.
func (m *Map[K, V]) Clone() *Map[K, V] { return &Map[K, V]{m.list.clone()} }

// All yields the keys in rising order with their values. The loop may change the
// map, as [Map] describes.
func (m *Map[K, V]) All() iter.Seq2[K, V] { return m.list.all(false) }

// Backward is All in falling order.
func (m *Map[K, V]) Backward() iter.Seq2[K, V] { return m.list.all(true) }
