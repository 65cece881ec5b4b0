package bench

import (
	"fmt"
	"math"
	"unsafe"

	popular "github.com/bits-and-blooms/bloom/v3"
	"github.com/cespare/xxhash/v2"
	parquet "github.com/parquet-go/parquet-go/bloom"
	parquethash "github.com/parquet-go/parquet-go/bloom/xxhash"

	"example.com/ashlar.git/bloom"
)

// A bloomSubject is a filter behind the loops that are timed. Each loop calls its
// library directly, as a user's would.
type bloomSubject[K any] struct {
	add, addMany           func(keys []K)
	contains, containsMany func(keys []K, found []bool)
	clear                  func()
	scatter                func(keys int) // if set, stands in for adding so many other keys
}

func bloomOurText(n int, rate float64) *bloomSubject[string] {
	f := bloomMust(bloom.New[string](bloom.Config{Capacity: n, FalsePositiveRate: rate, Fixed: true}))
	s := &bloomSubject[string]{addMany: func(keys []string) { f.AddMany(keys, nil) }, containsMany: f.ContainsMany, clear: f.Clear}
	s.add = func(keys []string) {
		for _, key := range keys {
			f.Add(key)
		}
	}
	s.contains = func(keys []string, found []bool) {
		for i, key := range keys {
			found[i] = f.Contains(key)
		}
	}
	return s
}

func bloomOurIntegers(n int, rate float64) *bloomSubject[uint64] {
	f := bloomMust(bloom.New[uint64](bloom.Config{Capacity: n, FalsePositiveRate: rate, Fixed: true}))
	s := &bloomSubject[uint64]{addMany: func(keys []uint64) { f.AddMany(keys, nil) }, containsMany: f.ContainsMany, clear: f.Clear}
	s.add = func(keys []uint64) {
		for _, key := range keys {
			f.Add(key)
		}
	}
	s.contains = func(keys []uint64, found []bool) {
		for i, key := range keys {
			found[i] = f.Contains(key)
		}
	}
	return s
}

