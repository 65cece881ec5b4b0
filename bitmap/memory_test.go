package bitmap

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

// heapOf returns the live heap that the result of build holds.
func heapOf[S any](build func() S) int {
	live := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties pools
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before := live()
	defer runtime.KeepAlive(build())
	return live() - before
}

func TestDenseHoldsTwoBillionValuesIn240MiB(t *testing.T) {
	if testing.Short() {
		t.Skip("takes 500 MiB")
	}
	var d Dense
	for _, x := range []uint32{5, 1_700_000_000, 1_999_999_999} {
		d.Add(x)
	}
	require.Equal(t, uint64(240<<20), d.SizeBytes())
	require.Equal(t, uint64(3), d.Count())
}

func TestDenseGivesMemoryBack(t *testing.T) {
	const far = 1 << 24
	for name, shrink := range map[string]func(*Dense){
		"Clear":       (*Dense).Clear,
		"Remove":      func(d *Dense) { d.Remove(far) },
		"RemoveRange": func(d *Dense) { d.RemoveRange(far, far) },
		"FlipRange":   func(d *Dense) { d.FlipRange(far, far) },
		"And":         func(d *Dense) { d.And(DenseOf(1)) },
		"Xor":         func(d *Dense) { d.Xor(DenseOf(far)) },
		"Shift":       func(d *Dense) { d.Shift(-far) },
		"CopyFrom":    func(d *Dense) { d.CopyFrom(DenseOf(1)) },
	} {
		d := DenseOf(1, far)
		shrink(d)
		require.Less(t, d.SizeBytes(), uint64(1024), name)
	}
}

func TestDenseDoesNotThrash(t *testing.T) {
	d := DenseOf(1)
	require.Less(t, allocatedBy(func() {
		for range 5000 {
			d.Add(1 << 24)
			d.Remove(1 << 24)
		}
	}), uint64(16<<20))

	grown := new(Dense)
	grown.Grow(1 << 20)
	require.Zero(t, testing.AllocsPerRun(1, func() {
		grown.Add(1)
		grown.Remove(1)
		grown.Add(1 << 20)
	}))
}

func TestSparseBytesForEachID(t *testing.T) {
	n := 300_000
	if testing.Short() {
		n = 50_000
	}
	for name, c := range map[string]struct {
		id    func(rng *rand.Rand, i uint64) uint64
		bytes float64
	}{
		"random":    {func(rng *rand.Rand, _ uint64) uint64 { return rng.Uint64() }, 10},
		"40 bits":   {func(rng *rand.Rand, _ uint64) uint64 { return rng.Uint64N(1 << 40) }, 10},
		"Snowflake": {func(rng *rand.Rand, i uint64) uint64 { return (1<<40+i)<<22 | rng.Uint64N(1024)<<12 }, 10},
		"serial":    {func(_ *rand.Rand, i uint64) uint64 { return 1<<50 + i }, 1},
		"shards":    {func(_ *rand.Rand, i uint64) uint64 { return i%64<<48 + i/64 }, 4},
	} {
		rng, ids := rand.New(rand.NewPCG(1, 1)), make([]uint64, n)
		for i := range ids {
			ids[i] = c.id(rng, uint64(i))
		}
		for _, batch := range []int{1, 50, n} {
			var s *Sparse[uint64]
			heap := heapOf(func() any {
				s = new(Sparse[uint64])
				for i := 0; i < n; i += batch {
					s.AddMany(ids[i : i+batch])
				}
				return s
			})
			require.LessOrEqual(t, float64(heap)/float64(n), c.bytes, "%s in batches of %d", name, batch)
			require.InDelta(t, heap, s.SizeBytes(), float64(heap)/2+20000, "%s in batches of %d", name, batch)
		}
	}
}

func TestSparseGivesMemoryBack(t *testing.T) {
	for _, step := range []uint64{17, 1 << 33} {
		ids := stepped(0, 100_000*step, step)
		var few []uint64
		for i := 0; i < len(ids); i += 1000 {
			few = append(few, ids[i])
		}
		keep := SparseOf(few...)
		for name, shrink := range map[string]func(*Sparse[uint64]){
			"And":    func(s *Sparse[uint64]) { s.And(keep) },
			"AndNot": func(s *Sparse[uint64]) { rest := s.Clone(); rest.Xor(keep); s.AndNot(rest) },
			"Remove": func(s *Sparse[uint64]) {
				for i, id := range ids {
					if i%1000 != 0 {
						s.Remove(id)
					}
				}
			},
			"RemoveRange": func(s *Sparse[uint64]) {
				for _, id := range few {
					s.RemoveRange(id+1, id+999*step)
				}
			},
		} {
			require.Less(t, heapOf(func() any {
				s := SparseOf(ids...)
				shrink(s)
				require.True(t, s.Equal(keep))
				return s
			}), 30_000, "%s with step %d", name, step)
		}
	}
}

func TestSmallSetsAreSmall(t *testing.T) {
	const copies = 1000
	for name, build := range map[string]func() any{
		"Dense":          func() any { return DenseOf(stepped[uint32](0, 1000, 100)...) },
		"Sparse[uint32]": func() any { return SparseOf(stepped[uint32](0, 1000, 100)...) },
		"far apart":      func() any { return SparseOf(stepped[uint32](0, 1e9, 1e8)...) },
		"Sparse[int64]":  func() any { return SparseOf(stepped[int64](-5e17, 5e17, 1e17)...) },
	} {
		require.Less(t, heapOf(func() (sets [copies]any) {
			for i := range sets {
				sets[i] = build()
			}
			return sets
		}), copies*1000, name)
	}
}

func TestQueriesAllocateNothing(t *testing.T) {
	a, b, scratch := DenseOf(1, 70, 9000), DenseOf(70, 20000), DenseOf(9000)
	ids, rows := SparseOf(stepped[uint64](0, 1<<50, 1<<40)...), SparseOf(stepped[uint32](0, 1e6, 1e3)...)
	out, index := make([]uint32, 1000), NewRankIndex(a)
	require.Zero(t, testing.AllocsPerRun(100, func() {
		scratch.CopyFrom(a)
		scratch.AndNot(b, b)
		scratch.AppendTo(out[:0])
		index.Select(index.Rank(a.AppendTo(out[:0])[a.AndCount(b, a)]))
		ids.Remove(1 << 40)
		ids.Add(1 << 40)
		ids.Select(ids.Rank(1<<45) % ids.AndCount(ids))
		rows.AppendTo(out[:0])
	}))
}
