package skiplist

import "sort"

// search returns the place of p, or where it would go.
func (l *list[K, V]) search(p probe[K]) (at place[K, V], found bool) {
	if l.root == nil {
		return l.searchFew(p)
	}
	at.leaf = l.leafFor(p)
	at.position, found = l.searchBlock(at.leaf, p)
	return at, found
}

func (l *list[K, V]) searchFew(p probe[K]) (at place[K, V], found bool) {
	at.position, found = sort.Find(len(l.few), func(i int) int { return l.compareProbes(p, l.probeOf(&l.few[i])) })
	return at, found
}

// leafFor returns the leaf where p belongs, without reading it.
func (l *list[K, V]) leafFor(p probe[K]) *block[K, V] {
	if tail := l.tail; p.key >= tail.keys[tail.Slot(0)] && l.compareProbes(p, tail.probeAt(0)) >= 0 {
		return tail // rising input takes O(1)
	}
	b := l.root
	for range b.level {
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
	for lo < hi {
		middle := int(uint(lo+hi) / 2)
		order := l.compareMembers(b.items[b.Slot(middle)].member, p.member)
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
		position, _ := b.Search(&b.keys, nil, key, 0)
		if b.level == 0 || position == 0 {
			return count + position
		}
		slot := b.Slot(position - 1)
		count += int(b.down().starts[slot])
		b = b.down().children[slot]
	}
}
