package bench

import (
	"bytes"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/bits-and-blooms/bitset"
	kelindar "github.com/kelindar/bitmap"

	"example.com/ashlar.git/bitmap"
)

// A bitmapSize is a number of bits.
type bitmapSize struct {
	name string
	bits int
}

var bitmapSizes = []bitmapSize{{"bits=1Ki", 1 << 10}, {"bits=1Mi", 1 << 20}, {"bits=1Gi", 1 << 30}}

func BenchmarkBitmapCount(b *testing.B) {
	for _, size := range bitmapSizes {
		x, r, target := bitmapRandom(1, size.bits, 0.5), new(bitmapResults), 0.0
		if size.bits == 1<<20 {
			target = 6
		}
		compare(b, size.name,
			ours(bitmapOn(r, x.dense, (*bitmap.Dense).Count)),
			peer("bitset", bitmapOn(r, x.bitset, func(s *bitset.BitSet) uint64 { return uint64(s.Count()) })).beatBy(target),
			peer("kelindar", bitmapOn(r, x.kelindar, func(s *kelindar.Bitmap) uint64 { return uint64(s.Count()) })).beatBy(target))
	}
}

// bitmapInPlace times op on a copy of x. The result that is checked is that of the first call.
func bitmapInPlace[S any](r *bitmapResults, x, y func() S, clone func(S) S, op func(a, b S), count func(S) uint64) func(*testing.B) {
	return r.time(func() func() uint64 {
		target, operand := clone(x()), y()
		op(target, operand)
		result := count(target)
		return func() uint64 { op(target, operand); return result }
	})
}

func BenchmarkBitmapLogic(b *testing.B) {
	ops := []struct {
		name     string
		dense    func(a, b *bitmap.Dense)
		bitset   func(a, b *bitset.BitSet)
		kelindar func(a, b *kelindar.Bitmap)
		roaring  func(a, b *roaring.Bitmap)
	}{
		{"And", func(a, b *bitmap.Dense) { a.And(b) }, (*bitset.BitSet).InPlaceIntersection,
			func(a, b *kelindar.Bitmap) { a.And(*b) }, (*roaring.Bitmap).And},
		{"Or", func(a, b *bitmap.Dense) { a.Or(b) }, (*bitset.BitSet).InPlaceUnion,
			func(a, b *kelindar.Bitmap) { a.Or(*b) }, (*roaring.Bitmap).Or},
		{"Xor", func(a, b *bitmap.Dense) { a.Xor(b) }, (*bitset.BitSet).InPlaceSymmetricDifference,
			func(a, b *kelindar.Bitmap) { a.Xor(*b) }, (*roaring.Bitmap).Xor},
	}
	for _, size := range bitmapSizes {
		x, y := bitmapRandom(1, size.bits, 0.5), bitmapRandom(2, size.bits, 0.5)
		for _, op := range ops {
			r := new(bitmapResults)
			compare(b, "op="+op.name+"/"+size.name,
				ours(bitmapInPlace(r, x.dense, y.dense, (*bitmap.Dense).Clone, op.dense, (*bitmap.Dense).Count)),
				peer("bitset", bitmapInPlace(r, x.bitset, y.bitset, (*bitset.BitSet).Clone, op.bitset,
					func(s *bitset.BitSet) uint64 { return uint64(s.Count()) })).beatBy(1),
				peer("kelindar", bitmapInPlace(r, x.kelindar, y.kelindar,
					func(s *kelindar.Bitmap) *kelindar.Bitmap { return new(s.Clone(nil)) },
					op.kelindar, func(s *kelindar.Bitmap) uint64 { return uint64(s.Count()) })).beatBy(1),
				peer("roaring", bitmapInPlace(r, x.roaring, y.roaring, (*roaring.Bitmap).Clone, op.roaring,
					(*roaring.Bitmap).GetCardinality)).beatBy(1))
		}
		r := new(bitmapResults)
		compare(b, "op=AndCount/"+size.name,
			ours(bitmapOn2(r, x.dense, y.dense, func(a, b *bitmap.Dense) uint64 { return a.AndCount(b) })),
			peer("bitset", bitmapOn2(r, x.bitset, y.bitset, func(a, b *bitset.BitSet) uint64 {
				return uint64(a.IntersectionCardinality(b))
			})).beatBy(1),
			peer("roaring", bitmapOn2(r, x.roaring, y.roaring, (*roaring.Bitmap).AndCardinality)).beatBy(1))
	}
}

