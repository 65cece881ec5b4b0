package bench

import (
	"crypto/md5"
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/cespare/xxhash/v2"

	"example.com/ashlar.git/hashring"
)

// hashringPlain is the obvious Go for calls that no peer has: sorted ranges and a binary search.
type hashringPlain struct {
	ends   []uint64
	owners []string
}

// hashringCopy gives a plain ring the placement of r.
func hashringCopy(p hashring.Placement, r *hashring.Ring[string]) (plain hashringPlain) {
	for move := range hashringMust(hashringNew(p, nil).PlanTo(r)).All() {
		plain.ends, plain.owners = append(plain.ends, move.Last), append(plain.owners, move.To)
	}
	return plain
}

func (p hashringPlain) find(hash uint64) int {
	i, _ := slices.BinarySearch(p.ends, hash)
	return i
}

func BenchmarkHashringGetCompatible(b *testing.B) {
	for _, program := range []struct {
		name      string
		placement hashring.Placement
		hash      func(key []byte) uint32
	}{
		{"nginx", hashring.Nginx(), crc32.ChecksumIEEE},
		{"libmemcached", hashring.Libmemcached(), func(key []byte) uint32 {
			sum := md5.Sum(key)
			return binary.LittleEndian.Uint32(sum[:])
		}},
	} {
		r := hashringNew(program.placement, hashring.Names(hashringNames(100)...))
		plain := hashringCopy(program.placement, r)
		library := hashringLibrary{get: hashringOurs(r).get}
		search := hashringLibrary{get: func(key string) string { return plain.owners[plain.find(uint64(program.hash(hashringBytes(key))))] }}
		for _, key := range hashringKeys()[:1000] {
			if library.get(key) != search.get(key) {
				b.Fatal("the rings disagree")
			}
		}
		compare(b, "nodes=100/placement="+program.name,
			ours(func(b *testing.B) { hashringGet(b, library) }), peer("search", func(b *testing.B) { hashringGet(b, search) }))
	}
}

// hashringPlainBounded is bounded loads as they are usually written: a lock, a map and a walk.
type hashringPlainBounded struct {
	hashringPlain
	mu           sync.Mutex
	loads        map[string]int
	total, nodes int
}

func (p *hashringPlainBounded) acquire(key string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.total++
	most := int(math.Ceil(1.25 * float64(p.total) / float64(p.nodes)))
	for i := p.find(xxhash.Sum64String(key)); ; i = (i + 1) % len(p.owners) {
		if name := p.owners[i]; p.loads[name] < most {
			p.loads[name]++
			return name
		}
	}
}

func (p *hashringPlainBounded) release(name string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.loads[name]--
	p.total--
}

// BenchmarkHashringBounded keeps 1,024 leases in flight, and releases the oldest for each new one.
func BenchmarkHashringBounded(b *testing.B) {
	const nodes, inFlight = 100, 1024
	members, virtual := hashring.Names(hashringNames(nodes)...), hashring.VirtualNodes(hashringPeerPoints)
	ring, plain := hashringNew(hashring.Placement{}, members), hashringCopy(virtual, hashringNew(virtual, members))
	hashringOurs(ring).warm(3)
	for _, distinct := range []int{hashringKeyCount, 1} {
		keys := hashringKeys()[:distinct]
		compare(b, "nodes=100/keys="+sizeName(distinct),
			ours(func(b *testing.B) {
				bounded := hashringMust(hashring.NewBounded(ring, 1.25))
				var leases [inFlight]hashring.Lease[string]
				for i := 0; b.Loop(); i++ {
					leases[i%inFlight].Release()
					leases[i%inFlight], _ = bounded.Acquire(keys[i&(distinct-1)])
				}
			}),
			peer("walk", func(b *testing.B) {
				bounded := hashringPlainBounded{hashringPlain: plain, loads: map[string]int{}, nodes: nodes}
				var leases [inFlight]string
				for i := 0; b.Loop(); i++ {
					if i >= inFlight {
						bounded.release(leases[i%inFlight])
					}
					leases[i%inFlight] = bounded.acquire(keys[i&(distinct-1)])
				}
			}))
	}
}

// hashringSurvey times an exact survey of a ring beside the obvious one, a lookup in each arc.
func hashringSurvey(b *testing.B, exact func(r, next *hashring.Ring[string]), lookUp func(r, next *hashring.Ring[string], hash uint64)) {
	r := hashringNew(hashring.Placement{}, hashring.Names(hashringNames(100)...))
	next := r.Clone()
	hashringOurs(next).add(hashringNewcomer)
	compare(b, "nodes=100",
		ours(func(b *testing.B) {
			for b.Loop() {
				exact(r, next)
			}
		}),
		peer("lookups", func(b *testing.B) {
			for b.Loop() {
				for arc := range uint64(1 << 18) {
					lookUp(r, next, arc<<46)
				}
			}
		}))
}

func BenchmarkHashringShares(b *testing.B) {
	counts := map[string]int{}
	hashringSurvey(b, func(r, _ *hashring.Ring[string]) { r.Shares() }, func(r, _ *hashring.Ring[string], hash uint64) {
		name, _ := r.GetHash(hash)
		counts[name]++
	})
}

func BenchmarkHashringPlan(b *testing.B) {
	var moves []hashring.Move
	plan := func(r, next *hashring.Ring[string]) { hashringMust(r.PlanTo(next)) }
	hashringSurvey(b, plan, func(r, next *hashring.Ring[string], hash uint64) {
		if hash == 0 {
			moves = nil
		}
		was, _ := r.GetHash(hash)
		if is, _ := next.GetHash(hash); was != is {
			moves = append(moves, hashring.Move{First: hash, Last: hash + 1<<46 - 1, From: was, To: is})
		}
	})
}
