package timeline

import "slices"

// fanout is the size at which a node splits.
const fanout = 64

// A tree is a B+ tree of facts by rank that also counts edges, so that a version's
// bounds and number take O(log n) however many facts it spans. Nearly every tree
// is a single leaf: a sorted slice. Removal drops empty nodes and merges none.
type tree[V any] struct {
	facts    []stored[V]  // in a leaf
	branches *[]branch[V] // otherwise; a pointer keeps a leaf small
}

type branch[V any] struct {
	first  rank
	counts counts
	tree[V]
}

func (t *tree[V]) width() int {
	if t.branches != nil {
		return len(*t.branches)
	}
	return len(t.facts)
}

// through returns how many facts of a leaf are at or before k.
func (t *tree[V]) through(k rank) int {
	low, high := 0, len(t.facts)
	for low < high {
		if middle := int(uint(low+high) >> 1); k.less(t.facts[middle].rank()) {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low
}

// branchFor returns the last branch that starts at or before k, or else the first.
func (t *tree[V]) branchFor(k rank) (int, *branch[V]) {
	branches := *t.branches
	low, high := 0, len(branches)-1
	for low < high {
		if middle := int(uint(low+high+1) >> 1); k.less(branches[middle].first) {
			high = middle - 1
		} else {
			low = middle
		}
	}
	return low, &branches[low]
}

// around returns the last fact at or before k, and the first one after it.
func (t *tree[V]) around(k rank) (floor, above *stored[V]) {
	var following *tree[V]
	for t.branches != nil {
		i, b := t.branchFor(k)
		if i+1 < len(*t.branches) {
			following = &(*t.branches)[i+1].tree
		}
		t = &b.tree
	}
	i := t.through(k)
	if i > 0 {
		floor = &t.facts[i-1]
	}
	if i < len(t.facts) {
		above = &t.facts[i]
	} else if following != nil {
		above = following.oldest()
	}
	return floor, above
}

// oldest returns the first fact of a tree that is not empty.
func (t *tree[V]) oldest() *stored[V] {
	for t.branches != nil {
		t = &(*t.branches)[0].tree
	}
	return &t.facts[0]
}

// count sums up the facts at or before k.
func (t *tree[V]) count(k rank) (c counts) {
	for t.branches != nil {
		i, b := t.branchFor(k)
		for j := range i {
			c = c.plus((*t.branches)[j].counts)
		}
		t = &b.tree
	}
	for i := range t.through(k) {
		c = c.plus(t.facts[i].counts())
	}
	return c
}

// nthEdge returns the edge that has n edges before it, or nil.
func (t *tree[V]) nthEdge(n int) *stored[V] {
	if t.branches != nil {
		for i := range *t.branches {
			b := &(*t.branches)[i]
			if n < b.counts.edges {
				return b.nthEdge(n)
			}
			n -= b.counts.edges
		}
	}
	for i := range t.facts {
		if n -= t.facts[i].counts().edges; n < 0 {
			return &t.facts[i]
		}
	}
	return nil
}

// leavesAfter yields the facts after k, in order, a leaf at a time.
func (t *tree[V]) leavesAfter(k rank, yield func([]stored[V]) bool) bool {
	if t.branches == nil {
		return yield(t.facts[t.through(k):])
	}
	first, _ := t.branchFor(k)
	for i := first; i < len(*t.branches); i++ {
		if !(*t.branches)[i].leavesAfter(k, yield) {
			return false
		}
	}
	return true
}

// set adds f to the root t, in place of any fact of the same rank.
func (t *tree[V]) set(f ref[V]) {
	if t.insert(f); t.width() == fanout {
		left, right := t.halves()
		*t = tree[V]{branches: &[]branch[V]{left, right}}
	}
}

// push is set for a fact that comes after all the others.
func (t *tree[V]) push(f ref[V]) {
	leaf := t
	for leaf.branches != nil {
		leaf = &leaf.lastBranch().tree
	}
	if len(leaf.facts) == fanout-1 {
		t.set(f)
		return
	}
	leaf.facts = append(leaf.facts, stored[V]{f.head, *f.value})
	for ; t != leaf; t = &t.lastBranch().tree {
		t.lastBranch().counts = t.lastBranch().counts.plus(f.counts())
	}
}

func (t *tree[V]) lastBranch() *branch[V] { return &(*t.branches)[len(*t.branches)-1] }

// insert returns the change in t's counts. It may leave t full.
func (t *tree[V]) insert(f ref[V]) counts {
	k := f.rank()
	if t.branches == nil {
		i := t.through(k)
		if i > 0 && t.facts[i-1].rank() == k {
			old := t.facts[i-1].counts()
			t.facts[i-1] = f.copy()
			return f.counts().minus(old)
		}
		t.facts = slices.Insert(t.facts, i, f.copy())
		return f.counts()
	}
	i, b := t.branchFor(k)
	change := b.insert(f)
	if b.counts = b.counts.plus(change); k.less(b.first) {
		b.first = k
	}
	if b.width() == fanout {
		left, right := b.halves()
		*t.branches = slices.Replace(*t.branches, i, i+1, left, right)
	}
	return change
}

// halves splits a full node into two that waste no capacity.
func (t *tree[V]) halves() (left, right branch[V]) {
	part := func(from, to int) (b branch[V]) {
		if t.branches == nil {
			b.facts = slices.Clone(t.facts[from:to])
		} else {
			b.branches = new(slices.Clone((*t.branches)[from:to]))
		}
		b.first, b.counts = b.oldest().rank(), b.count(endOf(Forever))
		return b
	}
	return part(0, fanout/2), part(fanout/2, fanout)
}

// remove deletes the fact of rank k, which must exist, and returns its counts.
func (t *tree[V]) remove(k rank) counts {
	if t.branches == nil {
		i := t.through(k) - 1
		removed := t.facts[i].counts()
		t.facts = slices.Delete(t.facts, i, i+1)
		return removed
	}
	i, b := t.branchFor(k)
	removed := b.remove(k)
	if b.width() > 0 {
		b.first, b.counts = b.oldest().rank(), b.counts.minus(removed)
	} else if *t.branches = slices.Delete(*t.branches, i, i+1); len(*t.branches) == 0 {
		t.branches = nil
	}
	return removed
}

func (t *tree[V]) clone() tree[V] {
	if t.branches == nil {
		return tree[V]{facts: slices.Clone(t.facts)}
	}
	branches := slices.Clone(*t.branches)
	for i := range branches {
		branches[i].tree = branches[i].clone()
	}
	return tree[V]{branches: &branches}
}
