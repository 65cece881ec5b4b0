package skiplist

import "iter"

// A MapRange selects keys of a [Map] to list, count or remove. It follows the rules
// of [Range]: it is resolved afresh at each use; bounds intersect and apply first,
// then Reverse, then Limit. It is as safe for concurrent use as its map. Make one
// with [Map.Range] or [Map.ByRank].
type MapRange[K, V any] struct {
	list *list[K, V]
	selection[K]
}

// Range selects all keys.
func (m *Map[K, V]) Range() MapRange[K, V] { return MapRange[K, V]{list: &m.list} }

// ByRank selects the ranks from start to stop, as [SortedSet.ByRank] does.
func (m *Map[K, V]) ByRank(start, stop int) MapRange[K, V] {
	return MapRange[K, V]{&m.list, selection[K]{start: start, stop: stop, ranked: true}}
}

// AtLeast keeps the keys that are key or more.
func (r MapRange[K, V]) AtLeast(key K) MapRange[K, V] {
	r.list.tighten(&r.lower, lowerSide, key, false)
	return r
}

// Above keeps the keys that are more than key.
func (r MapRange[K, V]) Above(key K) MapRange[K, V] {
	r.list.tighten(&r.lower, lowerSide, key, true)
	return r
}

// AtMost keeps the keys that are key or less.
func (r MapRange[K, V]) AtMost(key K) MapRange[K, V] {
	r.list.tighten(&r.upper, upperSide, key, false)
	return r
}

// Below keeps the keys that are less than key.
func (r MapRange[K, V]) Below(key K) MapRange[K, V] {
	r.list.tighten(&r.upper, upperSide, key, true)
	return r
}

// Reverse turns the direction round.
func (r MapRange[K, V]) Reverse() MapRange[K, V] {
	r.reverse = !r.reverse
	return r
}

// Limit skips offset keys and keeps the next count, as [Range.Limit] does.
func (r MapRange[K, V]) Limit(offset, count int) MapRange[K, V] {
	r.offset, r.count, r.limited = offset, count, true
	return r
}

// All yields the selected keys and their values, in O(log n) and then O(1) for
// each. The loop may change the map, as [Map] describes.
func (r MapRange[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for _, it := range r.list.walk(r.resolve()) {
			if !yield(it.member, it.value) {
				return
			}
		}
	}
}

// Len returns the number of selected keys, in O(log n).
func (r MapRange[K, V]) Len() int { return r.resolve().len() }

// Remove deletes the selected keys from the map and returns how many there were.
func (r MapRange[K, V]) Remove() int {
	ranks := r.resolve()
	r.list.removeRanks(ranks.lo, ranks.hi)
	return ranks.len()
}

func (r *MapRange[K, V]) resolve() span {
	return r.limit(r.list.between(&r.selection, r.ranks(r.list.len), r.list.mapProbe))
}
