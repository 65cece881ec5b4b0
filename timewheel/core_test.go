package timewheel

import (
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
)

func newRand(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, seed)) }

// scaled returns n, or a tenth of it under -short.
func scaled(n int) int {
	if testing.Short() {
		return n / 10
	}
	return n
}

// spread returns a number below 2^maxBits whose order of magnitude is uniform.
func spread(rng *rand.Rand, maxBits int) int64 { return rng.Int64N(1 << rng.IntN(maxBits+1)) }

// checkInvariants fails unless every node is where the core's design note says.
func (c *core[T]) checkInvariants(t *testing.T) {
	t.Helper()
	nodes, room := len(c.near.entries), 0
	for i, e := range c.near.entries {
		if e.node.place != inNear || int(e.node.pos) != i || e.due != e.node.due || c.near.before(e, c.near.entries[max(i-1, 0)/heapArity]) {
			t.Fatalf("near entry %d is %+v", i, *e.node)
		}
	}
	for l := range uint(len(c.levels)) {
		for digit := range uint(slotsPerLevel) {
			slot, start := c.levels[l].slots[digit], c.start(l, digit)
			nodes, room = nodes+len(slot), room+cap(slot)
			if occupied := c.levels[l].occupied>>digit&1 == 1; occupied != (len(slot) > 0) {
				t.Fatalf("level %d, slot %d: occupied is %v with %d nodes", l, digit, occupied, len(slot))
			}
			for i, n := range slot {
				atLevel, atDigit := n.place.slot()
				if atLevel != l || atDigit != digit || int(n.pos) != i || n.due < start || start < c.horizon || start < c.cursor {
					t.Fatalf("level %d, slot %d from %d, horizon %d, cursor %d: node %d is %+v", l, digit, start, c.horizon, c.cursor, i, *n)
				}
			}
			for _, n := range slot[len(slot):cap(slot)] {
				if n != nil {
					t.Fatalf("level %d, slot %d keeps a removed node reachable", l, digit)
				}
			}
		}
	}
	require.Equal(t, nodes, c.len)
	require.Equal(t, room, c.room)
}

// Single steps leave cascades half done while nodes come and go, as the concurrent types do.
func TestCoreYieldsNodesInOrder(t *testing.T) {
	for seed := range uint64(scaled(60)) {
		rng := newRand(seed)
		var c core[int]
		nodes := make([]node[int], 1<<(3+seed%8))
		filed := map[*node[int]]bool{}
		maxBits, now := 4+rng.IntN(45), int64(0)
		for op := range 4000 {
			switch n := &nodes[rng.IntN(len(nodes))]; rng.IntN(10) {
			case 0:
				c.remove(n)
				delete(filed, n)
			case 1:
				now += spread(rng, maxBits-3)
			case 2, 3, 4:
				earliest := int64(never)
				for n := range filed {
					earliest = min(earliest, n.due)
				}
				require.LessOrEqual(t, c.next(), earliest)
				if !c.ready(now) {
					require.Greater(t, earliest, now)
				} else if n := c.step(); n != nil {
					require.True(t, filed[n] && n.due == earliest && n.due <= now, "seed %d", seed)
					delete(filed, n)
				}
			default:
				c.schedule(n, now+rng.Int64N(1<<maxBits)-spread(rng, maxBits))
				filed[n] = true
			}
			if op%100 == 0 {
				c.checkInvariants(t)
				require.Len(t, filed, c.len)
			}
		}
	}
}

func TestCascadeIsSliced(t *testing.T) {
	var c core[int]
	nodes := make([]node[int], 100*sliceLen)
	for i := range nodes {
		c.schedule(&nodes[i], 1<<20+5)
	}
	steps := 0
	for ; c.ready(1 << 20); steps++ {
		require.Nil(t, c.step())
	}
	require.GreaterOrEqual(t, steps, 99)
}

func TestTimerFitsHalfACacheLine(t *testing.T) {
	require.LessOrEqual(t, unsafe.Sizeof(Timer{}), uintptr(32))
}
