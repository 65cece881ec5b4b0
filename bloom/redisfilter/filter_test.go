package redisfilter_test

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/bloom"
	"example.com/ashlar.git/bloom/redisfilter"
	"example.com/ashlar.git/hashing"
	"example.com/ashlar.git/internal/envelope/envelopetest"
)

var small = bloom.Config{Capacity: 20, FalsePositiveRate: 1e-6, Fixed: true}

// golden returns the Redis keys of a filter named "seen" that holds 0 to 19.
func golden(t testing.TB) (redis fakeRedis) {
	require.NoError(t, json.Unmarshal(must(os.ReadFile("testdata/keys.v1.json")), &redis))
	return redis
}

func TestGoldenKeysOpen(t *testing.T) {
	ctx := t.Context()
	f := must(redisfilter.Open[int](ctx, golden(t), "seen", small))
	local := must(f.Download(ctx))
	for key := range 40 {
		require.Equal(t, key < 20, must(f.Contains(ctx, key)))
		require.Equal(t, key < 20, local.Contains(key))
	}
	require.Equal(t, small, f.Config())
	require.Equal(t, small.SizeBytes(), f.SizeBytes())
}

func TestBadArgumentsSendNothing(t *testing.T) {
	for cause, cfg := range map[string]bloom.Config{
		"Fixed is false":         {Capacity: 1},
		"Layout is Classic":      {Capacity: 1, Fixed: true, Layout: bloom.Classic},
		"Capacity is 0":          {Fixed: true},
		"FalsePositiveRate is 2": {Capacity: 1, FalsePositiveRate: 2, Fixed: true},
	} {
		_, err := redisfilter.Open[int](t.Context(), nil, "seen", cfg)
		require.ErrorIs(t, err, bloom.ErrConfig)
		require.ErrorContains(t, err, cause)
	}
	for _, name := range []string{"", "a{}b"} {
		_, err := redisfilter.Open[int](t.Context(), nil, name, small)
		require.ErrorIs(t, err, bloom.ErrConfig)
		require.ErrorIs(t, redisfilter.Delete(t.Context(), nil, name), bloom.ErrConfig)
	}
	_, err := redisfilter.Open[float64](t.Context(), nil, "seen", small)
	require.ErrorIs(t, err, hashing.ErrUnsupportedKey)
	_, err = redisfilter.Restore(t.Context(), nil, "seen", new(bloom.Filter[int]))
	require.ErrorIs(t, err, bloom.ErrConfig)
}

// Whichever round trip goes wrong, and however, the call fails and says nothing is absent.
func TestBadRepliesAreErrors(t *testing.T) {
	refused := errors.New("refused")
	each := func(change func(reply any) any) func([]any) ([]any, error) {
		return func(replies []any) ([]any, error) {
			for i := range replies {
				replies[i] = change(replies[i])
			}
			return replies, nil
		}
	}
	for cause, spoil := range map[string]func([]any) ([]any, error){
		"refused":   func([]any) ([]any, error) { return nil, refused },
		"replies":   func(replies []any) ([]any, error) { return replies[1:], nil },
		": refused": each(func(any) any { return refused }),
		"float64":   each(func(any) any { return 1.5 }),
		"was due":   each(func(any) any { return []any{int64(1), int64(1)} }),
	} {
		for _, spoiled := range []int{0, 1, 3, 4, 5, 6} { // the reply to 2, SETNX, is not needed
			redis, trip := fakeRedis{}, -1
			client := redisfilter.ClientFunc(func(ctx context.Context, commands [][]any) ([]any, error) {
				if trip++; trip == spoiled {
					return spoil(must(redis.Do(ctx, commands)))
				}
				return redis.Do(ctx, commands)
			})
			found := true
			f, err := redisfilter.Open[int](t.Context(), client, "seen", small)
			if err == nil {
				_, err = f.Download(t.Context())
			}
			if err == nil {
				found, err = f.Contains(t.Context(), 1)
			}
			require.ErrorContains(t, err, cause, "round trip %d", spoiled)
			require.ErrorContains(t, err, `redisfilter: "seen": `)
			require.True(t, found)
		}
	}
}

func FuzzRecord(f *testing.F) {
	keys := golden(f)
	f.Add(keys["seen"])
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, record := range [][]byte{data, envelopetest.Reseal(data)} {
			redis := maps.Clone(keys)
			redis["seen"] = record
			if filter, err := redisfilter.Open[int](t.Context(), redis, "seen", small); err == nil {
				_, err = filter.Contains(t.Context(), 1)
				require.NoError(t, err)
			}
		}
	})
}
