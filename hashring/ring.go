package hashring

// Design note. A Ring is an atomic pointer to an immutable snapshot. A change builds
// the next snapshot, reusing what it can of the last. A snapshot has three layers:
//
//   - a roster numbers the members, so that the lower number wins a tie;
//   - a layout cuts the ring into slots and gives each an owner;
//   - a router adds the down marks, and remembers replica orders.
//
// A position is a 32-bit place on the ring. A slot is a run of positions that are
// treated alike: an arc of an auction (Balanced), or the stretch up to a point of a
// circle (all other placements). Each slot prefers the nodes in some order. A node
// leads its zone if it is the zone's first in that order, and follows otherwise; the
// replica order is the leaders and then the followers.

import (
	"iter"
	"slices"
	"sync"
	"sync/atomic"
)

// A Ring maps keys to nodes. It is safe for concurrent use: lookups take no lock,
// allocate nothing, and see each change whole or not at all. A change takes time in
// proportion to the size of the ring, so make several in one call where you can.
//
// The zero Ring is empty, with the default [Config]. A Ring must not be copied; use
// [Ring.Clone].
type Ring[V any] struct {
	current atomic.Pointer[snapshot[V]] // nil while the ring is empty
	config  Config
	mu      sync.Mutex // orders the changes
}

type snapshot[V any] struct {
	*router
	nodes  []Node[V] // by their numbers in the roster
	values []V       // theirs again, close together for the cache's sake

	// The owners of the arcs, if a key's XXH64 and this table are all that Get needs.
	direct      []uint16
	directShift uint8
}

// New returns a ring of the given nodes, which may be none. Its errors wrap
// [ErrInvalidConfig], or are those of [Ring.Add].
func New[V any](cfg Config, nodes ...Node[V]) (*Ring[V], error) {
	if err := cfg.Placement.check(); err != nil {
		return nil, err
	}
	r := &Ring[V]{config: cfg}
	if err := r.Replace(nodes...); err != nil {
		return nil, err
	}
	return r, nil
}

// Add adds the nodes in one step. A known name is updated, and keeps its place in
// the listed order and its down mark.
//
// An empty or repeated name or a negative weight is an [ErrInvalidNode], and passing
// [MaxNodes] or [MaxPoints] an [ErrTooLarge]. On error the ring is unchanged.
func (r *Ring[V]) Add(nodes ...Node[V]) error {
	if err := checkNodes(nodes); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.snapshot()
	all := append(make([]Node[V], 0, len(s.nodes)+len(nodes)), s.nodes...)
	for _, node := range nodes {
		if i, known := s.numbers[node.Name]; known {
			all[i] = node
		} else {
			all = append(all, node)
		}
	}
	if err := checkCount(len(all)); err != nil {
		return err
	}
	return r.install(all)
}

// Remove removes the named nodes in one step, with their down marks, and reports
// whether any was a member.
func (r *Ring[V]) Remove(names ...string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.snapshot()
	leaving := make([]bool, len(s.nodes))
	for _, name := range names {
		if i, known := s.numbers[name]; known {
			leaving[i] = true
		}
	}
	if !slices.Contains(leaving, true) {
		return false
	}
	rest := make([]Node[V], 0, len(s.nodes)-1)
	for i, node := range s.nodes {
		if !leaving[i] {
			rest = append(rest, node)
		}
	}
	return r.install(rest) == nil // a smaller ring is within the limits
}

// Replace makes nodes the whole membership, in one step. Those that stay keep their
// down marks. Its errors are those of [Ring.Add].
func (r *Ring[V]) Replace(nodes ...Node[V]) error {
	if err := checkNodes(nodes); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.install(slices.Clone(nodes))
}

// Clear removes every node.
func (r *Ring[V]) Clear() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.current.Store(nil)
}

// SetDown marks a node as down or up, and reports whether the name is known. Each
// key of a down node goes to its next replica that is up, and no other key moves.
// The mark lasts until the node leaves the ring.
func (r *Ring[V]) SetDown(name string, down bool) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.snapshot()
	i, known := s.numbers[name]
	if known && s.down[i] != down {
		marks := slices.Clone(s.down)
		marks[i] = down
		r.publish(newRouter(&s.layout, marks), s.nodes)
	}
	return known
}

// IsDown reports whether name is a member that is marked down.
func (r *Ring[V]) IsDown(name string) bool { return r.snapshot().isDown(name) }

// Len returns the number of nodes, up or down.
func (r *Ring[V]) Len() int { return len(r.snapshot().nodes) }

// Contains reports whether name is a member, up or down.
func (r *Ring[V]) Contains(name string) bool {
	_, known := r.snapshot().numbers[name]
	return known
}

// Node returns the member of that name, as it was given.
func (r *Ring[V]) Node(name string) (Node[V], bool) {
	s := r.snapshot()
	if i, known := s.numbers[name]; known {
		return s.nodes[i], true
	}
	return Node[V]{}, false
}

// All yields the nodes, up or down, in the order in which they win ties: as listed
// under [Nginx] and [Libmemcached], and otherwise by name. A loop does not see the
// changes made after it starts.
func (r *Ring[V]) All() iter.Seq[Node[V]] {
	return func(yield func(Node[V]) bool) { slices.Values(r.snapshot().nodes)(yield) }
}

// Clone returns an independent ring with the same config, nodes and down marks, in
// constant time.
func (r *Ring[V]) Clone() *Ring[V] {
	clone := &Ring[V]{config: r.config}
	clone.current.Store(r.current.Load())
	return clone
}

// snapshot returns the current snapshot, or an empty one.
func (r *Ring[V]) snapshot() snapshot[V] {
	if s := r.current.Load(); s != nil {
		return *s
	}
	return snapshot[V]{router: emptyRouter}
}

// install makes nodes, which it keeps, the membership. The caller holds r.mu.
func (r *Ring[V]) install(nodes []Node[V]) error {
	if len(nodes) == 0 {
		r.current.Store(nil)
		return nil
	}
	placement := r.config.Placement.orDefault()
	nodes = inPrecedence(placement, nodes)
	members := newRoster(nodes)
	if err := placement.checkWeight(members.weight); err != nil {
		return err
	}
	r.publish(r.snapshot().withMembers(placement, members), nodes)
	return nil
}

func (r *Ring[V]) publish(routes *router, nodes []Node[V]) {
	s := &snapshot[V]{router: routes, nodes: nodes, values: make([]V, len(nodes))}
	for i := range nodes {
		s.values[i] = nodes[i].Value
	}
	if s.auction != nil && s.up == len(nodes) && !r.config.HashTags {
		s.direct, s.directShift = s.owners, s.shift
	}
	r.current.Store(s)
}
