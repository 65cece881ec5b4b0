package bitmap

import (
	"iter"
	"math"
	"slices"
	"sort"

	"github.com/RoaringBitmap/roaring/v2"
)

// maxTreeWidth is the most segments or branches in one node of a segmentTree.
const maxTreeWidth = 128

// A segmentTree is a B+ tree of promoted segments, or one node of it. Most sets need
// only one leaf. Nodes split when full and go when empty, but never merge: even a
// leaf of one is small beside that segment's bitmap.
//
// A pointer to a segment is valid until the next insert or filter.
type segmentTree struct {
	leaf     []segment // ascending; nil if there are branches
	branches []branch  // none or at least two, and none of them empty
}

type branch struct {
	base uint64 // the smallest key that belongs here; the first branch also takes all below
	segmentTree
}

func (t *segmentTree) isEmpty() bool { return len(t.leaf) == 0 && t.branches == nil }

// route returns the index of the branch where key belongs.
func (t *segmentTree) route(key uint64) int {
	return sort.Search(len(t.branches)-1, func(i int) bool { return t.branches[i+1].base > key })
}

// searchLeaf returns the index of the first segment that ends at or after key, and whether key is in it.
func searchLeaf(leaf []segment, key uint64) (i int, found bool) {
	base := key &^ lowMask
	for end := len(leaf); i < end; {
		switch mid := (i + end) >> 1; {
		case leaf[mid].base == base:
			return mid, true
		case leaf[mid].base < base:
			i = mid + 1
		default:
			end = mid
		}
	}
	return i, false
}

// find returns the segment of key, or nil.
func (t *segmentTree) find(key uint64) *segment {
	for t.branches != nil {
		t = &t.branches[t.route(key)].segmentTree
	}
	if i, found := searchLeaf(t.leaf, key); found {
		return &t.leaf[i]
	}
	return nil
}

// runFrom returns the first segment that ends at or after key, and the rest of its leaf.
func (t *segmentTree) runFrom(key uint64) []segment {
	if t.branches == nil {
		i, _ := searchLeaf(t.leaf, key)
		return t.leaf[i:]
	}
	for i := t.route(key); i < len(t.branches); i++ {
		if run := t.branches[i].runFrom(key); len(run) > 0 {
			return run
		}
	}
	return nil
}

// rest returns the run that follows the first segment of run.
func (t *segmentTree) rest(run []segment) []segment {
	if t.branches == nil {
		return run[1:]
	}
	return t.restAcrossLeaves(run) // apart, so that rest inlines
}

func (t *segmentTree) restAcrossLeaves(run []segment) []segment {
	if len(run) > 1 {
		return run[1:]
	}
	if next := run[0].base + 1<<32; next != 0 {
		return t.runFrom(next)
	}
	return nil
}

// before returns the last segment that ends below key, or nil.
func (t *segmentTree) before(key uint64) *segment {
	if t.branches == nil {
		if i, _ := searchLeaf(t.leaf, key); i > 0 {
			return &t.leaf[i-1]
		}
		return nil
	}
	for i := t.route(key); i >= 0; i-- {
		if g := t.branches[i].before(key); g != nil {
			return g
		}
	}
	return nil
}

func (t *segmentTree) all() iter.Seq[*segment] { return t.between(0, math.MaxUint64) }

// between iterates over the segments that the keys from first to last touch.
func (t *segmentTree) between(first, last uint64) iter.Seq[*segment] {
	return func(yield func(*segment) bool) {
		run := t.leaf
		if len(run) == 0 || run[0].base|lowMask < first {
			run = t.runFrom(first)
		}
		for len(run) > 0 && run[0].base <= last && yield(&run[0]) {
			run = t.rest(run)
		}
	}
}

// unite takes over lows as members of the segment at base.
func (t *segmentTree) unite(base uint64, lows *roaring.Bitmap) {
	if lows.IsEmpty() {
		return
	}
	if t.isEmpty() {
		t.leaf = []segment{{base: base, lows: lows}}
	} else if g := t.find(base); g != nil {
		g.lows.Or(lows)
	} else {
		t.insert(segment{base: base, lows: lows})
	}
}

// insert adds a segment that the tree lacks.
func (t *segmentTree) insert(g segment) {
	if upper, split := t.insertBelow(g); split {
		*t = segmentTree{branches: []branch{{segmentTree: *t}, upper}}
	}
}

// insertBelow gives up the upper half of a node that has become too wide.
func (t *segmentTree) insertBelow(g segment) (upper branch, split bool) {
	if t.branches == nil {
		i, _ := searchLeaf(t.leaf, g.base)
		if t.leaf = slices.Insert(t.leaf, i, g); len(t.leaf) > maxTreeWidth {
			t.leaf, upper.leaf = halves(t.leaf)
			upper.base = upper.leaf[0].base
			return upper, true
		}
		return upper, false
	}
	i := t.route(g.base)
	if added, split := t.branches[i].insertBelow(g); split {
		if t.branches = slices.Insert(t.branches, i+1, added); len(t.branches) > maxTreeWidth {
			t.branches, upper.branches = halves(t.branches)
			upper.base = upper.branches[0].base
			return upper, true
		}
	}
	return upper, false
}

// filter drops the segments that the keys from first to last touch, unless keep wants them.
func (t *segmentTree) filter(first, last uint64, keep func(*segment) bool) {
	if t.branches == nil {
		from, _ := searchLeaf(t.leaf, first)
		kept, to := from, from
		for ; to < len(t.leaf) && t.leaf[to].base <= last; to++ {
			if keep(&t.leaf[to]) {
				t.leaf[kept] = t.leaf[to]
				kept++
			}
		}
		if kept < to {
			t.leaf = deleteAndShrink(t.leaf, kept, to)
		}
		return
	}
	for from, i := t.route(first), t.route(last); i >= from; i-- {
		if t.branches[i].filter(first, last, keep); t.branches[i].isEmpty() {
			t.branches = deleteAndShrink(t.branches, i, i+1)
		}
	}
	if len(t.branches) == 1 {
		*t = t.branches[0].segmentTree
	}
}

func (t *segmentTree) clone() segmentTree {
	if t.branches == nil {
		leaf := make([]segment, len(t.leaf))
		for i, g := range t.leaf {
			leaf[i] = segment{base: g.base, lows: g.lows.Clone()}
		}
		return segmentTree{leaf: leaf}
	}
	branches := make([]branch, len(t.branches))
	for i := range branches {
		branches[i] = branch{t.branches[i].base, t.branches[i].clone()}
	}
	return segmentTree{branches: branches}
}

func halves[E any](items []E) (lower, upper []E) {
	return slices.Clone(items[:len(items)/2]), slices.Clone(items[len(items)/2:])
}

// deleteAndShrink is [slices.Delete] that gives memory back. It returns nil if nothing is left.
func deleteAndShrink[E any](items []E, from, to int) []E {
	if items = slices.Delete(items, from, to); len(items) <= cap(items)/4 {
		return append([]E(nil), items...)
	}
	return items
}
