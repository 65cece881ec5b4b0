package bench

import (
	"hash/maphash"
	"strings"
	"sync"
	"testing"

	"github.com/cespare/xxhash/v2"
	parquethash "github.com/parquet-go/parquet-go/bloom/xxhash"
	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/hashing"
)

const hashingBatch = 4096

// hashingLoop times loop, which fills sums.
func hashingLoop(n int, loop func(sums []uint64)) func(*testing.B) {
	return func(b *testing.B) {
		sums := make([]uint64, n)
		for b.Loop() {
			loop(sums)
		}
		perItem(b, n)
	}
}

// hashingScattered returns texts of 1 to 120 bytes, in another order than they lie in memory.
func hashingScattered(n int) []string {
	rng, texts := newRand(2), randomStrings(1, n, 120)
	for i := range texts {
		texts[i] = strings.Clone(texts[i][:1+rng.IntN(120)])
	}
	rng.Shuffle(n, func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
	return texts
}

func BenchmarkHashingSumMany(b *testing.B) {
	text := bloomMust(hashing.New[string]())
	for _, work := range []struct {
		name string
		n    int
		keys func(n int) []string
	}{
		{"string16/keys=4096", hashingBatch, func(n int) []string { return randomStrings(1, n, 16) }},
		{"string80/keys=4096", hashingBatch, func(n int) []string { return randomStrings(1, n, 80) }},
		{"string128/keys=4e5", 4e5, func(n int) []string { return randomStrings(1, n, 128) }},
		{"string500/keys=1e5", 1e5, func(n int) []string { return randomStrings(1, n, 500) }},
		{"scattered/keys=1e6", 1e6, hashingScattered},
	} {
		keys := sync.OnceValue(func() []string { return work.keys(work.n) })
		compare(b, "type="+work.name,
			ours(func(b *testing.B) {
				keys := keys()
				hashingLoop(work.n, func(sums []uint64) { text.SumMany(keys, sums) })(b)
				sums := make([]uint64, 64)
				text.SumMany(keys[:64], sums)
				require.Equal(b, xxhash.Sum64String(keys[63]), sums[63])
			}),
			peer("xxhash", func(b *testing.B) {
				keys := keys()
				hashingLoop(work.n, func(sums []uint64) {
					for i, key := range keys {
						sums[i] = xxhash.Sum64String(key)
					}
				})(b)
			}))
	}

	integers, words := bloomMust(hashing.New[uint64]()), randomUint64s(1, hashingBatch)
	compare(b, "type=uint64/keys=4096",
		ours(hashingLoop(hashingBatch, func(sums []uint64) { integers.SumMany(words, sums) })),
		peer("parquet-go", hashingLoop(hashingBatch, func(sums []uint64) { parquethash.MultiSum64Uint64(sums, words) })))

	arrays, uuids := bloomMust(hashing.New[[16]byte]()), make([][16]byte, hashingBatch)
	for i, s := range randomStrings(1, hashingBatch, 16) {
		copy(uuids[i][:], s)
	}
	compare(b, "type=uuid/keys=4096",
		ours(hashingLoop(hashingBatch, func(sums []uint64) { arrays.SumMany(uuids, sums) })),
		peer("xxhash", hashingLoop(hashingBatch, func(sums []uint64) {
			for i := range uuids {
				sums[i] = xxhash.Sum64(uuids[i][:])
			}
		})))
}

func BenchmarkHashingSum(b *testing.B) {
	text, texts := bloomMust(hashing.New[string]()), randomStrings(1, hashingBatch, 16)
	compare(b, "type=string16",
		ours(hashingLoop(hashingBatch, func(sums []uint64) {
			for i, key := range texts {
				sums[i] = text.Sum(key)
			}
		})),
		peer("xxhash", hashingLoop(hashingBatch, func(sums []uint64) {
			for i, key := range texts {
				sums[i] = xxhash.Sum64String(key)
			}
		})))

	integers, words := bloomMust(hashing.New[uint64]()), randomUint64s(1, hashingBatch)
	compare(b, "type=uint64",
		ours(hashingLoop(hashingBatch, func(sums []uint64) {
			for i, key := range words {
				sums[i] = integers.Sum(key)
			}
		})),
		peer("xxhash", hashingLoop(hashingBatch, func(sums []uint64) {
			for i := range words {
				sums[i] = xxhash.Sum64(bloomWordBytes(&words[i]))
			}
		})))

	type edge struct{ from, to uint64 }
	edges := hashing.Funnel("edge", func(s hashing.State, e edge) hashing.State { return s.Uint64(e.from).Uint64(e.to) })
	seed := maphash.MakeSeed()
	compare(b, "type=struct",
		ours(hashingLoop(hashingBatch, func(sums []uint64) {
			for i, word := range words {
				sums[i] = edges.Sum(edge{word, uint64(i)})
			}
		})),
		peer("maphash", hashingLoop(hashingBatch, func(sums []uint64) {
			for i, word := range words {
				sums[i] = maphash.Comparable(seed, edge{word, uint64(i)})
			}
		})))
}

func BenchmarkHashingRandom(b *testing.B) {
	seed := maphash.MakeSeed()
	integers, words := hashing.NewRandom[uint64](), randomUint64s(1, hashingBatch)
	compare(b, "type=uint64",
		ours(hashingLoop(hashingBatch, func(sums []uint64) {
			for i, key := range words {
				sums[i] = integers.Sum(key)
			}
		})),
		peer("maphash", hashingLoop(hashingBatch, func(sums []uint64) {
			for i, key := range words {
				sums[i] = maphash.Comparable(seed, key)
			}
		})))

	text, texts := hashing.NewRandom[string](), randomStrings(1, hashingBatch, 16)
	compare(b, "type=string16",
		ours(hashingLoop(hashingBatch, func(sums []uint64) {
			for i, key := range texts {
				sums[i] = text.Sum(key)
			}
		})),
		peer("maphash", hashingLoop(hashingBatch, func(sums []uint64) {
			for i, key := range texts {
				sums[i] = maphash.String(seed, key)
			}
		})))
}
