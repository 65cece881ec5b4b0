package hashring

import "slices"

// Shards is a go-redis ConsistentHash: it maps keys to the names of live shards. It is
// immutable, and so safe for concurrent use. Make one with [Ring.Shards].
type Shards[V any] struct {
	ring *Ring[V]
	err  error
}

// Shards returns a view of the ring, as it is now, in which only the named nodes can be up.
// It suits go-redis, which passes the live shards in any order whenever they change:
//
//	NewConsistentHash: func(live []string) redis.ConsistentHash { return ring.Shards(live) }
//
// Members keep their weights, zones, listed order and down marks. Other names join the
// view with weight 1, in sorted order, so the ring may even be empty.
func (r *Ring[V]) Shards(live []string) Shards[V] {
	view := r.Clone()
	var strangers []Node[V]
	for _, name := range slices.Compact(slices.Sorted(slices.Values(live))) {
		if !view.Contains(name) {
			strangers = append(strangers, Node[V]{Name: name})
		}
	}
	if err := view.Add(strangers...); err != nil {
		return Shards[V]{ring: new(Ring[V]), err: err}
	}
	s := view.snapshot()
	down := slices.Repeat([]bool{true}, len(s.nodes))
	for _, name := range live {
		node := s.numbers[name]
		down[node] = s.down[node]
	}
	view.publish(newRouter(&s.layout, down), s.nodes)
	return Shards[V]{ring: view}
}

// Get returns the name of the shard for key, or "" if none is live.
func (s Shards[V]) Get(key string) string {
	node, _ := s.ring.GetNode(key)
	return node.Name
}

// Err returns the error of [Ring.Add] if the live names could not join the view. No shard
// is live then.
func (s Shards[V]) Err() error { return s.err }
