package bloom_test

import (
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/bloom"
)

// membership is what all three filters share.
type membership[K any] interface {
	Add(key K) bool
	Contains(key K) bool
	AddMany(keys []K, added []bool) int
	ContainsMany(keys []K, found []bool)
	Len() int
	FalsePositiveRate() float64
	SizeBytes() int
	Config() bloom.Config
	Clear()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// eachType runs test with the constructor of each type of filter.
func eachType[K any](t *testing.T, test func(t *testing.T, build func(bloom.Config) membership[K])) {
	t.Run("Filter", func(t *testing.T) {
		test(t, func(cfg bloom.Config) membership[K] { return must(bloom.New[K](cfg)) })
	})
	t.Run("Concurrent", func(t *testing.T) {
		test(t, func(cfg bloom.Config) membership[K] { return must(bloom.NewConcurrent[K](cfg)) })
	})
	t.Run("Rotating", func(t *testing.T) {
		test(t, func(cfg bloom.Config) membership[K] { return must(bloom.NewRotating[K](cfg, 2)) })
	})
}

func eachLayout(t *testing.T, test func(t *testing.T, layout bloom.Layout)) {
	for _, layout := range []bloom.Layout{bloom.Blocked, bloom.Classic} {
		t.Run(layout.String(), func(t *testing.T) { test(t, layout) })
	}
}

// sequence returns the n integers from first.
func sequence(first uint64, n int) []uint64 {
	keys := make([]uint64, n)
	for i := range keys {
		keys[i] = first + uint64(i)
	}
	return keys
}

func names(n int) []string {
	keys := make([]string, n)
	for i := range keys {
		keys[i] = fmt.Sprintf("user:%d", i)
	}
	return keys
}

func countFound[K any](f membership[K], keys []K) (count int) {
	found := make([]bool, len(keys))
	f.ContainsMany(keys, found)
	for _, ok := range found {
		if ok {
			count++
		}
	}
	return count
}

func requireAll[K any](t *testing.T, f membership[K], keys []K) {
	t.Helper()
	require.Equal(t, len(keys), countFound(f, keys), "false negatives")
}

// requireRate probes with keys that no test adds. The count of false positives
// must be within chance of what f reports, and f must report no more than rate.
func requireRate(t *testing.T, f membership[uint64], rate float64, probes int) {
	t.Helper()
	const chunk = 1 << 13
	chunks, hits, keys := (probes+chunk-1)/chunk, 0, sequence(1<<62, chunk)
	for range chunks {
		hits += countFound(f, keys)
		for i := range keys {
			keys[i] += chunk
		}
	}
	reported := f.FalsePositiveRate()
	expected := reported * float64(chunks*chunk)
	require.LessOrEqual(t, reported, rate, "%+v", f.Config())
	// Stages are not quite independent, hence the 2%.
	require.InDelta(t, expected, hits, 5*math.Sqrt(expected)+0.02*expected+2, "%+v", f.Config())
}

// quick reports whether to test less: under -short, and under the race detector,
// which slows the atomic loads of a lookup a hundredfold.
func quick() bool {
	info, ok := debug.ReadBuildInfo()
	return testing.Short() || ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// scaled returns n, or a tenth of it if quick.
func scaled(n int) int {
	if quick() {
		return n / 10
	}
	return n
}
