package bench

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"unsafe"

	buraksezer "github.com/buraksezer/consistent"
	"github.com/cespare/xxhash/v2"
	"github.com/dgryski/go-rendezvous"
	"github.com/golang/groupcache/consistenthash"
	serialx "github.com/serialx/hashring"
	stathat "stathat.com/c/consistent"

	"example.com/ashlar.git/hashring"
)

// A hashringLibrary is a ring behind the calls that the libraries share. Those that a
// library lacks are nil. Peers hash with XXH64 where they allow it, and have their usual
// 20 to 50 points to a node, which makes them faster than more would.
type hashringLibrary struct {
	get         func(key string) string
	getAll      func(keys []string) (found int) // for the fastest two, where an indirect call to each key would show
	replicas    func(key string, n int) int     // returns how many it found
	add, remove func(name string)
	remembers   bool
}

// warm fills our table of replicas, as a ring in use has done. BenchmarkHashringReplicasAfterChange
// times the lookups that do so.
func (ring hashringLibrary) warm(n int) {
	if ring.remembers && n <= 16 {
		for _, key := range hashringKeys() {
			ring.replicas(key, n)
		}
	}
}

const hashringPeerPoints = 50

var hashringPeers = map[string]func(names []string) hashringLibrary{
	"buraksezer": hashringBuraksezer,
	"groupcache": hashringGroupcache,
	"rendezvous": hashringRendezvous,
	"serialx":    hashringSerialx,
	"stathat":    hashringStathat,
}

func hashringNames(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprintf("10.0.%d.%d:6379", i/250, i%250+1)
	}
	return names
}

func hashringMust[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func hashringNew(p hashring.Placement, nodes []hashring.Node[string]) *hashring.Ring[string] {
	return hashringMust(hashring.New(hashring.Config{Placement: p}, nodes...))
}

func hashringOurs(r *hashring.Ring[string]) hashringLibrary {
	buffer := make([]string, 0, r.Len())
	return hashringLibrary{
		get: func(key string) string { name, _ := r.Get(key); return name },
		getAll: func(keys []string) (found int) {
			for _, key := range keys {
				if name, _ := r.Get(key); name != "" {
					found++
				}
			}
			return found
		},
		replicas:  func(key string, n int) int { return len(r.AppendReplicas(buffer, key, n)) },
		add:       func(name string) { hashringMust(r, r.Add(hashring.Names(name)...)) },
		remove:    func(name string) { r.Remove(name) },
		remembers: true,
	}
}

type hashringMember string

func (m hashringMember) String() string { return string(m) }

type hashringXXH64 struct{}

func (hashringXXH64) Sum64(data []byte) uint64 { return xxhash.Sum64(data) }

func hashringBuraksezer(names []string) hashringLibrary {
	members := make([]buraksezer.Member, len(names))
	for i, name := range names {
		members[i] = hashringMember(name)
	}
	// Its default of 271 partitions would leave nodes of a large ring with none.
	partitions := 271
	if len(names) > 100 {
		partitions = 7919
	} else if len(names) > 30 {
		partitions = 1009
	}
	c := buraksezer.New(members, buraksezer.Config{Hasher: hashringXXH64{}, PartitionCount: partitions})
	return hashringLibrary{
		get: func(key string) string { return string(c.LocateKey(hashringBytes(key)).(hashringMember)) },
		getAll: func(keys []string) (found int) {
			for _, key := range keys {
				if c.LocateKey(hashringBytes(key)) != nil {
					found++
				}
			}
			return found
		},
		replicas: func(key string, n int) int { return len(hashringMust(c.GetClosestN(hashringBytes(key), n))) },
		add:      func(name string) { c.Add(hashringMember(name)) },
		remove:   c.Remove,
	}
}

// hashringBytes spares a peer the copy of a key that it only reads.
func hashringBytes(key string) []byte { return unsafe.Slice(unsafe.StringData(key), len(key)) }

func hashringGroupcache(names []string) hashringLibrary {
	build := func() *consistenthash.Map {
		m := consistenthash.New(hashringPeerPoints, func(data []byte) uint32 { return uint32(xxhash.Sum64(data)) })
		m.Add(names...)
		return m
	}
	m := build()
	return hashringLibrary{
		get: func(key string) string { return m.Get(key) },
		add: func(name string) { m.Add(name) },
		remove: func(name string) { // it cannot, so its users build anew
			names = slices.DeleteFunc(slices.Clone(names), func(other string) bool { return other == name })
			m = build()
		},
	}
}

func hashringRendezvous(names []string) hashringLibrary {
	return hashringLibrary{get: rendezvous.New(names, xxhash.Sum64String).Lookup}
}

func hashringSerialx(names []string) hashringLibrary {
	weights := map[string]int{}
	for _, name := range names {
		weights[name] = hashringPeerPoints
	}
	r := serialx.NewWithHashAndWeights(weights, func(data []byte) serialx.HashKey { return serialx.Uint32HashKey(xxhash.Sum64(data)) })
	return hashringLibrary{
		get:      func(key string) string { name, _ := r.GetNode(key); return name },
		replicas: func(key string, n int) int { found, _ := r.GetNodes(key, n); return len(found) },
		add:      func(name string) { r = r.AddWeightedNode(name, hashringPeerPoints) },
		remove:   func(name string) { r = r.RemoveNode(name) },
	}
}

func hashringStathat(names []string) hashringLibrary {
	c := stathat.New()
	c.Set(names)
	return hashringLibrary{
		get:      func(key string) string { return hashringMust(c.Get(key)) },
		replicas: func(key string, n int) int { return len(hashringMust(c.GetN(key, n))) },
		add:      c.Add,
		remove:   c.Remove,
	}
}

// A hashringRace compares one piece of work on our ring and on the peers'.
type hashringRace struct {
	nodes     int
	placement hashring.Placement
	prepare   func(r *hashring.Ring[string]) // optional
	peers     []string
	target    float64
	work      func(b *testing.B, ring hashringLibrary)
}

// hashringBuilt keeps the peers' rings, which take up to a second to build and about 10 MB in all.
var hashringBuilt = map[string]hashringLibrary{}

func (race hashringRace) run(b *testing.B, name string) {
	library := sync.OnceValue(func() hashringLibrary {
		r := hashringNew(race.placement, hashring.Names(hashringNames(race.nodes)...))
		if race.prepare != nil {
			race.prepare(r)
		}
		return hashringOurs(r)
	})
	contenders := []contender{ours(func(b *testing.B) { race.work(b, library()) })}
	for _, name := range race.peers {
		contenders = append(contenders, peer(name, func(b *testing.B) {
			id := fmt.Sprint(name, race.nodes)
			if _, built := hashringBuilt[id]; !built {
				hashringBuilt[id] = hashringPeers[name](hashringNames(race.nodes))
			}
			race.work(b, hashringBuilt[id])
		}).beatBy(race.target))
	}
	compare(b, "nodes="+sizeName(race.nodes)+name, contenders...)
}
