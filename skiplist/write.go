package skiplist

import (
	"fmt"
	"reflect"

	"example.com/ashlar.git/hashing"
	"example.com/ashlar.git/internal/ordered"
)

// Add adds member or updates its score, and reports whether it is new. It takes
// O(log n). A NaN is an error.
func (z *SortedSet[M, S]) Add(member M, score S) (added bool, err error) {
	if err := z.check(member, score); err != nil {
		return false, err
	}
	outcome, err := z.add(member, z.hash(member), score, 0)
	return outcome == Added, err
}

// AddIf is Add under a condition.
func (z *SortedSet[M, S]) AddIf(member M, score S, cond Condition) (Outcome, error) {
	if err := cond.validate(); err != nil {
		return Skipped, err
	}
	if err := z.check(member, score); err != nil {
		return Skipped, err
	}
	return z.add(member, z.hash(member), score, cond)
}

// Increment adds delta to the score of member, which starts at 0 if it is new, and
// returns the sum. It takes O(log n). A NaN and integer overflow are errors.
func (z *SortedSet[M, S]) Increment(member M, delta S) (S, error) {
	score, _, err := z.IncrementIf(member, delta, 0)
	return score, err
}

// IncrementIf is Increment under a condition, which judges the sum. It returns the
// score that member has afterwards, or 0 if it has none.
func (z *SortedSet[M, S]) IncrementIf(member M, delta S, cond Condition) (S, Outcome, error) {
	if err := cond.validate(); err != nil {
		return 0, Skipped, err
	}
	hash := z.hash(member)
	old := z.find(member, hash)
	current, sum := S(0), delta
	if old.item != nil {
		current, sum = old.item.value, old.item.value+delta
	}
	if err := z.check(member, delta); err != nil {
		return current, Skipped, err
	}
	outcome := outcomeOf(cond, old.item, sum)
	switch {
	case outcome == Skipped && cond == IfAbsent:
		return current, Skipped, nil
	case isNaN(sum):
		return current, Skipped, fmt.Errorf("%w: the score %v plus %v", ErrNaN, current, delta)
	case carry(current, delta) != 0:
		return current, Skipped, fmt.Errorf("%w: the score %v plus %v does not fit %T", ErrOverflow, current, delta, sum)
	case !outcome.Changed():
		return current, outcome, nil
	}
	p := z.probe(member, sum)
	at, _ := z.list.search(p)
	if err := z.store(at, p, sum, hash, old); err != nil {
		return current, Skipped, err
	}
	return sum, outcome, nil
}

// carry returns 1 if the integer a+b is too large for S, -1 if it is too small,
// and otherwise 0.
func carry[S Score](a, b S) int {
	switch sum := a + b; {
	case b > 0 && sum < a:
		return 1
	case b < 0 && sum > a:
		return -1
	}
	return 0
}

// prepare completes the order of a zero set.
func (z *SortedSet[M, S]) prepare() error {
	if !z.list.resolve() {
		return fmt.Errorf("skiplist: %w %v: it has no natural order, so give NewFunc one", ErrUnsupportedMember, reflect.TypeFor[M]())
	}
	z.list.scoreKind = naturalKind[S]()
	return nil
}

// check returns an error unless the set can hold member with score.
func (z *SortedSet[M, S]) check(member M, score S) error {
	switch {
	case isNaN(score):
		return fmt.Errorf("%w: the score of %v is NaN", ErrNaN, member)
	case z.list.memberKind != stringKind && isNaN(member):
		return fmt.Errorf("%w: the member %v is not equal to itself", ErrNaN, member)
	case z.list.scoreKind == noKind:
		return z.prepare()
	}
	return nil
}

// probe returns the place in the order that member would take now with score.
func (z *SortedSet[M, S]) probe(member M, score S) probe[M] {
	return z.list.setProbe(ordered.Key(score), member, z.list.arrivals)
}

// add is AddIf for arguments that have been checked.
func (z *SortedSet[M, S]) add(member M, hash uint32, score S, cond Condition) (Outcome, error) {
	l, p := &z.list, z.probe(member, score)
	// The member's index entry, its old leaf and its new leaf are three cache misses
	// in a large set. Asking early makes them overlap.
	var at place[M, S]
	if l.len > cachedLen && !l.endsBefore(p) {
		l.locator.index.Prefetch(hash)
		at.leaf = l.leafFor(p)
		l.prefetchInsert(at.leaf)
	}
	old := z.find(member, hash)
	outcome := outcomeOf(cond, old.item, score)
	if !outcome.Changed() {
		return outcome, nil
	}
	if at.leaf != nil {
		at.position, _ = l.searchBlock(at.leaf, p)
	} else {
		at, _ = l.search(p)
	}
	if err := z.store(at, p, score, hash, old); err != nil {
		return Skipped, err
	}
	return outcome, nil
}

// store inserts p's member at the place that a search gave, and removes its old item.
func (z *SortedSet[M, S]) store(at place[M, S], p probe[M], score S, hash uint32, old match[M, S]) error {
	l := &z.list
	switch {
	case old.entry != nil:
		// Inserting first keeps at valid. A split may move the old item, but it then
		// updates the entry.
		leaf, slot := l.insert(at, p, score)
		old.leaf, old.slot = l.locator.resolve(*old.entry)
		leaf.hashes[slot], *old.entry = hash, locationOf(leaf, slot)
		l.remove(old.place(), 1)
		return nil
	case old.item != nil:
		l.remove(old.place(), 1)
		if old.slot < at.position {
			at.position--
		}
	case l.len == MaxLen:
		return fmt.Errorf("%w: it holds %d members", ErrFull, MaxLen)
	}
	leaf, slot := l.insert(at, p, score)
	if l.locator != nil {
		l.locator.remember(leaf, slot, hash)
	} else if leaf != nil {
		z.locateAll(leaf)
	}
	return nil
}

// locateAll makes the locator for a set that has just moved into its first leaf.
func (z *SortedSet[M, S]) locateAll(leaf *block[M, S]) {
	x := new(locator[M, S])
	z.list.locator, z.hasher = x, hashing.NewRandom[M]()
	x.index.Reserve(leaf.Len)
	x.register(leaf)
	for position := range leaf.Len {
		slot := leaf.Slot(position)
		x.remember(leaf, slot, z.hash(leaf.items[slot].member))
	}
}
