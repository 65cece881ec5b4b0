package timewheel

import (
	"cmp"

	"example.com/ashlar.git/internal/index"
)

// A keyedWheel is the store of a DelayQueue of any size.
type keyedWheel[K comparable, V any] struct {
	core[cell[entry[K, V]]]
	slab  slab[entry[K, V]]
	index index.Index[uint32] // of the slab
}

type entry[K comparable, V any] struct {
	Item[K, V]
	hash uint32
}

func newKeyedWheel[K comparable, V any](now int64) *keyedWheel[K, V] {
	w := new(keyedWheel[K, V])
	w.cursor, w.spare = now, spareRoom
	w.near.tieBreak = func(a, b *cell[entry[K, V]]) bool {
		// Times more than 292 years ago share one deadline.
		return cmp.Or(a.item.Due.Compare(b.item.Due), cmp.Compare(a.serial, b.serial)) < 0
	}
	return w
}

func (w *keyedWheel[K, V]) prefetch(hash uint32) { w.index.Prefetch(hash) }

func (w *keyedWheel[K, V]) set(hash uint32, item Item[K, V], due int64) bool {
	n, _ := w.find(hash, item.Key)
	if n == nil {
		n = w.slab.alloc()
		w.index.Insert(hash, n.value.index)
	} else {
		w.slab.renew(n) // a replaced item goes behind the others that are due with it
	}
	n.value.item.Item, n.value.item.hash = item, hash
	w.schedule(n, due)
	return true
}

func (w *keyedWheel[K, V]) get(hash uint32, key K) (v V, ok bool) {
	if n, _ := w.find(hash, key); n != nil {
		return n.value.item.Value, true
	}
	return v, false
}

func (w *keyedWheel[K, V]) delete(hash uint32, key K) (v V, ok bool) {
	if n, indexed := w.find(hash, key); n != nil {
		v, ok = n.value.item.Value, true
		w.remove(n)
		w.release(n, indexed)
	}
	return v, ok
}

func (w *keyedWheel[K, V]) len() int { return w.slab.len }

func (w *keyedWheel[K, V]) snapshot() []Item[K, V] {
	items := make([]Item[K, V], 0, w.slab.len)
	for n := range w.slab.all {
		items = append(items, n.value.item.Item)
	}
	return items
}

// leaving has only the heap to look at: with a tie-break, every node leaves through it.
func (w *keyedWheel[K, V]) leaving() *Item[K, V] {
	if !w.nearIsNext() {
		return nil
	}
	return &w.near.entries[0].node.value.item.Item
}

func (w *keyedWheel[K, V]) step() {
	if n := w.core.step(); n != nil {
		if len(w.near.entries) > 0 {
			w.prefetch(w.near.entries[0].node.value.item.hash) // for the next step
		}
		w.release(n, w.indexed(n))
	}
}

// find returns the node of key and its entry in the index, or nils.
func (w *keyedWheel[K, V]) find(hash uint32, key K) (*node[cell[entry[K, V]]], *uint32) {
	for i := range w.index.Candidates(hash) {
		if n := w.slab.at(*i); n.value.item.Key == key {
			return n, i
		}
	}
	return nil, nil
}

// indexed returns n's entry in the index. It cannot go by key, as a NaN equals nothing.
func (w *keyedWheel[K, V]) indexed(n *node[cell[entry[K, V]]]) (indexed *uint32) {
	for indexed = range w.index.Candidates(n.value.item.hash) {
		if *indexed == n.value.index {
			break
		}
	}
	return indexed
}

// release forgets n, which is out of the core.
func (w *keyedWheel[K, V]) release(n *node[cell[entry[K, V]]], indexed *uint32) {
	w.index.Delete(n.value.item.hash, indexed)
	w.slab.release(n)
	if w.slab.sparse() {
		w.compact()
	}
}

func (w *keyedWheel[K, V]) compact() {
	w.slab.compact(&w.core)
	w.index.Clear()
	w.index.Reserve(w.slab.len)
	for n := range w.slab.all {
		w.index.Insert(n.value.item.hash, n.value.index)
	}
}
