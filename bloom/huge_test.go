package bloom_test

import (
	"encoding/binary"
	"math/bits"
	"runtime/debug"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/bloom"
)

// bitCounter counts the set bits in each 64 MiB of the large parts written to it.
type bitCounter []int

func (c *bitCounter) Write(p []byte) (int, error) {
	const region = 64 << 20
	for rest := p; len(rest) >= region; rest = rest[region:] {
		set := 0
		for i := 0; i < region; i += 8 {
			set += bits.OnesCount64(binary.LittleEndian.Uint64(rest[i:]))
		}
		*c = append(*c, set)
	}
	return len(p), nil
}

func TestMoreThanFourBillionBits(t *testing.T) {
	if quick() || strconv.IntSize == 32 {
		t.Skip("needs 600 MiB in one piece")
	}
	eachLayout(t, func(t *testing.T, layout bloom.Layout) {
		defer debug.FreeOSMemory()
		f, keys := must(bloom.New[uint64](bloom.Config{Capacity: 510_000_000, Layout: layout, Fixed: true})), sequence(0, 300_000)
		require.Equal(t, 200_000, f.AddMany(keys[:200_000], nil))
		for _, key := range keys[200_000:] {
			require.True(t, f.Add(key))
		}
		requireAll(t, f, keys)
		require.True(t, f.Contains(keys[0]))
		require.InEpsilon(t, len(keys), f.Len(), 0.001)
		requireRate(t, f, 1e-12, 100_000)

		var regions bitCounter
		must(f.WriteTo(&regions))
		require.Greater(t, len(regions), 8, "2^32 bits are eight regions")
		for _, set := range regions {
			require.InEpsilon(t, regions[0], set, 0.05)
		}
	})
}
