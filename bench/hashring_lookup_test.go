package bench

import (
	"fmt"
	"sync"
	"testing"

	"example.com/ashlar.git/hashring"
)

const hashringKeyCount = 1 << 16

var (
	hashringSizes = []int{10, 100, 1000}
	hashringKeys  = sync.OnceValue(func() []string { return randomStrings(1, hashringKeyCount, 16) })
)

func hashringGet(b *testing.B, ring hashringLibrary) {
	keys := hashringKeys()
	if ring.getAll != nil {
		for b.Loop() {
			if ring.getAll(keys) != len(keys) {
				b.Fatal("a key has no node")
			}
		}
		perItem(b, len(keys))
		return
	}
	for i := 0; b.Loop(); i++ {
		if ring.get(keys[i%hashringKeyCount]) == "" {
			b.Fatal("a key has no node")
		}
	}
}

func BenchmarkHashringGet(b *testing.B) {
	peers := []string{"buraksezer", "rendezvous", "stathat", "serialx", "groupcache"}
	for _, n := range hashringSizes {
		hashringRace{nodes: n, peers: peers, target: 2.5, work: hashringGet}.run(b, "")
	}
}

func BenchmarkHashringGetVirtualNodes(b *testing.B) {
	for _, n := range hashringSizes {
		hashringRace{
			nodes: n, placement: hashring.VirtualNodes(hashringPeerPoints),
			peers: []string{"groupcache", "stathat"}, target: 4, work: hashringGet,
		}.run(b, "")
	}
}

func BenchmarkHashringGetOther(b *testing.B) {
	race := hashringRace{nodes: 1000, placement: hashring.Balanced(1 << 21), peers: []string{"buraksezer"}, work: hashringGet}
	race.run(b, "/arcs=2097152")
	race.placement, race.prepare = hashring.Placement{}, func(r *hashring.Ring[string]) {
		for _, name := range hashringNames(100) {
			r.SetDown(name, true)
		}
		r.Shares() // finds every heir
	}
	race.run(b, "/down=100")
}

func hashringReplicas(n int) func(*testing.B, hashringLibrary) {
	return func(b *testing.B, ring hashringLibrary) {
		keys := hashringKeys()
		ring.warm(n)
		for i := 0; b.Loop(); i++ {
			if ring.replicas(keys[i%hashringKeyCount], n) != n {
				b.Fatal("a key has too few replicas")
			}
		}
	}
}

// hashringZoned deals the nodes into zones, and gives them weights from 1 to most.
func hashringZoned(zones, most int) func(*hashring.Ring[string]) {
	return func(r *hashring.Ring[string]) {
		nodes := hashring.Names(hashringNames(r.Len())...)
		for i := range nodes {
			nodes[i].Zone, nodes[i].Weight = fmt.Sprint(i%zones), 1+i%most
		}
		hashringMust(r, r.Replace(nodes...))
	}
}

func BenchmarkHashringReplicas(b *testing.B) {
	for _, n := range hashringSizes {
		hashringRace{nodes: n, peers: []string{"buraksezer", "stathat", "serialx"}, target: 4, work: hashringReplicas(3)}.run(b, "/replicas=3")
	}
	race := hashringRace{nodes: 100, peers: []string{"stathat", "serialx"}}
	for _, n := range []int{8, 30} {
		race.work = hashringReplicas(n)
		race.run(b, fmt.Sprint("/replicas=", n))
	}
	race.work, race.prepare = hashringReplicas(3), hashringZoned(3, 10)
	race.run(b, "/replicas=3/zones=3")
	race.placement, race.prepare = hashring.VirtualNodes(hashringPeerPoints), nil
	race.run(b, "/replicas=3/placement=virtual")
}

// BenchmarkHashringReplicasAfterChange times a node joining and leaving, with the lookups
// that follow, so that the building of replica tables is paid for.
func BenchmarkHashringReplicasAfterChange(b *testing.B) {
	for _, lookups := range []int{1000, 200_000} {
		hashringRace{nodes: 100, peers: []string{"stathat", "serialx"}, work: func(b *testing.B, ring hashringLibrary) {
			keys := hashringKeys()
			for b.Loop() {
				ring.add(hashringNewcomer)
				ring.remove(hashringNewcomer)
				for i := range lookups {
					ring.replicas(keys[i%hashringKeyCount], 3)
				}
			}
		}}.run(b, "/lookups="+sizeName(lookups))
	}
}
