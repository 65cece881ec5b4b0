package bloom_test

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/bloom"
	"example.com/ashlar.git/internal/simd/simdtest"
)

func inParallel(n int, work func(worker int)) {
	var wg sync.WaitGroup
	for worker := range n {
		wg.Go(func() { work(worker) })
	}
	wg.Wait()
}

func TestExactlyOneAdderIsToldAKeyIsNew(t *testing.T) {
	keys := sequence(0, scaled(10_000))
	simdtest.EachLevel(t, func(t *testing.T) {
		eachLayout(t, func(t *testing.T, layout bloom.Layout) {
			for _, capacity := range []int{1, len(keys)} { // with growth, and without
				f := must(bloom.NewConcurrent[uint64](bloom.Config{Capacity: capacity, FalsePositiveRate: 1e-9, Layout: layout}))
				told := make([]atomic.Int32, len(keys))
				inParallel(4, func(worker int) {
					added := make([]bool, 10)
					for start := 0; start < len(keys); start += len(added) {
						batch := keys[start : start+len(added)]
						if worker == 0 {
							f.AddMany(batch, added)
						}
						for i, key := range batch {
							if worker == 0 && added[i] || worker > 0 && f.Add(key) {
								told[key].Add(1)
							}
						}
					}
				})
				for key := range told {
					if n := told[key].Load(); n != 1 {
						t.Fatalf("capacity %d: key %d was new %d times", capacity, key, n)
					}
				}
				require.Equal(t, f.Snapshot().Len(), f.Len(), "every set bit is accounted for")
			}
		})
	})
}

func TestConcurrentAddsLoseNoBits(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		eachLayout(t, func(t *testing.T, layout bloom.Layout) {
			cfg, keys := bloom.Config{Capacity: 4000, Layout: layout, Fixed: true}, sequence(0, 4000)
			f, want := must(bloom.NewConcurrent[uint64](cfg)), filled(cfg, keys)
			for range scaled(20) {
				f.Clear()
				inParallel(4, func(worker int) { f.AddMany(keys[worker*1000:][:1000], nil) })
				require.True(t, want.Equal(f.Snapshot()))
			}
		})
	})
}

func TestOneGoroutineBuildsWhatAFilterWould(t *testing.T) {
	eachLayout(t, func(t *testing.T, layout bloom.Layout) {
		for trial := range uint64(scaled(60)) {
			cfg, keys := bloom.Config{Capacity: 3000, Layout: layout}, sequence(trial<<32, 12_000)
			f := must(bloom.NewConcurrent[uint64](cfg))
			f.AddMany(keys, nil)
			require.Equal(t, must(filled(cfg, keys).MarshalBinary()), must(f.MarshalBinary()))
		}
	})
}

func TestWholeFilterCallsKeepEarlierKeys(t *testing.T) {
	keys := sequence(0, scaled(30_000))
	simdtest.EachLevel(t, func(t *testing.T) {
		eachLayout(t, func(t *testing.T, layout bloom.Layout) {
			cfg := bloom.Config{Capacity: 100, Layout: layout}
			f, empty := must(bloom.NewConcurrent[uint64](cfg)), must(bloom.NewConcurrent[uint64](cfg))
			var done atomic.Int64
			inParallel(2, func(worker int) {
				for i := 0; worker == 0 && i < len(keys); i++ {
					f.Add(keys[i])
					done.Add(1)
				}
				for n := 0; worker == 1 && n < len(keys); {
					n = int(done.Load())
					recent := keys[max(n-500, 0):n]
					var saved bloom.Filter[uint64]
					assert.NoError(t, saved.UnmarshalBinary(must(f.MarshalBinary())))
					assert.NoError(t, f.Union(empty))
					assert.Equal(t, 3*len(recent), countFound(&saved, recent)+countFound(f.Clone(), recent)+countFound(f, recent))
					assert.LessOrEqual(t, f.FalsePositiveRate(), 0.01)
				}
			})
			requireAll(t, f, keys)
			require.InEpsilon(t, len(keys), f.Len(), 0.03)
		})
	})
}

func TestConcurrentUnion(t *testing.T) {
	cfg, keys := bloom.Config{Capacity: 1000}, sequence(0, 1000)
	a, b := must(bloom.NewConcurrent[uint64](cfg)), must(bloom.NewConcurrent[uint64](cfg))
	a.AddMany(keys[:500], nil)
	b.AddMany(keys[500:], nil)
	require.False(t, a.Equal(b))
	require.Equal(t, "splitmix64", a.Hasher().Name())
	pairs := [][2]*bloom.Concurrent[uint64]{{a, b}, {b, a}, {a, a}}
	inParallel(len(pairs), func(worker int) {
		for range 50 {
			assert.NoError(t, pairs[worker][0].Union(pairs[worker][1]), "and no deadlock")
		}
	})
	require.True(t, a.Equal(b))
	require.True(t, a.Snapshot().Equal(filled(cfg, keys)))

	b.Clear()
	b.AddMany(sequence(5000, 900), nil)
	before := a.Clone()
	require.ErrorIs(t, a.Union(b), bloom.ErrOverfull)
	require.ErrorIs(t, a.Union(new(bloom.Concurrent[uint64])), bloom.ErrIncompatible)
	require.True(t, a.Equal(before))
	require.True(t, a.Add(1<<40))
	require.False(t, before.Contains(1<<40))
}

func TestClearAndLoadBesideAdds(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		cfg := bloom.Config{Capacity: 50}
		f, data := must(bloom.NewConcurrent[uint64](cfg)), must(filled(cfg, sequence(0, 200)).MarshalBinary())
		inParallel(4, func(worker int) {
			for i := range scaled(200) {
				switch {
				case worker == 3: // takes no lock, so the race detector sees any plain write to the bits
					f.Contains(uint64(i))
					runtime.Gosched()
				case worker > 0:
					f.AddMany(sequence(uint64(i*40), 40), nil)
				case i%2 == 0:
					f.Clear()
				default:
					assert.NoError(t, f.UnmarshalBinary(data))
				}
			}
		})
		requireAll(t, f, sequence(0, 200))
		require.Equal(t, f.Snapshot().Len(), f.Len())
	})
}