func bloomMust[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// bloomBytes views text as bytes, so that a peer that takes only bytes pays for no copy.
func bloomBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// bloomScatter sets random bits at the density that keys would, as adding twenty
// million to a classic filter takes longer than all of its timing.
func bloomScatter(f *popular.BloomFilter) func(keys int) {
	return func(keys int) {
		density := uint(-256 * math.Expm1(-float64(keys)*float64(f.K())/float64(f.Cap())))
		rng, words := newRand(3), f.BitSet().Words()
		for i := range words {
			var word uint64
			for digit := range 8 { // each binary digit of the density halves the ones, or the zeros
				if density>>digit&1 == 1 {
					word |= rng.Uint64()
				} else {
					word &= rng.Uint64()
				}
			}
			words[i] |= word
		}
	}
}

func bloomPopularText(n int, rate float64) *bloomSubject[string] {
	f := popular.NewWithEstimates(uint(n), rate)
	s := &bloomSubject[string]{clear: func() { f.ClearAll() }, scatter: bloomScatter(f)}
	s.add = func(keys []string) {
		for _, key := range keys {
			f.Add(bloomBytes(key))
		}
	}
	s.contains = func(keys []string, found []bool) {
		for i, key := range keys {
			found[i] = f.Test(bloomBytes(key))
		}
	}
	s.addMany, s.containsMany = s.add, s.contains
	return s
}

func bloomWordBytes(key *uint64) []byte { return (*[8]byte)(unsafe.Pointer(key))[:] }

func bloomPopularIntegers(n int, rate float64) *bloomSubject[uint64] {
	f := popular.NewWithEstimates(uint(n), rate)
	s := &bloomSubject[uint64]{clear: func() { f.ClearAll() }, scatter: bloomScatter(f)}
	s.add = func(keys []uint64) {
		for i := range keys {
			f.Add(bloomWordBytes(&keys[i]))
		}
	}
	s.contains = func(keys []uint64, found []bool) {
		for i := range keys {
			found[i] = f.Test(bloomWordBytes(&keys[i]))
		}
	}
	s.addMany, s.containsMany = s.add, s.contains
	return s
}

// bloomParquet returns the smallest Parquet filter that holds n keys at rate, by
// the Poisson model of its blocks of eight 32-bit words.
func bloomParquet(n int, rate float64) parquet.SplitBlockFilter {
	for load := 64.0; ; load *= 0.998 {
		expected, chance := 0.0, math.Exp(-load)
		for keys := 1.0; keys < 200; keys++ {
			chance *= load / keys
			expected += chance * math.Pow(1-math.Pow(31.0/32, keys), 8)
		}
		if expected <= rate {
			return make(parquet.SplitBlockFilter, int(float64(n)/load)+1)
		}
	}
}

func bloomParquetText(n int, rate float64) *bloomSubject[string] {
	f, hashes := bloomParquet(n, rate), make([]uint64, 256)
	s := &bloomSubject[string]{clear: f.Reset}
	s.add = func(keys []string) {
		for _, key := range keys {
			f.Insert(xxhash.Sum64String(key))
		}
	}
	s.contains = func(keys []string, found []bool) {
		for i, key := range keys {
			found[i] = f.Check(xxhash.Sum64String(key))
		}
	}
	bloomParquetBatches(s, f, func(keys []string) []uint64 {
		keys = keys[:min(len(keys), len(hashes))]
		for i, key := range keys {
			hashes[i] = xxhash.Sum64String(key)
		}
		return hashes[:len(keys)]
	})
	return s
}

func bloomParquetIntegers(n int, rate float64) *bloomSubject[uint64] {
	f, hashes := bloomParquet(n, rate), make([]uint64, 256)
	s := &bloomSubject[uint64]{clear: f.Reset}
	s.add = func(keys []uint64) {
		for _, key := range keys {
			f.Insert(parquethash.Sum64Uint64(key))
		}
	}
	s.contains = func(keys []uint64, found []bool) {
		for i, key := range keys {
			found[i] = f.Check(parquethash.Sum64Uint64(key))
		}
	}
	bloomParquetBatches(s, f, func(keys []uint64) []uint64 { return hashes[:parquethash.MultiSum64Uint64(hashes, keys)] })
	return s
}

// bloomParquetBatches gives s its batch loops. hash handles as many keys as it has room for.
func bloomParquetBatches[K any](s *bloomSubject[K], f parquet.SplitBlockFilter, hash func([]K) []uint64) {
	s.addMany = func(keys []K) {
		for len(keys) > 0 {
			hashes := hash(keys)
			f.InsertBulk(hashes)
			keys = keys[len(hashes):]
		}
	}
	s.containsMany = func(keys []K, found []bool) {
		for len(keys) > 0 {
			hashes := hash(keys)
			for i, h := range hashes {
				found[i] = f.Check(h)
			}
			keys, found = keys[len(hashes):], found[len(hashes):]
		}
	}
}

// A bloomKeyType is a source of keys, and the peers for them.
type bloomKeyType[K any] struct {
	name                   string
	keys, filler           func(seed uint64, n int) []K // filler only brings a filter to its capacity, and is cheap to make
	ours, popular, parquet func(n int, rate float64) *bloomSubject[K]
}

var bloomIntegers = bloomKeyType[uint64]{
	"uint64", randomUint64s, randomUint64s, bloomOurIntegers, bloomPopularIntegers, bloomParquetIntegers,
}

func bloomText(length int) bloomKeyType[string] {
	keys := func(seed uint64, n int) []string { return randomStrings(seed, n, length) }
	filler := func(seed uint64, n int) []string { return randomStrings(seed, n, 10) }
	return bloomKeyType[string]{fmt.Sprintf("string%d", length), keys, filler, bloomOurText, bloomPopularText, bloomParquetText}
}
