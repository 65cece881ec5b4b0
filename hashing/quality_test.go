package hashing_test

import (
	"math"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/ashlar.git/hashing"
)

// A family is a patterned sequence of keys. It returns the hash of key i with the
// bits of flip inverted, in the integer or in the text's last byte.
type family struct {
	inputBits int
	hash      func(i, flip uint64) uint64
}

func families() map[string]family {
	strided := func(h hashing.Hasher[uint64]) family {
		return family{64, func(i, flip uint64) uint64 { return h.Sum(i<<20 ^ flip) }}
	}
	users := func(h hashing.Hasher[[]byte]) family {
		return family{8, func(i, flip uint64) uint64 {
			key := strconv.AppendUint([]byte("user:"), i+1, 10)
			key[len(key)-1] ^= byte(flip)
			return h.Sum(key)
		}}
	}
	halves := func(s hashing.State, x uint64) hashing.State { return s.Uint64(x >> 32).Uint64(x << 32) }
	return map[string]family{
		"strided integers": strided(builtin[uint64]()),
		"seeded integers":  strided(builtin[uint64]().WithSeed(1)),
		"identity func":    strided(hashing.Func("identity", func(x uint64) uint64 { return x })),
		"funnel":           strided(hashing.Funnel("halves", halves)),
		"text":             users(builtin[[]byte]()),
		"seeded text":      users(builtin[[]byte]().WithSeed(1)),
	}
}

func TestAvalanche(t *testing.T) {
	const keys = 2048
	for name, f := range families() {
		worst := 0.0
		for in := range f.inputBits {
			var flips [64]float64
			for i := range uint64(keys) {
				changed := f.hash(i, 0) ^ f.hash(i, 1<<in)
				for out := range flips {
					flips[out] += float64(changed >> out & 1)
				}
			}
			for _, count := range flips {
				worst = max(worst, math.Abs(count/keys-0.5))
			}
		}
		// Five standard deviations, where a flip pairs up the keys and so halves the sample.
		assert.Less(t, worst, 5*0.5/math.Sqrt(keys/2), name)
	}
}

func TestBucketsFillEvenly(t *testing.T) {
	const keys, buckets = 1 << 16, 1 << 10
	const expected = keys / buckets
	for name, f := range families() {
		for _, shift := range []int{0, 27, 54} {
			var counts [buckets]float64
			for i := range uint64(keys) {
				counts[f.hash(i, 0)>>shift%buckets]++
			}
			chiSquare := 0.0
			for _, count := range counts {
				chiSquare += (count - expected) * (count - expected) / expected
			}
			assert.InDelta(t, buckets-1, chiSquare, 5*math.Sqrt(2*(buckets-1)), "%s, bits from %d", name, shift)
		}
	}
}
