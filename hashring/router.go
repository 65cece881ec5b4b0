package hashring

import (
	"slices"
	"sync/atomic"
)

// A router answers lookups from a layout and down marks, neither of which changes.
type router struct {
	layout
	down []bool // by node
	up   int    // how many are not down

	heirs    *memo                // of depth 1; made if some nodes are down and some up
	replicas atomic.Pointer[memo] // made by the first lookup that needs it
}

var emptyRouter = &router{layout: layout{roster: &roster{}}}

func newRouter(l *layout, down []bool) *router {
	r := &router{layout: *l, down: down}
	for _, isDown := range down {
		if !isDown {
			r.up++
		}
	}
	if r.up > 0 && r.up < len(down) {
		r.heirs = newMemo(r, 1)
	}
	return r
}

// withMembers returns the router for a new membership.
func (r *router) withMembers(p Placement, members *roster) *router {
	if slices.Equal(r.members, members.members) {
		return r
	}
	down := make([]bool, len(members.members))
	for was, isDown := range r.down {
		if isDown {
			if is, stays := members.numbers[r.members[was].name]; stays {
				down[is] = true
			}
		}
	}
	l := newLayout(p, members, &r.layout)
	return newRouter(&l, down)
}

func (r *router) isDown(name string) bool {
	i, known := r.numbers[name]
	return known && r.down[i]
}

// holder returns the node that a slot's keys go to. Some node must be up.
func (r *router) holder(slot int) uint16 {
	node := r.owners[slot]
	if r.down[node] {
		return r.heir(slot)
	}
	return node
}

func (r *router) heir(slot int) uint16 {
	row := r.heirs.row(slot)
	return row.next()
}

// holders returns the holder of every slot, not to be changed, or nil if no node is up.
func (r *router) holders() []uint16 {
	switch r.up {
	case 0:
		return nil
	case len(r.members):
		return r.owners
	}
	if r.circle != nil {
		return r.circle.holders(r.down)
	}
	holders := make([]uint16, len(r.owners))
	for slot := range holders {
		holders[slot] = r.holder(slot)
	}
	return holders
}

// remembered returns a memo of at least n replicas, for n up to r.up and maxRemembered.
func (r *router) remembered(n int) *memo {
	for {
		m := r.replicas.Load()
		if m != nil && m.depth >= n {
			return m
		}
		r.replicas.CompareAndSwap(m, newMemo(r, max(n, min(usualReplicas, r.up))))
	}
}
