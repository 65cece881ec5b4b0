package hashring

import (
	"fmt"
	"sync"
)

// Bounded is consistent hashing with bounded loads, for hot keys. It counts the work in
// flight on each node, and sends a key to the first of its replicas that has room.
//
// A node has room while its load is below factor times the mean, counting the work being
// placed and scaled by the node's weight. So no Acquire takes a node above that, rounded up.
//
// A Bounded follows the changes of its ring, and is safe for concurrent use. Make one with
// [NewBounded].
type Bounded[V any] struct {
	ring   *Ring[V]
	factor float64
	ledger
}

// A ledger counts leases by name, so that they outlast changes to the ring.
type ledger struct {
	mu       sync.Mutex
	accounts map[string]*account // of the members, and of past ones that had leases at the last change

	router *router    // what the rest was worked out for
	byNode []*account // by number
	weight float64    // of the nodes that are up
	total  int        // their load

	hot [64]spill // by slot, modulo the length
}

// A spill is as much of a slot's replica order as a hot key has needed.
type spill struct {
	slot  int
	nodes []uint16
}

type account struct {
	ledger *ledger
	load   int
	up     bool // its load is part of the total
}

// A Lease is one unit of load on a node, held until it is released. Do not use a copy
// beside the original.
type Lease[V any] struct {
	Name  string // of the node
	Value V

	account *account
}

// NewBounded returns a load bound on ring. factor is at least 1: a lower one keeps loads
// more even, and a higher one keeps more keys on their own nodes. 1.25 is usual.
func NewBounded[V any](ring *Ring[V], factor float64) (*Bounded[V], error) {
	if ring == nil {
		return nil, fmt.Errorf("%w: the ring is nil", ErrInvalidConfig)
	}
	if !(factor >= 1) {
		return nil, fmt.Errorf("%w: the load factor is %v, but must be at least 1", ErrInvalidConfig, factor)
	}
	return &Bounded[V]{ring: ring, factor: factor}, nil
}

// Acquire picks a node for key and adds one to its load. It returns false if no node is up.
func (b *Bounded[V]) Acquire(key string) (Lease[V], bool) {
	position := b.ring.config.position(key)
	b.mu.Lock()
	defer b.mu.Unlock()
	s := b.ring.snapshot()
	if s.router != b.router {
		b.follow(s.router)
	}
	if s.up == 0 {
		return Lease[V]{}, false
	}
	node := b.firstWithRoom(s.slot(position), b.factor)
	account := b.byNode[node]
	account.add(1)
	return Lease[V]{Name: s.nodes[node].Name, Value: s.nodes[node].Value, account: account}, true
}

// Load returns the number of leases that the named node holds.
func (b *Bounded[V]) Load(name string) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	if account := b.accounts[name]; account != nil {
		return account.load
	}
	return 0
}

// Release takes the lease's load off its node, even one that has left the ring. It does
// nothing the second time, or to the zero Lease.
func (l *Lease[V]) Release() {
	if account := l.account; account != nil {
		l.account = nil
		account.ledger.mu.Lock()
		defer account.ledger.mu.Unlock()
		account.add(-1)
	}
}

func (a *account) add(load int) {
	a.load += load
	if a.up {
		a.ledger.total += load
	}
}

// firstWithRoom returns the node for a slot. There is always one, because the nodes'
// bounds add up to more than their loads.
func (l *ledger) firstWithRoom(slot int, factor float64) uint16 {
	const shave = 1 - 0x1p-40 // in floats, 1.1 × 50 is a little over 55
	r, allowed := l.router, factor*shave*float64(l.total+1)
	hasRoom := func(node uint16) bool { return float64(l.byNode[node].load)*l.weight < allowed*r.members[node].weight }
	node := r.holder(slot)
	if hasRoom(node) {
		return node
	}
	n := min(usualReplicas, r.up) // most keys find room among these
	row := r.remembered(n).row(slot)
	for range n {
		if node = row.next(); hasRoom(node) {
			return node
		}
	}
	hot := &l.hot[slot%len(l.hot)]
	if hot.slot != slot {
		hot.slot, hot.nodes = slot, hot.nodes[:0]
	}
	for i := n; ; i++ {
		if i >= len(hot.nodes) {
			hot.nodes = hot.nodes[:0]
			r.order(slot, min(2*i, r.up), r.down, func(node uint16) { hot.nodes = append(hot.nodes, node) })
		}
		if hasRoom(hot.nodes[i]) {
			return hot.nodes[i]
		}
	}
}

// follow brings the ledger up to date with a change of the ring.
func (l *ledger) follow(r *router) {
	accounts := make(map[string]*account, len(r.members))
	for name, a := range l.accounts {
		if a.load > 0 {
			accounts[name], a.up = a, false
		}
	}
	l.accounts, l.router, l.weight, l.total = accounts, r, 0, 0
	l.byNode = make([]*account, len(r.members))
	clear(l.hot[:])
	for i, m := range r.members {
		a := accounts[m.name]
		if a == nil {
			a = &account{ledger: l}
			accounts[m.name] = a
		}
		if l.byNode[i], a.up = a, !r.down[i]; a.up {
			l.weight += m.weight
			l.total += a.load
		}
	}
}