func BenchmarkBitmapAndCountOf8(b *testing.B) {
	var dense []*bitmap.Dense
	var bitsets []*bitset.BitSet
	var kelindars []kelindar.Bitmap
	var roarings []*roaring.Bitmap
	for seed := range uint64(8) {
		x := bitmapRandom(seed, 1<<20, 0.5)
		dense, bitsets = append(dense, x.dense()), append(bitsets, x.bitset())
		kelindars, roarings = append(kelindars, *x.kelindar()), append(roarings, x.roaring())
	}
	r := new(bitmapResults)
	scratch, kelindarScratch := bitsets[0].Clone(), kelindars[0].Clone(nil)
	compare(b, "bits=1Mi",
		ours(r.of(func() uint64 { return dense[0].AndCount(dense[1:]...) })),
		peer("bitset", r.of(func() uint64 {
			bitsets[0].Copy(scratch)
			for _, s := range bitsets[1:7] {
				scratch.InPlaceIntersection(s)
			}
			return uint64(scratch.IntersectionCardinality(bitsets[7]))
		})).beatBy(2.5),
		peer("kelindar", r.of(func() uint64 {
			kelindars[0].Clone(&kelindarScratch)
			kelindarScratch.And(kelindars[1], kelindars[2:]...)
			return uint64(kelindarScratch.Count())
		})).beatBy(2.5),
		peer("roaring", r.of(func() uint64 { return roaring.FastAnd(roarings[:7]...).AndCardinality(roarings[7]) })).beatBy(2.5))
}

func BenchmarkBitmapAppendTo(b *testing.B) {
	out, wide := make([]uint32, 1<<20), make([]uint, 1<<20)
	for _, percent := range []int{1, 10, 50, 90} {
		x, r := bitmapRandom(1, 1<<20, float64(percent)/100), new(bitmapResults)
		count := x.dense().Count()
		compare(b, fmt.Sprintf("bits=1Mi/full=%d%%", percent),
			ours(bitmapOn(r, x.dense, func(d *bitmap.Dense) uint64 { return uint64(d.AppendTo(out[:0])[count-1]) })),
			peer("bitset", bitmapOn(r, x.bitset, func(s *bitset.BitSet) uint64 { return uint64(s.AsSlice(wide)[count-1]) })).beatBy(1),
			peer("roaring", bitmapOn(r, x.roaring, func(s *roaring.Bitmap) uint64 {
				return uint64((*s.ToExistingArray(&out))[count-1])
			})).beatBy(1))
	}
}

func BenchmarkBitmapIterate(b *testing.B) {
	for _, percent := range []int{1, 50} {
		x, r := bitmapRandom(1, 1<<20, float64(percent)/100), new(bitmapResults)
		compare(b, fmt.Sprintf("bits=1Mi/full=%d%%", percent),
			ours(bitmapOn(r, x.dense, bitmapSumDense)),
			peer("bitset", bitmapOn(r, x.bitset, func(s *bitset.BitSet) (sum uint64) {
				for x := range s.EachSet() {
					sum += uint64(x)
				}
				return sum
			})),
			peer("kelindar", bitmapOn(r, x.kelindar, func(s *kelindar.Bitmap) (sum uint64) {
				s.Range(func(x uint32) { sum += uint64(x) })
				return sum
			})),
			peer("roaring", bitmapOn(r, x.roaring, bitmapSumRoaring)))
	}
}

func bitmapSumDense(d *bitmap.Dense) (sum uint64) {
	for x := range d.All() {
		sum += uint64(x)
	}
	return sum
}

func bitmapSumRoaring(s *roaring.Bitmap) (sum uint64) {
	s.Iterate(func(x uint32) bool { sum += uint64(x); return true })
	return sum
}

