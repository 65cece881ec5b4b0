package bench

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/bitmap"
	"example.com/ashlar.git/internal/dataset"
)

// bitmapRoaring64 sorts first: adding unsorted IDs to roaring64 takes quadratic time.
func bitmapRoaring64(ids []uint64) *roaring64.Bitmap {
	sorted := slices.Clone(ids)
	slices.Sort(sorted)
	return roaring64.BitmapOf(sorted...)
}

func BenchmarkBitmapScatteredIDs(b *testing.B) {
	const n, work = 1_000_000, "/ids=1e6"
	ids := randomUint64s(1, n)
	sparse := sync.OnceValue(func() *bitmap.Sparse[uint64] { return bitmap.SparseOf(ids...) })
	rb := sync.OnceValue(func() *roaring64.Bitmap { return bitmapRoaring64(ids) })

	probes := slices.Concat(ids[:1<<16], randomUint64s(2, 1<<16))
	newRand(3).Shuffle(len(probes), func(i, j int) { probes[i], probes[j] = probes[j], probes[i] })
	hits := func(contains func(uint64) bool) (count uint64) {
		for _, id := range probes {
			count += bitmapBit(contains(id))
		}
		return count
	}
	r := &bitmapResults{items: len(probes)}
	compare(b, "op=Contains"+work,
		ours(bitmapOn(r, sparse, func(s *bitmap.Sparse[uint64]) uint64 { return hits(s.Contains) })),
		peer("roaring64", bitmapOn(r, rb, func(s *roaring64.Bitmap) uint64 { return hits(s.Contains) })).beatBy(3))

	found := make([]bool, len(probes))
	r = &bitmapResults{items: len(probes)}
	compare(b, "op=ContainsMany"+work,
		ours(bitmapOn(r, sparse, func(s *bitmap.Sparse[uint64]) uint64 { s.ContainsMany(probes, found); return bitmapSample(found) })),
		peer("roaring64", bitmapOn(r, rb, func(s *roaring64.Bitmap) uint64 {
			for i, id := range probes {
				found[i] = s.Contains(id)
			}
			return bitmapSample(found)
		})))

	r = &bitmapResults{items: n}
	compare(b, "op=AddMany"+work,
		ours(r.of(func() uint64 { return bitmap.SparseOf(ids...).Count() })),
		peer("roaring64", r.of(func() uint64 { return bitmapRoaring64(ids).GetCardinality() })).beatBy(5))

	compare(b, "op=Memory"+work,
		ours(figure("bytes/ID", func() float64 { return heapBytes(func() any { return bitmap.SparseOf(ids...) }) / n })),
		peer("roaring64", figure("bytes/ID", func() float64 { return heapBytes(func() any { return bitmapRoaring64(ids) }) / n })))

	r = &bitmapResults{items: n}
	compare(b, "op=Iterate"+work,
		ours(bitmapOn(r, sparse, bitmapSumSparse)),
		peer("roaring64", bitmapOn(r, rb, func(s *roaring64.Bitmap) (sum uint64) {
			for id := range roaring64.Values(s) {
				sum += id
			}
			return sum
		})))

	few := ids[:n/50]
	r = &bitmapResults{items: len(few)}
	compare(b, "op=Add/ids=2e4",
		ours(r.of(func() (count uint64) {
			var s bitmap.Sparse[uint64]
			for _, id := range few {
				count += bitmapBit(s.Add(id))
			}
			return count
		})),
		peer("roaring64", r.of(func() (count uint64) {
			s := roaring64.New()
			for _, id := range few {
				count += bitmapBit(s.CheckedAdd(id))
			}
			return count
		})))
}

func BenchmarkBitmapScatteredLogic(b *testing.B) {
	const n, work = 100_000, "/ids=1e5"
	ids := randomUint64s(1, n*3/2)
	x, y := bitmap.SparseOf(ids[:n]...), bitmap.SparseOf(ids[n/2:]...)
	rx, ry := bitmapRoaring64(ids[:n]), bitmapRoaring64(ids[n/2:])
	var buffer bytes.Buffer
	for _, op := range []struct {
		name        string
		ours, peers func() uint64
	}{
		{"AndCount", func() uint64 { return x.AndCount(y) }, func() uint64 { return rx.AndCardinality(ry) }},
		{"Union", func() uint64 { return x.Union(y).Count() }, func() uint64 { return roaring64.Or(rx, ry).GetCardinality() }},
		{"SaveAndLoad", func() uint64 { return bitmapRoundTrip(b, &buffer, x, new(bitmap.Sparse[uint64])).Count() },
			func() uint64 { return bitmapRoundTrip(b, &buffer, rx, roaring64.New()).GetCardinality() }},
	} {
		r := new(bitmapResults)
		compare(b, "op="+op.name+work, ours(r.of(op.ours)), peer("roaring64", r.of(op.peers)))
	}
}

func bitmapSumSparse[T uint32 | uint64](s *bitmap.Sparse[T]) (sum uint64) {
	for x := range s.All() {
		sum += uint64(x)
	}
	return sum
}

