package timewheel

import (
	"cmp"
	"slices"
)

// A shortList is the store of a queue until it outgrows fewNodes items: a wheel
// and an index would take more memory than the items do. They are kept in the
// order in which they leave.
type shortList[K comparable, V any] []listed[K, V]

type listed[K comparable, V any] struct {
	Item[K, V]
	due int64
}

func (*shortList[K, V]) prefetch(uint32) {}

func (l *shortList[K, V]) set(hash uint32, item Item[K, V], due int64) bool {
	if l.delete(hash, item.Key); len(*l) == fewNodes {
		return false
	}
	i := len(*l)
	for i > 0 && cmp.Or(cmp.Compare(due, (*l)[i-1].due), item.Due.Compare((*l)[i-1].Due)) < 0 {
		i--
	}
	*l = slices.Insert(withRoom(*l), i, listed[K, V]{item, due})
	return true
}

func (l *shortList[K, V]) get(_ uint32, key K) (v V, ok bool) {
	if i := l.find(key); i >= 0 {
		return (*l)[i].Value, true
	}
	return v, false
}

func (l *shortList[K, V]) delete(_ uint32, key K) (v V, ok bool) {
	if i := l.find(key); i >= 0 {
		v, ok = (*l)[i].Value, true
		l.remove(i)
	}
	return v, ok
}

func (l *shortList[K, V]) len() int { return len(*l) }

func (l *shortList[K, V]) snapshot() []Item[K, V] {
	items := make([]Item[K, V], len(*l))
	for i, e := range *l {
		items[i] = e.Item
	}
	return items
}

func (l *shortList[K, V]) next() int64 {
	if len(*l) == 0 {
		return never
	}
	return (*l)[0].due
}

func (l *shortList[K, V]) ready(now int64) bool { return l.next() <= now }

func (l *shortList[K, V]) leaving() *Item[K, V] { return &(*l)[0].Item }

func (l *shortList[K, V]) step() { l.remove(0) }

func (l *shortList[K, V]) find(key K) int {
	for i := range *l {
		if (*l)[i].Key == key {
			return i
		}
	}
	return -1
}

func (l *shortList[K, V]) remove(i int) { *l = slices.Delete(*l, i, i+1) }
