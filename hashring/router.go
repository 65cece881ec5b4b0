package hashring

import (
	"slices"
	"sync/atomic"

	"example.com/ashlar.git/internal/mem"
)

// maxRemembered is the most replicas that a router remembers for a slot.
const maxRemembered = 16

// A router answers lookups from a layout and down marks, neither of which changes.
type router struct {
	layout
	down []bool // by node
	up   int    // how many are not down

	heirs    memo // the first replica; made if some nodes are down and some up
	replicas atomic.Pointer[memo]
	building atomic.Bool // a lookup is making replicas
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
		r.heirs = newMemo(len(l.owners), 1)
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

//go:noinline
func (r *router) heir(slot int) uint16 { return r.recall(&r.heirs, slot)[0].node() }

// replicaRow returns a slot's first n replicas that are up, for n from 1 to r.up. It
// returns nil if n is too many to remember, or another lookup is making room for them.
func (r *router) replicaRow(slot, n int) []cell {
	m := r.replicas.Load()
	if m == nil || m.depth < n {
		if m = r.deepen(n); m == nil {
			return nil
		}
	}
	return r.recall(m, slot)[:n]
}

// deepen returns a memo of at least n replicas, or nil as for replicaRow.
func (r *router) deepen(n int) *memo {
	if n > maxRemembered || !r.building.CompareAndSwap(false, true) {
		return nil
	}
	defer r.building.Store(false)
	if m := r.replicas.Load(); m != nil && m.depth >= n {
		return m
	}
	m := newMemo(len(r.owners), n)
	if r.auction != nil {
		r.auction.prefill(&m, r.down)
	}
	r.replicas.Store(&m)
	return &m
}

// recall returns a slot's row of m, working it out if no lookup has yet.
func (r *router) recall(m *memo, slot int) []cell {
	row := m.row(slot)
	if !row[len(row)-1].known() {
		r.fill(row, slot)
	}
	return row
}

func (r *router) fill(row []cell, slot int) {
	r.order(slot, len(row), r.down, func(node uint16) {
		row[0].set(node)
		row = row[1:]
	})
}

// A memo has a row for each slot: the start of its replica order, without the nodes that
// are down. Lookups fill rows in as they need them, from first cell to last, so a row
// whose last cell is known is whole. Those that race write the same values.
type memo struct {
	cells []cell
	depth int
}

func newMemo(slots, depth int) memo { return memo{mem.Make[cell](slots * depth), depth} }

func (m *memo) row(slot int) []cell { return m.cells[slot*m.depth:][:m.depth] }

// A cell holds a node's number plus one, or 0 while that is unknown.
type cell uint32

func cellOf(node uint16) cell   { return cell(node) + 1 }
func (c *cell) set(node uint16) { atomic.StoreUint32((*uint32)(c), uint32(cellOf(node))) }
func (c *cell) known() bool     { return atomic.LoadUint32((*uint32)(c)) != 0 }
func (c *cell) node() uint16    { return uint16(atomic.LoadUint32((*uint32)(c)) - 1) }
