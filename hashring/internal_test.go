package hashring

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestCostIsAStrictlyIncreasingLogarithm(t *testing.T) {
	for _, width := range []int{0, 1, 9, 18, 24} {
		arcs := uint32(1) << width
		require.Zero(t, cost(0, width))
		for rank := uint32(1); rank < arcs; rank += 1 + arcs>>18 {
			got, want := float64(cost(rank, width)), -math.Log1p(-float64(rank)/float64(arcs))*costUnit
			if cost(rank-1, width) >= cost(rank, width) || math.Abs(got/want-1) > 0.004 {
				t.Fatalf("cost(%d, %d) is %v, after %v; the logarithm is %v", rank, width, got, cost(rank-1, width), want)
			}
		}
	}
}

func TestLog2TableIsRoundedDown(t *testing.T) {
	for i, got := range log2Table {
		require.Equal(t, int64(math.Log2(1+float64(i)/256)*(1<<32)), got, i)
	}
}

func TestSimilarNamesShareNoPoint(t *testing.T) {
	points := slices.Clone(newCircle(VirtualNodes(160), newRoster(Names("1", "11", "member", "member1")), nil).points)
	require.Len(t, slices.Compact(points), 4*160+1) // and the end marker
}

func TestNginxAddress(t *testing.T) {
	for name, want := range map[string][2]string{
		"10.0.0.1:8080": {"10.0.0.1", "8080"}, "10.0.0.1": {"10.0.0.1", ""}, "backend7": {"backend7", ""},
		"[::1]:80": {"[::1]", "80"}, "[::1]": {"[::1]", ""}, "UNIX:/run/a:1": {"/run/a:1", ""}, "80": {"80", ""},
	} {
		host, port := nginxAddress(name)
		require.Equal(t, want, [2]string{host, port})
	}
}

func TestTwemproxyPrefersTheShorterName(t *testing.T) {
	want := Names("z:11211", "aa", "ab", "a:80")
	require.Equal(t, want, inPrecedence(Twemproxy(MD5), Names("a:80", "ab", "aa", "z:11211")))
}

func TestSearchFindsTheFirstPointAtOrAfter(t *testing.T) {
	for _, perNode := range []int{1, 2, 3, 5, 1000} {
		c := newCircle(VirtualNodes(perNode), newRoster(Names("a")), nil)
		for _, point := range c.points {
			for _, position := range []uint32{point - 1, point, point + 1} {
				want, _ := slices.BinarySearch(c.points, position)
				require.Equal(t, want, c.search(position))
			}
		}
	}
}

func TestScreenHearsABidRightAtItsLimit(t *testing.T) {
	a := newAuction(1<<12, newRoster([]Node[int]{{Name: "a", Weight: 3}, {Name: "b", Weight: 7}}), nil)
	for arc := range uint32(1 << 12) {
		lowest := min(a.bidFor(arc, 0), a.bidFor(arc, 1))
		best := shortlist{bids: make([]bid, 0, 1), wanted: 1}
		a.screen(arc, score(lowest)+1, &best)
		require.Equal(t, []bid{lowest}, best.bids)
	}
}

func TestTheMostPointsAreAllowed(t *testing.T) {
	require.NoError(t, VirtualNodes(16).checkWeight(MaxPoints/16))
	require.ErrorIs(t, VirtualNodes(1).checkWeight(MaxPoints+1), ErrTooLarge)
}

func TestHoldersOfACircleMatchItsLookups(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 90 {
		// To nginx "0" and "0:" are one address, so they share every point. Ketama gives some light nodes none.
		p := []Placement{VirtualNodes(3), Nginx(), Libmemcached()}[round%3]
		nodes, zones := make([]Node[int], 2+random.IntN(8)), 1+random.IntN(4)
		for i := range nodes {
			nodes[i] = Node[int]{Name: strconv.Itoa(i/2) + ":"[:i%2], Zone: strconv.Itoa(random.IntN(zones))}
			if p == Libmemcached() {
				nodes[i].Weight = 1000 * random.IntN(2)
			}
		}
		r, err := New(Config{Placement: p}, nodes...)
		require.NoError(t, err)
		for _, i := range random.Perm(len(nodes))[1:] {
			r.SetDown(nodes[i].Name, true)
			s := r.snapshot()
			for slot, got := range s.holders() {
				if hasKeys := slot == 0 || s.end(slot-1) < s.end(slot); hasKeys && got != s.holder(slot) {
					t.Fatalf("round %d: slot %d is held by node %d, but lookups go to %d", round, slot, got, s.holder(slot))
				}
			}
		}
	}
}