func BenchmarkBitmapRandomAccess(b *testing.B) {
	for _, size := range []struct {
		name   string
		bits   uint64
		target float64
	}{{"bits=1Mi", 1 << 20, 0}, {"bits=2Gi", 1 << 31, 2}} {
		xs := bitmapValues(1, 1<<20, size.bits)
		found := make([]bool, len(xs))
		// Every page is written to, so that none is the system's shared page of zeros.
		words := func() []uint64 { return slices.Repeat([]uint64{1}, int(size.bits/64)) }
		dense := sync.OnceValue(func() *bitmap.Dense { return bitmap.FromWords(words()) })
		bits := sync.OnceValue(func() *bitset.BitSet { return bitset.From(words()) })
		flat := sync.OnceValue(func() *kelindar.Bitmap { return new(kelindar.Bitmap(words())) })

		r := &bitmapResults{items: len(xs)}
		compare(b, "op=ContainsMany/"+size.name,
			ours(bitmapOn(r, dense, func(d *bitmap.Dense) uint64 { d.ContainsMany(xs, found); return bitmapSample(found) })),
			peer("bitset", bitmapOn(r, bits, func(s *bitset.BitSet) uint64 {
				for i, x := range xs {
					found[i] = s.Test(uint(x))
				}
				return bitmapSample(found)
			})).beatBy(size.target),
			peer("kelindar", bitmapOn(r, flat, func(s *kelindar.Bitmap) uint64 {
				for i, x := range xs {
					found[i] = s.Contains(x)
				}
				return bitmapSample(found)
			})).beatBy(size.target))

		r = &bitmapResults{items: len(xs)}
		peers := []contender{
			peer("bitset", bitmapOn(r, bits, func(s *bitset.BitSet) uint64 {
				for _, x := range xs {
					s.Set(uint(x))
				}
				return s.Words()[xs[0]/64]
			})).beatBy(size.target),
			peer("kelindar", bitmapOn(r, flat, func(s *kelindar.Bitmap) uint64 {
				for _, x := range xs {
					s.Set(x)
				}
				return (*s)[xs[0]/64]
			})).beatBy(size.target),
		}
		compare(b, "op=AddMany/"+size.name,
			ours(bitmapOn(r, dense, func(d *bitmap.Dense) uint64 { d.AddMany(xs); return d.Words()[xs[0]/64] })), peers[0], peers[1])
		compare(b, "op=Add/"+size.name, ours(bitmapOn(r, dense, func(d *bitmap.Dense) uint64 {
			for _, x := range xs {
				d.Add(x)
			}
			return d.Words()[xs[0]/64]
		})), peers[0].beatBy(0), peers[1].beatBy(0))
	}
}

func BenchmarkBitmapStore(b *testing.B) {
	x, r := bitmapRandom(1, 1<<23, 0.5), new(bitmapResults)
	var buffer bytes.Buffer
	compare(b, "op=SaveAndLoad/type=Dense/bits=8Mi",
		ours(bitmapOn(r, x.dense, func(d *bitmap.Dense) uint64 { return bitmapRoundTrip(b, &buffer, d, new(bitmap.Dense)).Count() })),
		peer("bitset", bitmapOn(r, x.bitset, func(s *bitset.BitSet) uint64 {
			return uint64(bitmapRoundTrip(b, &buffer, s, new(bitset.BitSet)).Count())
		})),
		peer("kelindar", bitmapOn(r, x.kelindar, func(s *kelindar.Bitmap) uint64 {
			return uint64(bitmapRoundTrip(b, &buffer, s, new(kelindar.Bitmap)).Count())
		})))
}

func BenchmarkBitmapRankIndex(b *testing.B) {
	for _, size := range bitmapSizes {
		x := bitmapRandom(1, size.bits, 0.5)
		index := sync.OnceValue(func() *bitmap.RankIndex { return bitmap.NewRankIndex(x.dense()) })
		// The peers scan, so they get few queries on the largest set.
		queries := bitmapValues(2, min(1<<13, 1<<24/(size.bits>>10)), uint64(size.bits)/20*9)
		// The peers' Rank counts x itself. Doubling spreads the queries over the set.
		r := &bitmapResults{items: len(queries)}
		compare(b, "op=Rank/"+size.name,
			ours(bitmapQueries(r, index, queries, func(s *bitmap.RankIndex, x uint32) uint64 { return s.Rank(2*x + 1) })),
			peer("bitset", bitmapQueries(r, x.bitset, queries, func(s *bitset.BitSet, x uint32) uint64 {
				return uint64(s.Rank(uint(2 * x)))
			})).beatBy(10),
			peer("roaring", bitmapQueries(r, x.roaring, queries, func(s *roaring.Bitmap, x uint32) uint64 { return s.Rank(2 * x) })).beatBy(10))
		r = &bitmapResults{items: len(queries)}
		compare(b, "op=Select/"+size.name,
			ours(bitmapQueries(r, index, queries, func(s *bitmap.RankIndex, i uint32) uint64 {
				x, _ := s.Select(uint64(i))
				return uint64(x)
			})),
			peer("bitset", bitmapQueries(r, x.bitset, queries, func(s *bitset.BitSet, i uint32) uint64 {
				return uint64(s.Select(uint(i)))
			})).beatBy(10),
			peer("roaring", bitmapQueries(r, x.roaring, queries, func(s *roaring.Bitmap, i uint32) uint64 {
				x, _ := s.Select(i)
				return uint64(x)
			})).beatBy(10))
	}
}

func bitmapQueries[S any](r *bitmapResults, fixture func() S, queries []uint32, query func(S, uint32) uint64) func(*testing.B) {
	return bitmapOn(r, fixture, func(s S) (sum uint64) {
		for _, x := range queries {
			sum += query(s, x)
		}
		return sum
	})
}