// bitmapReadSets returns the sets of one of roaring's real data sets.
func bitmapReadSets(b *testing.B, name string) (sets [][]uint32) {
	archive, err := zip.OpenReader(dataset.Path(b, "bitmap/real-roaring-datasets/"+name+".zip"))
	require.NoError(b, err)
	defer func() { require.NoError(b, archive.Close()) }()
	for _, file := range archive.File {
		text, err := fs.ReadFile(archive, file.Name)
		require.NoError(b, err)
		var set []uint32
		for field := range strings.SplitSeq(strings.TrimSpace(string(text)), ",") {
			x, err := strconv.ParseUint(field, 10, 32)
			if err != nil {
				b.Fatal(err)
			}
			set = append(set, uint32(x))
		}
		sets = append(sets, set)
	}
	return sets
}

// bitmapPairs returns the work of summing op over neighbouring sets.
func bitmapPairs[S any](sets []S, op func(a, b S) uint64) func() uint64 {
	return func() (sum uint64) {
		for i := 1; i < len(sets); i++ {
			sum += op(sets[i-1], sets[i])
		}
		return sum
	}
}

func BenchmarkBitmapRealSets(b *testing.B) {
	type sparse = *bitmap.Sparse[uint32]
	for _, name := range []string{"census1881", "wikileaks-noquotes", "uscensus2000"} {
		lists := bitmapReadSets(b, name)
		var sets []sparse
		var peers []*roaring.Bitmap
		for _, list := range lists {
			s, rb := bitmap.SparseOf(list...), roaring.BitmapOf(list...)
			s.Compact()
			rb.RunOptimize()
			sets, peers = append(sets, s), append(peers, rb)
		}
		probes := bitmapValues(1, 256, uint64(roaring.FastOr(peers...).Maximum()))
		for _, op := range []struct {
			name        string
			ours, peers func() uint64
		}{
			{"AddMany", bitmapPairs(lists, func(a, _ []uint32) uint64 { return bitmap.SparseOf(a...).Count() }),
				bitmapPairs(lists, func(a, _ []uint32) uint64 { return roaring.BitmapOf(a...).GetCardinality() })},
			{"Contains", bitmapPairs(sets, func(a, _ sparse) (hits uint64) {
				for _, x := range probes {
					hits += bitmapBit(a.Contains(x))
				}
				return hits
			}), bitmapPairs(peers, func(a, _ *roaring.Bitmap) (hits uint64) {
				for _, x := range probes {
					hits += bitmapBit(a.Contains(x))
				}
				return hits
			})},
			{"AndCount", bitmapPairs(sets, func(a, b sparse) uint64 { return a.AndCount(b) }),
				bitmapPairs(peers, (*roaring.Bitmap).AndCardinality)},
			{"Intersection", bitmapPairs(sets, func(a, b sparse) uint64 { return a.Intersection(b).Count() }),
				bitmapPairs(peers, func(a, b *roaring.Bitmap) uint64 { return roaring.And(a, b).GetCardinality() })},
			{"Union", bitmapPairs(sets, func(a, b sparse) uint64 { return a.Union(b).Count() }),
				bitmapPairs(peers, func(a, b *roaring.Bitmap) uint64 { return roaring.Or(a, b).GetCardinality() })},
			{"CloneAndXor", bitmapPairs(sets, func(a, b sparse) uint64 { a = a.Clone(); a.Xor(b); return a.Count() }),
				bitmapPairs(peers, func(a, b *roaring.Bitmap) uint64 { a = a.Clone(); a.Xor(b); return a.GetCardinality() })},
			{"UnionOfAll", func() uint64 { return sets[0].Union(sets[1:]...).Count() },
				func() uint64 { return roaring.FastOr(peers...).GetCardinality() }},
			{"Iterate", bitmapPairs(sets, func(a, _ sparse) uint64 { return bitmapSumSparse(a) }),
				bitmapPairs(peers, func(a, _ *roaring.Bitmap) uint64 { return bitmapSumRoaring(a) })},
		} {
			r := new(bitmapResults)
			compare(b, "op="+op.name+"/data="+name, ours(r.of(op.ours)), peer("roaring", r.of(op.peers)).beatBy(0.95))
		}
	}
}

func bitmapCompareSorts[T uint32 | uint64](b *testing.B, work string, target float64, input func() []T) {
	input = sync.OnceValue(input)
	r := new(bitmapResults)
	sortWith := func(sort func([]T) []T) func(*testing.B) {
		return r.time(func() func() uint64 {
			values := make([]T, len(input()))
			return func() uint64 {
				copy(values, input())
				sorted := sort(values)
				return uint64(len(sorted)) + uint64(sorted[len(sorted)/3])
			}
		})
	}
	compare(b, work, ours(sortWith(bitmap.SortUnique)),
		peer("slices", sortWith(func(values []T) []T { slices.Sort(values); return slices.Compact(values) })).beatBy(target))
}

func BenchmarkBitmapSortUnique(b *testing.B) {
	bitmapCompareSorts(b, "type=uint32/values=1e7", 5, func() []uint32 { return bitmapValues(1, 1e7, 1<<32) })
	bitmapCompareSorts(b, "type=uint32/values=1e6/below=1e6", 0, func() []uint32 { return bitmapValues(1, 1e6, 1e6) })
	bitmapCompareSorts(b, "type=uint64/values=1e6", 0, func() []uint64 { return randomUint64s(1, 1e6) })
	bitmapCompareSorts(b, "type=uint64/values=1e5/spread=skewed", 0, func() []uint64 {
		values := randomUint64s(1, 1e5)
		for i, v := range values {
			values[i] = v >> (v % 64)
		}
		return values
	})
}
