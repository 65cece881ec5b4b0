package bench

import (
	"testing"
	"time"

	"example.com/ashlar.git/hashring"
)

const hashringNewcomer = "10.0.2.0:6379"

var hashringRingPeers = []string{"buraksezer", "stathat", "serialx", "groupcache"}

// hashringChange lets a node join and leave, and times one of the two.
func hashringChange(b *testing.B, timeAdd bool) {
	race := hashringRace{nodes: 1000, peers: hashringRingPeers, target: 2, work: func(b *testing.B, ring hashringLibrary) {
		var adding time.Duration
		for b.Loop() {
			start := time.Now()
			ring.add(hashringNewcomer)
			adding += time.Since(start)
			ring.remove(hashringNewcomer)
		}
		spent := adding
		if !timeAdd {
			spent = b.Elapsed() - adding
		}
		b.ReportMetric(float64(spent)/float64(b.N), "ns/op")
	}}
	race.run(b, "")
	race.placement, race.peers, race.target = hashring.VirtualNodes(hashringPeerPoints), []string{"stathat", "groupcache"}, 0
	race.run(b, "/placement=virtual")
	race.nodes, race.placement, race.peers = 10, hashring.Placement{}, []string{"buraksezer", "stathat"}
	race.run(b, "")
}

func BenchmarkHashringAdd(b *testing.B)    { hashringChange(b, true) }
func BenchmarkHashringRemove(b *testing.B) { hashringChange(b, false) }

func BenchmarkHashringNew(b *testing.B) {
	for _, n := range []int{10, 1000} {
		names := hashringNames(n)
		build := func(p hashring.Placement) contender {
			return ours(func(b *testing.B) {
				for b.Loop() {
					hashringNew(p, hashring.Names(names...))
				}
			})
		}
		groupcache := peer("groupcache", func(b *testing.B) {
			for b.Loop() {
				hashringGroupcache(names)
			}
		})
		compare(b, "nodes="+sizeName(n), build(hashring.Placement{}), groupcache)
		compare(b, "nodes="+sizeName(n)+"/placement=virtual", build(hashring.VirtualNodes(hashringPeerPoints)), groupcache)
	}
}
