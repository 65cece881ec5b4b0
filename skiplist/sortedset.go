package skiplist

import (
	"cmp"
	"iter"

	"golang.org/x/exp/constraints"

	"example.com/ashlar.git/hashing"
)

// Score is any integer or floating-point type. Integer scores are exact.
type Score interface {
	constraints.Integer | constraints.Float
}

// MaxLen is the most members that a [SortedSet] holds.
const MaxLen = 1 << 29

// Config sets the order of a [SortedSet]. The zero value is Redis's: rising scores,
// and equal scores by member.
type Config struct {
	// Descending makes rank 0 the highest score. Ties by member are reversed too,
	// as in ZREVRANGE.
	Descending bool

	// ByArrival puts first, among equal scores, the member that got there first.
	// An update that leaves a score unchanged keeps the member's place.
	ByArrival bool
}

// A SortedSet holds unique members in the order of their scores. Ranks count from 0.
//
// The zero value is an empty set with the zero [Config], if members are strings or
// numbers. A SortedSet must not be copied; use Clone. It is not safe for concurrent
// use, but reading methods never write, so a [sync.RWMutex] is enough.
//
// A loop over any of its iterators may change the set. It sees, once each, the
// members that were selected when it began and have not been removed or given
// another score since.
type SortedSet[M comparable, S Score] struct {
	list   list[M, S]
	hasher hashing.Random[M] // made with the list's locator
}

// The compiler passes on the bodies of other packages' small functions only if it has
// inlined them here. Without an instance of its own, a user's would call each one.
var _ SortedSet[string, float64]

// An Entry is a member with its score and its rank in the whole set.
type Entry[M comparable, S Score] struct {
	Rank   int
	Member M
	Score  S
}

// New returns an empty set.
func New[M cmp.Ordered, S Score](cfg Config) *SortedSet[M, S] { return NewFunc[M, S](nil, cfg) }

// NewFunc returns an empty set whose members are ordered by compare, which must
// return 0 only for members that are ==.
func NewFunc[M comparable, S Score](compare func(a, b M) int, cfg Config) *SortedSet[M, S] {
	z := new(SortedSet[M, S])
	z.list.ordering = ordering[M, S]{compare: compare, descending: cfg.Descending, byArrival: cfg.ByArrival}
	_ = z.prepare() // the first write reports it
	return z
}

// Config returns the set's order.
func (z *SortedSet[M, S]) Config() Config {
	return Config{Descending: z.list.descending, ByArrival: z.list.byArrival}
}

// Len returns the number of members.
func (z *SortedSet[M, S]) Len() int { return z.list.len }

// Contains reports whether member is in the set, in O(1).
func (z *SortedSet[M, S]) Contains(member M) bool { return z.find(member, z.hash(member)).item != nil }

// Score returns the score of member, in O(1).
func (z *SortedSet[M, S]) Score(member M) (S, bool) {
	if it := z.find(member, z.hash(member)).item; it != nil {
		return it.value, true
	}
	return 0, false
}

// Rank returns the number of members before member, in O(log n).
func (z *SortedSet[M, S]) Rank(member M) (int, bool) {
	found := z.find(member, z.hash(member))
	if found.item == nil {
		return 0, false
	}
	return found.place().rank(), true
}

// SharedRank is Rank with equal scores sharing the rank of the first of them, in
// O(log n). Add 1 for the standings of a competition: 1, 1, 3.
func (z *SortedSet[M, S]) SharedRank(member M) (int, bool) {
	it := z.find(member, z.hash(member)).item
	if it == nil {
		return 0, false
	}
	return z.list.countKeysBelow(z.list.probeOf(it).key), true
}

// At returns the member at rank, in O(log n). A negative rank counts from the end.
func (z *SortedSet[M, S]) At(rank int) (M, S, bool) { return z.list.at(rank) }

// Remove removes member and reports whether it was there, in O(log n).
func (z *SortedSet[M, S]) Remove(member M) bool { return z.remove(member, z.hash(member)) }

func (z *SortedSet[M, S]) remove(member M, hash uint32) bool {
	found := z.find(member, hash)
	if found.item == nil {
		return false
	}
	at := found.place()
	if found.entry != nil {
		z.list.locator.index.Delete(hash, found.entry)
	}
	z.list.remove(at, 1)
	return true
}

// PopFirst removes and returns the member of rank 0, in O(log n).
func (z *SortedSet[M, S]) PopFirst() (M, S, bool) { return z.list.pop(0) }

// PopLast removes and returns the member of the last rank, in O(log n).
func (z *SortedSet[M, S]) PopLast() (M, S, bool) { return z.list.pop(z.list.len - 1) }

// Clear removes all members and releases their memory.
func (z *SortedSet[M, S]) Clear() { z.list.clear() }

// Clone returns an independent copy, in O(n). Cursors of the set work on it too.
func (z *SortedSet[M, S]) Clone() *SortedSet[M, S] { return &SortedSet[M, S]{z.list.clone(), z.hasher} }

// All yields the members and their scores from the first rank to the last. The
// loop may change the set, as [SortedSet] describes.
func (z *SortedSet[M, S]) All() iter.Seq2[M, S] { return z.list.all(false) }

// Backward is All from the last rank to the first.
func (z *SortedSet[M, S]) Backward() iter.Seq2[M, S] { return z.list.all(true) }

// A match is where a member was found. Its item is nil if it was not.
type match[M, S any] struct {
	item  *item[M, S]
	leaf  *block[M, S] // nil in a list of few
	slot  int
	entry *location // nil in a list of few
}

func (m match[M, S]) place() place[M, S] {
	if m.leaf == nil {
		return place[M, S]{nil, m.slot}
	}
	return place[M, S]{m.leaf, m.leaf.Position(m.slot)}
}

// hash returns the hash of member, or 0 while the set is too small to need one.
func (z *SortedSet[M, S]) hash(member M) uint32 {
	if z.list.locator == nil {
		return 0
	}
	return uint32(z.hasher.Sum(member))
}

func (z *SortedSet[M, S]) find(member M, hash uint32) (found match[M, S]) {
	x := z.list.locator
	if x == nil {
		for i := range z.list.few {
			if it := &z.list.few[i]; it.member == member {
				return match[M, S]{item: it, slot: i}
			}
		}
		return found
	}
	for entry := range x.index.Candidates(hash) {
		if leaf, slot := x.resolve(*entry); leaf.items[slot].member == member {
			found = match[M, S]{&leaf.items[slot], leaf, slot, entry}
			break
		}
	}
	return found
}
