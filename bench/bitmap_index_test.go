package bench

import (
	"fmt"
	"math/bits"
	"sync"
	"testing"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"example.com/ashlar.git/bitmap/bitindex"
	"example.com/ashlar.git/bitmap/redisbits"
)

func BenchmarkBitmapSliced(b *testing.B) {
	const rows, limit = 1 << 20, 1_000_000
	values := make([]int64, rows)
	for i, v := range bitmapValues(1, rows, limit) {
		values[i] = int64(v)
	}
	sliced := sync.OnceValue(func() *bitindex.Sliced {
		s := new(bitindex.Sliced)
		s.SetMany(0, values)
		return s
	})
	bsi := sync.OnceValue(func() *roaring64.BSI {
		s := roaring64.NewBSI(limit, 0)
		for row, value := range values {
			s.SetValue(uint64(row), value)
		}
		return s
	})
	query := func(op roaring64.Operation, first, last int64) func(*roaring64.BSI) uint64 {
		return func(s *roaring64.BSI) uint64 { return s.CompareValue(0, op, first, last, nil).GetCardinality() }
	}
	for _, op := range []struct {
		name   string
		target float64
		ours   func(*bitindex.Sliced) uint64
		peers  func(*roaring64.BSI) uint64
	}{
		{"Less", 4, func(s *bitindex.Sliced) uint64 { return s.Less(333_333).Count() }, query(roaring64.LT, 333_333, 0)},
		{"Equal", 4, func(s *bitindex.Sliced) uint64 { return s.Equal(values[9]).Count() }, query(roaring64.EQ, values[9], 0)},
		{"Between", 4, func(s *bitindex.Sliced) uint64 { return s.Between(123_457, 765_432).Count() },
			query(roaring64.RANGE, 123_457, 765_432)},
		{"Sum", 0, func(s *bitindex.Sliced) uint64 { return s.Sum().Uint64() },
			func(s *roaring64.BSI) uint64 { sum, _ := s.Sum(nil); return uint64(sum) }},
		{"Max", 0, func(s *bitindex.Sliced) uint64 { v, _ := s.Max(); return uint64(v) },
			func(s *roaring64.BSI) uint64 { return uint64(s.MinMax(0, roaring64.MAX, nil)) }},
	} {
		r := new(bitmapResults)
		compare(b, fmt.Sprintf("op=%s/rows=1Mi", op.name),
			ours(bitmapOn(r, sliced, op.ours)), peer("roaring64", bitmapOn(r, bsi, op.peers)).beatBy(op.target))
	}
}

func BenchmarkBitmapRedisBits(b *testing.B) {
	x := redisbits.FromDense(bitmapRandom(1, 1<<20, 0.5).dense())
	r := new(bitmapResults)
	compare(b, "op=BitCount/bits=1Mi", ours(r.of(x.BitCount)), peer("loop", r.of(func() (count uint64) {
		for _, value := range x {
			count += uint64(bits.OnesCount8(value))
		}
		return count
	})))
}
