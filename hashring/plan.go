package hashring

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"sort"
)

// positions is how many places the ring has.
const positions = 1 << 32

// ErrDifferentHash is wrapped by the error of [Ring.PlanTo] for rings that hash keys differently.
var ErrDifferentHash = errors.New("hashring: the rings hash keys differently")

// Shares returns, by name, the exact fraction of all hashes that each node holds. A
// node that is down has 0. The shares add up to 1 unless no node is up.
func (r *Ring[V]) Shares() map[string]float64 {
	s := r.snapshot()
	held := make([]uint64, len(s.members))
	var start uint64
	for slot, node := range s.holders() {
		end := s.end(slot)
		held[node] += end - start
		start = end
	}
	shares := make(map[string]float64, len(held))
	for node, count := range held {
		shares[s.members[node].name] = float64(count) / positions
	}
	return shares
}

// A Move is a range of hashes, as [Ring.Hash] gives them, that changes hands.
type Move struct {
	First, Last uint64 // both included
	From, To    string // the nodes' names; empty where a ring has no node up
}

// A Plan tells which keys [Ring.Get] sends elsewhere after a change. It is immutable,
// and so safe for concurrent use. The zero Plan moves nothing.
type Plan struct {
	config Config
	moves  []Move
	moved  uint64 // positions
}

// PlanTo returns what moves between r and next, as they are now, down marks included.
// To plan a change before making it, make it to a [Ring.Clone].
//
// The rings must hash keys alike, or the error wraps [ErrDifferentHash]. [Balanced] and
// [VirtualNodes] do so at every size.
func (r *Ring[V]) PlanTo(next *Ring[V]) (*Plan, error) {
	if r.config.hashOnly() != next.config.hashOnly() {
		return nil, fmt.Errorf("%w: one has %+v, the other %+v", ErrDifferentHash, r.config, next.config)
	}
	plan := &Plan{config: r.config}
	from, to := r.snapshot().orVacant(), next.snapshot().orVacant()
	fromHolders, toHolders := from.holders(), to.holders()
	same := slices.Repeat([]uint16{nobody}, len(from.members)) // by number in from: the number in to
	for was, m := range from.members {
		if is, stays := to.numbers[m.name]; stays {
			same[was] = is
		}
	}
	for i, j, start := 0, 0, uint64(0); start < positions; {
		for from.end(i) <= start {
			i++
		}
		for to.end(j) <= start {
			j++
		}
		end := min(from.end(i), to.end(j))
		if was, is := fromHolders[i], toHolders[j]; same[was] != is {
			plan.add(start, end, from.members[was].name, to.members[is].name)
		}
		start = end
	}
	return plan, nil
}

// add records that the positions from start up to end move.
func (p *Plan) add(start, end uint64, from, to string) {
	p.moved += end - start
	spare := p.config.Placement.spareBits()
	move := Move{First: start << spare, Last: end<<spare - 1, From: from, To: to}
	if n := len(p.moves); n > 0 {
		if last := &p.moves[n-1]; last.Last+1 == move.First && last.From == from && last.To == to {
			last.Last = move.Last
			return
		}
	}
	p.moves = append(p.moves, move)
}

// Len returns the number of moves.
func (p *Plan) Len() int { return len(p.moves) }

// All yields the moves in ascending order. They do not overlap, and each is as long as it can be.
func (p *Plan) All() iter.Seq[Move] { return slices.Values(p.moves) }

// Share returns the exact fraction of all hashes that move.
func (p *Plan) Share() float64 { return float64(p.moved) / positions }

// Get returns the move that takes key, or false if key stays. It takes O(log Len) time.
func (p *Plan) Get(key string) (Move, bool) {
	hash := p.config.hash(key)
	i := sort.Search(len(p.moves), func(i int) bool { return p.moves[i].Last >= hash })
	if i == len(p.moves) || p.moves[i].First > hash {
		return Move{}, false
	}
	return p.moves[i], true
}

// vacant stands in for a ring with no node up: a node without a name holds every position.
var vacant = newRouter(&layout{owners: []uint16{0}, shift: 32, roster: newRoster(Names(""))}, []bool{false})

func (r *router) orVacant() *router {
	if r.up == 0 {
		return vacant
	}
	return r
}
