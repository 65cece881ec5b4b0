// Package hashring shards keys over a changing set of nodes by consistent hashing.
//
// A [Ring] keeps three promises. Keys move only to a node that joined or from one
// that left. A failed node's keys spread over the others. And every process with
// the same members computes the same placement, in this release and every later one.
//
// The default placement, [Balanced], is the most even and the fastest: a lookup is
// one hash and one table read. [VirtualNodes] is the classic ring. [Nginx],
// [Libmemcached] and [Twemproxy] agree with those programs key for key, so that a
// Go service can join an existing fleet.
//
// Nodes have weights and zones, and can be marked down. [Ring.AppendReplicas] picks
// several nodes for a key, [Ring.Shares] tells how the keys divide, [Ring.PlanTo]
// lists what a change would move, and [Bounded] spreads hot keys. [Ring.Shards] and
// [Selector] plug a ring into go-redis and gomemcache.
package hashring
