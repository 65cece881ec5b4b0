package hashring

import (
	"slices"

	"example.com/ashlar.git/hashing"
)

// Get returns the value of the node that holds key, or false if no node is up.
func (r *Ring[V]) Get(key string) (value V, ok bool) {
	s := r.current.Load()
	switch {
	case s != nil && s.direct != nil:
		return s.values[s.direct[hashing.String(key)>>32>>(s.directShift&63)]], true
	case s == nil || s.up == 0:
		return value, false
	}
	return s.values[s.holder(s.slot(r.config.position(key)))], true
}

// GetBytes is [Ring.Get] for a key in a byte slice.
func (r *Ring[V]) GetBytes(key []byte) (V, bool) { return r.Get(asString(key)) }

// GetHash is [Ring.Get] for a key that is already hashed, as by [Ring.Hash]. A hash
// of your own must be well mixed in all 64 bits: pass an integer ID through
// [example.com/ashlar.git/hashing.Uint64]. [Nginx], [Libmemcached] and [Twemproxy]
// use the low 32 bits.
func (r *Ring[V]) GetHash(hash uint64) (value V, ok bool) {
	s := r.current.Load()
	if s == nil || s.up == 0 {
		return value, false
	}
	return s.values[s.holder(s.slot(r.config.Placement.position(hash)))], true
}

// GetNode is [Ring.Get] that returns the whole node, as it was given.
func (r *Ring[V]) GetNode(key string) (Node[V], bool) {
	s := r.current.Load()
	if s == nil || s.up == 0 {
		return Node[V]{}, false
	}
	return s.nodes[s.holder(s.slot(r.config.position(key)))], true
}

// AppendReplicas appends the values of the first n nodes that are up in key's replica
// order, or of all that are up if those are fewer. The nodes are distinct, and the
// first is [Ring.Get]'s. The order is each zone's best node for the key, then the rest.
//
// The ring remembers up to 16 replicas of each arc or point once a lookup has ranked them,
// which takes time that grows with the number of nodes. The first call after a change, or
// for a larger n than before, allocates the table for that.
func (r *Ring[V]) AppendReplicas(dst []V, key string, n int) []V {
	s := r.current.Load()
	if s == nil || s.up == 0 || n < 1 {
		return dst
	}
	slot, n := s.slot(r.config.position(key)), min(n, s.up)
	if n == 1 {
		return append(dst, s.values[s.holder(slot)])
	}
	dst = slices.Grow(dst, n)
	if n > maxRemembered {
		s.order(slot, n, s.down, func(node uint16) { dst = append(dst, s.values[node]) })
		return dst
	}
	row := s.remembered(n).row(slot)
	for range n {
		dst = append(dst, s.values[row.next()])
	}
	return dst
}
