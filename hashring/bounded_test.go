package hashring_test

import (
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/hashring"
)

func newBounded(t *testing.T, r *ring, factor float64) *hashring.Bounded[string] {
	b, err := hashring.NewBounded(r, factor)
	require.NoError(t, err)
	return b
}

// firstWithRoom is the rule of bounded loads, in plain words.
func firstWithRoom(r *ring, key string, loads map[string]int, factor float64) string {
	total, weight := 1, 0
	for n := range r.All() {
		if !r.IsDown(n.Name) {
			total, weight = total+loads[n.Name], weight+max(n.Weight, 1)
		}
	}
	for _, name := range r.AppendReplicas(nil, key, r.Len()) {
		n, _ := r.Node(name)
		if float64(loads[name]+1) <= math.Ceil(factor*float64(total*max(n.Weight, 1))/float64(weight)) {
			return name
		}
	}
	return ""
}

func TestBoundedMatchesTheRuleThroughChanges(t *testing.T) {
	eachPlacement(t, stable, func(t *testing.T, p hashring.Placement) {
		for zones, factor := range map[int]float64{1: 1, 2: 1.25, 5: 3} {
			tr := trial{
				subject: subject{names: 20, weights: []int{0, 1, 3}},
				rng:     newRand(uint64(zones)), zones: zones, ring: newRing(t, p), down: map[string]bool{},
			}
			b, loads := newBounded(t, tr.ring, factor), map[string]int{}
			var leases []hashring.Lease[string]
			for range scaled(2000) {
				switch roll := tr.rng.IntN(30); {
				case roll == 0:
					tr.change(t)
				case roll < 12 && len(leases) > 0:
					i := tr.rng.IntN(len(leases))
					leases[i].Release()
					leases[i].Release()
					loads[leases[i].Name]--
					require.Equal(t, loads[leases[i].Name], b.Load(leases[i].Name))
					leases = slices.Delete(leases, i, i+1)
				default:
					key := keys[tr.rng.IntN([]int{1, 3, len(keys)}[roll%3])] // hot keys among cold ones
					want := firstWithRoom(tr.ring, key, loads, factor)
					lease, ok := b.Acquire(key)
					require.Equal(t, want != "", ok)
					require.Equal(t, [2]string{want, want}, [2]string{lease.Name, lease.Value})
					if ok {
						loads[want]++
						leases = append(leases, lease)
					}
				}
			}
		}
	})
}

func TestBoundedHoldsUnderAHotKeyFromManyGoroutines(t *testing.T) {
	b := newBounded(t, newRing(t, stable[0], fleet(10, 1)...), 1.25)
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			for range 100 {
				_, ok := b.Acquire("hot")
				assert.True(t, ok)
			}
		})
	}
	wg.Wait()
	total := 0
	for _, name := range numbered("node-", 10) {
		require.LessOrEqual(t, b.Load(name), 100)
		total += b.Load(name)
	}
	require.Equal(t, 800, total)
	require.Zero(t, b.Load("unknown"))
	require.Zero(t, testing.AllocsPerRun(100, func() {
		lease, _ := b.Acquire("hot")
		lease.Release()
	}))
}

func TestBoundedIsNotFooledByRounding(t *testing.T) {
	r := newRing(t, stable[0], fleet(5, 1)...)
	b := newBounded(t, r, 1.1)
	for total := 1; total <= 500; total++ {
		b.Acquire("hot")
		require.Equal(t, (11*total+49)/50, b.Load(get(r, "hot")), total)
	}
}

func TestBoundedRefusesAFactorBelowOne(t *testing.T) {
	for _, factor := range []float64{0, 0.99, -2, math.NaN()} {
		_, err := hashring.NewBounded(new(ring), factor)
		require.ErrorIs(t, err, hashring.ErrInvalidConfig)
	}
}

func TestBoundedRefusesANilRing(t *testing.T) {
	_, err := hashring.NewBounded[string](nil, 1.25)
	require.ErrorIs(t, err, hashring.ErrInvalidConfig)
}
