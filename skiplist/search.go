package skiplist

import (
	"sort"
	"strings"
)

// search returns the place of p, or where it would go.
func (l *list[K, V]) search(p probe[K]) (at place[K, V], found bool) {
	switch {
	case l.root == nil:
		return l.searchFew(p)
	case l.endsBefore(p):
		return l.end(), false
	}
	at.leaf = l.leafFor(p)
	if l.scoreKind == noKind {
		l.prefetchItems(at.leaf) // a Map has come for one of them
	} else {
		l.prefetchInsert(at.leaf)
	}
	at.position, found = l.searchBlock(at.leaf, p)
	return at, found
}

// endsBefore reports whether p comes after the last leaf's items, which makes rising
// input take O(1).
func (l *list[K, V]) endsBefore(p probe[K]) bool {
	last := l.tail.Len - 1
	key := l.tail.keys[l.tail.Slot(last)]
	return p.key > key || p.key == key && l.compareProbes(p, l.tail.probeAt(last)) > 0
}

func (l *list[K, V]) searchFew(p probe[K]) (at place[K, V], found bool) {
	at.position, found = sort.Find(len(l.few), func(i int) int { return l.compareProbes(p, l.probeOf(&l.few[i])) })
	return at, found
}

// leafFor returns the leaf where p belongs, without reading it.
func (l *list[K, V]) leafFor(p probe[K]) *block[K, V] {
	b := l.root
	for range b.level {
		l.prefetchChildren(b)
		position, found := l.searchBlock(b, p)
		if !found {
			position = max(position-1, 0)
		}
		b = b.down().children[b.Slot(position)]
	}
	return b
}

// searchBlock returns the position of p in b, or where it would go.
func (l *list[K, V]) searchBlock(b *block[K, V], p probe[K]) (position int, found bool) {
	lo, hi := 0, b.Len
	switch {
	case l.scoreKind != noKind || l.memberKind == stringKind:
		lo, hi = b.Search(&b.keys, &b.ties, p.key, p.tie)
	case l.compare == nil: // a Map of numbers, whose ties are all 0
		lo, hi = b.Search(&b.keys, nil, p.key, 0)
	}
	if lo == hi || l.wordsDecide() {
		return lo, lo < hi
	}
	if hi-lo > 8 && b.level == 1 {
		l.prefetchItems(b)
	}
	for lo < hi {
		middle := int(uint(lo+hi) / 2)
		var order int // as compareMembers, which is too large to be inlined
		if member := b.items[b.Slot(middle)].member; l.compare != nil {
			order = l.compare(member, p.member)
		} else {
			order = strings.Compare(as[string](&member), as[string](&p.member))
		}
		switch {
		case order == 0:
			return middle, true
		case (order < 0) != l.descending:
			lo = middle + 1
		default:
			hi = middle
		}
	}
	return lo, false
}

// countBefore returns the number of items before p, with p itself if inclusive.
func (l *list[K, V]) countBefore(p probe[K], inclusive bool) int {
	at, found := l.search(p)
	if found && inclusive {
		at.position++
	}
	return at.rank()
}

// countKeysBelow returns the number of items whose key is below key.
func (l *list[K, V]) countKeysBelow(key uint64) (count int) {
	if l.root == nil {
		return sort.Search(len(l.few), func(i int) bool { return l.probeOf(&l.few[i]).key >= key })
	}
	for b := l.root; ; {
		l.prefetchChildren(b)
		position, _ := b.Search(&b.keys, nil, key, 0)
		if b.level == 0 || position == 0 {
			return count + position
		}
		slot := b.Slot(position - 1)
		count += int(b.down().starts[slot])
		b = b.down().children[slot]
	}
}

// seek returns the place of a rank below len.
func (l *list[K, V]) seek(rank int) place[K, V] {
	switch {
	case l.root == nil || rank < l.head.Len:
		return place[K, V]{l.head, rank}
	case rank >= l.len-l.tail.Len:
		return place[K, V]{l.tail, rank - (l.len - l.tail.Len)}
	}
	b := l.root
	for range b.level {
		l.prefetchChildren(b)
		_, after := b.Search(&b.down().starts, nil, uint64(rank), 0)
		slot := b.Slot(after - 1)
		rank -= int(b.down().starts[slot])
		b = b.down().children[slot]
	}
	l.prefetchItems(b)
	return place[K, V]{b, rank}
}

// rank returns the number of items before the place.
func (at place[K, V]) rank() int {
	rank := at.position
	for b := at.leaf; b != nil && b.parent != nil; b = b.parent {
		rank += int(b.start())
	}
	return rank
}
