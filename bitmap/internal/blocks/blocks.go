// Package blocks is a set of uint64 keys in sorted blocks, at little more than
// eight bytes a key however scattered they are.
//
// The blocks are the leaves of a B+ tree whose nodes count the keys below them.
// A run is a stretch of consecutive members within one block.
package blocks

import (
	"math"
	"slices"
	"unsafe"
)

// A node's width is its number of keys if it is a block, or else of children.
const (
	maxWidth = 256
	minWidth = maxWidth / 4 // for all but the root
)

// Set is a set of keys. The zero value is empty. Its reading methods never write.
type Set struct{ root node }

type node struct {
	keys     []uint64 // a block's members; otherwise keys[i] is the lower bound of children[i+1]
	children []node   // nil in a block
	count    int      // the members in or under this node
}

// Len returns the number of keys.
func (s *Set) Len() int { return s.root.count }

// Add adds key and reports whether it was absent.
func (s *Set) Add(key uint64) bool {
	added := s.root.add(key, everything)
	if s.root.width() > maxWidth {
		s.root = node{children: []node{s.root}, count: s.root.count}
		s.root.split(0)
	}
	return added
}

// Remove removes key and reports whether it was present.
func (s *Set) Remove(key uint64) bool {
	removed := s.root.remove(key, everything)
	if len(s.root.children) == 1 {
		s.root = s.root.children[0]
	}
	return removed
}

// Clone returns a copy that shares nothing with the set.
func (s *Set) Clone() Set { return Set{s.root.clone()} }

// SizeBytes returns the memory that the set refers to.
func (s *Set) SizeBytes() uint64 { return s.root.sizeBytes() }

// everything is the bounds of the root.
var everything = bounds{0, math.MaxUint64}

func (n *node) width() int {
	if n.children == nil {
		return len(n.keys)
	}
	return len(n.children)
}

func (n *node) add(key uint64, b bounds) bool {
	if n.children == nil {
		i, found := b.find(n.keys, key)
		if found {
			return false
		}
		if len(n.keys) == cap(n.keys) {
			// Doubling, as append does, would waste a quarter of the memory.
			n.keys = append(slices.Grow([]uint64(nil), len(n.keys)+min(len(n.keys)+2, 16)), n.keys...)
		}
		n.keys = slices.Insert(n.keys, i, key)
	} else {
		i, b := n.route(key, b)
		if !n.children[i].add(key, b) {
			return false
		}
		if n.children[i].width() > maxWidth {
			n.split(i)
		}
	}
	n.count++
	return true
}

func (n *node) remove(key uint64, b bounds) bool {
	if n.children == nil {
		i, found := b.find(n.keys, key)
		if !found {
			return false
		}
		n.keys = append(n.keys[:i], n.keys[i+1:]...)
		if len(n.keys) < cap(n.keys)/2-16 {
			n.keys = slices.Clone(n.keys)
		}
	} else {
		i, b := n.route(key, b)
		if !n.children[i].remove(key, b) {
			return false
		}
		if n.children[i].width() < minWidth {
			n.join(max(i-1, 0))
		}
	}
	n.count--
	return true
}

// split replaces child i with its two halves.
func (n *node) split(i int) {
	whole := n.children[i]
	half := whole.width() / 2
	var left, right node
	var bound uint64
	if whole.children == nil {
		left, right, bound = newBlock(whole.keys[:half]), newBlock(whole.keys[half:]), whole.keys[half]
	} else {
		left, right = newParent(whole.keys[:half-1], whole.children[:half]), newParent(whole.keys[half:], whole.children[half:])
		bound = whole.keys[half-1]
	}
	n.children[i] = left
	n.children = slices.Insert(n.children, i+1, right)
	n.keys = slices.Insert(n.keys, i, bound)
}

// join merges children i and i+1, and splits them evenly if they are too wide for one.
func (n *node) join(i int) {
	left, right := &n.children[i], n.children[i+1]
	var bound []uint64
	if left.children != nil {
		bound = n.keys[i : i+1]
		left.children = slices.Concat(left.children, right.children)
	}
	left.keys = slices.Concat(left.keys, bound, right.keys)
	left.count += right.count
	n.children = slices.Delete(n.children, i+1, i+2)
	n.keys = slices.Delete(n.keys, i, i+1)
	if left.width() > maxWidth {
		n.split(i)
	}
}

// newBlock and newParent copy their arguments.
func newBlock(keys []uint64) node { return node{keys: slices.Clone(keys), count: len(keys)} }

func newParent(keys []uint64, children []node) node {
	return node{keys: slices.Clone(keys), children: slices.Clone(children), count: total(children)}
}

func total(nodes []node) (count int) {
	for i := range nodes {
		count += nodes[i].count
	}
	return count
}

func (n *node) clone() node {
	c := node{keys: slices.Clone(n.keys), children: slices.Clone(n.children), count: n.count}
	for i := range c.children {
		c.children[i] = c.children[i].clone()
	}
	return c
}

func (n *node) sizeBytes() uint64 {
	size := 8*uint64(cap(n.keys)) + uint64(unsafe.Sizeof(*n))*uint64(cap(n.children))
	for i := range n.children {
		size += n.children[i].sizeBytes()
	}
	return size
}
