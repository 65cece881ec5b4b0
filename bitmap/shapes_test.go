package bitmap

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// Roaring has separate code for each pair of array, bitmap and run containers. This
// fills four containers in shapes on the borders between those, and follows a Dense.
func TestContainerShapes(t *testing.T) {
	const size = 4 << 16
	rng := rand.New(rand.NewPCG(*seed, 0))
	edge := func() uint32 {
		near := []uint32{0, 1, 63, 64, 4095, 4096, 4097, 1 << 15, 61439, 61440, 65534, 65535, rng.Uint32N(1 << 16)}
		return rng.Uint32N(4)<<16 | near[rng.IntN(len(near))]
	}
	shape := func() *Dense {
		d := new(Dense)
		for range 1 + rng.IntN(4) {
			first, step := edge(), []uint32{1, 1, 2, 7, 15, 16, 40}[rng.IntN(7)]
			count := []uint32{1, 3, 100, 2047, 2048, 4095, 4096, 4097, 9000, 1 << 16}[rng.IntN(10)]
			length := min(step, 1+4*rng.Uint32N(2))
			for x := first; x < min(size, first+count*step); x += step {
				d.AddRange(x, min(x+length, size)-1)
			}
		}
		return d
	}
	// Members are kept at the very top of the type.
	const base = math.MaxUint32 - size + 1
	sparseOf := func(d *Dense) *Sparse[uint32] {
		s := d.ToSparse()
		if s.Shift(base); rng.IntN(2) == 0 {
			s.Compact()
		}
		return s
	}
	same := func(d *Dense, s *Sparse[uint32], what ...any) {
		checkKeySet(t, s.view())
		want := d.AppendTo(nil)
		for i := range want {
			want[i] += base
		}
		requireSame(t, want, s.AppendTo(nil), what...)
	}
	steps := 300
	if testing.Short() {
		steps = 30
	}
	var d *Dense
	var s *Sparse[uint32]
	for step := range steps {
		if step%4 == 0 {
			d = shape()
			s = sparseOf(d)
		}
		e := shape()
		other := sparseOf(e)
		require.Equal(t, d.AndCount(e), s.AndCount(other))
		require.Equal(t, d.Intersects(e), s.Intersects(other))
		require.Equal(t, d.IsSubset(e), s.IsSubset(other))
		first, last, action := edge(), edge(), rng.IntN(13)
		switch action {
		case 0:
			d.And(e)
			s.And(other)
		case 1:
			d.Or(e)
			s.Or(other)
		case 2:
			d.Xor(e)
			s.Xor(other)
		case 3:
			d.AndNot(e)
			s.AndNot(other)
		case 4:
			d, s = d.Union(e), s.Union(other)
		case 5:
			d, s = d.Intersection(e), s.Intersection(other)
		case 6:
			f := shape()
			d, s = d.Union(e, f), s.Union(other, sparseOf(f))
		case 7:
			d.AddRange(first, last)
			require.NoError(t, s.AddRange(base+first, base+last))
		case 8:
			d.FlipRange(first, last)
			require.NoError(t, s.FlipRange(base+first, base+last))
		case 9:
			d.RemoveRange(first, last)
			s.RemoveRange(base+first, base+last)
		case 10:
			for x := first; x < min(first+9000, size); x += 2 {
				d.Remove(x)
				s.Remove(base + x)
			}
		default:
			offset := (int64(first) - int64(last)) / int64(1+rng.IntN(2))
			d.Shift(offset)
			d.RemoveRange(size, math.MaxUint32)
			s.Shift(offset)
			s.RemoveRange(0, base-1)
		}
		same(d, s, "step %d, action %d", step, action)

		var loaded Sparse[uint32]
		mustReadRoaring(t, &loaded, writeRoaring(t, s))
		require.True(t, loaded.Equal(s) && s.Equal(sparseOf(d)) && s.IsSubset(sparseOf(d)), "step %d, action %d", step, action)
		for range 8 {
			x, y := edge(), edge()
			require.Equal(t, d.CountRange(x, y), s.CountRange(base+x, base+y))
			for name, search := range map[string][2]func(uint32) (uint32, bool){
				"Next": {d.Next, s.Next}, "Previous": {d.Previous, s.Previous}, "NextAbsent": {d.NextAbsent, s.NextAbsent},
			} {
				want, wantOK := search[0](x)
				got, ok := search[1](base + x)
				require.True(t, ok == (wantOK && want < size) && (!ok || got == base+want), "%s(%d) at step %d", name, x, step)
			}
			want, wantOK := d.Next(x)
			got, ok := s.Select(s.Rank(base + x))
			require.True(t, ok == wantOK && (!ok || got == base+want), "Select at step %d", step)
			for got := range s.From(base + x) {
				require.Equal(t, base+want, got)
				break
			}
		}
		// Changing the result shows memory that it shares with the operand.
		for x := first % (1 << 16); x < size; x += 1 << 16 {
			d.FlipRange(x, x)
			require.NoError(t, s.FlipRange(base+x, base+x))
		}
		same(e, other, "the operand at step %d, action %d", step, action)
	}
}
