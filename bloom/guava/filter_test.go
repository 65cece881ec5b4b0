package guava_test

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/bloom/guava"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(name string) []byte { return must(os.ReadFile(filepath.Join("testdata", name))) }

func lines(name string) []string {
	return strings.Split(strings.TrimSuffix(string(read(name)), "\n"), "\n")
}

func TestFilesFromGuava(t *testing.T) {
	for _, name := range []string{"string_utf8", "string_utf8_mitz32", "tiny_hello"} {
		checkFile(t, name, func(s string) string { return s })
		checkFile(t, name, func(s string) []byte { return []byte(s) })
	}
	checkFile(t, "int", func(s string) int32 { return int32(must(strconv.ParseInt(s, 10, 32))) })
	for _, name := range []string{"long", "long_mitz32"} {
		checkFile(t, name, func(s string) int64 { return must(strconv.ParseInt(s, 10, 64)) })
	}
}

func checkFile[K guava.Key](t *testing.T, name string, parse func(string) K) {
	t.Run(fmt.Sprintf("%s/%T", name, *new(K)), func(t *testing.T) {
		data, text := read(name+".bin"), lines(name+".txt")
		header := map[string]float64{}
		for _, field := range strings.Fields(text[0]) {
			key, value, _ := strings.Cut(field, "=")
			header[key], _ = strconv.ParseFloat(value, 64) // some fields are not numbers
		}
		var keys, put []K
		var want []bool
		for _, line := range text[1:] {
			tag, key, _ := strings.Cut(line, "\t")
			if keys, want = append(keys, parse(key)), append(want, tag != "no"); tag == "in" {
				put = append(put, parse(key))
			}
		}

		var f guava.Filter[K]
		require.NoError(t, f.UnmarshalBinary(data))
		found := make([]bool, len(keys))
		f.ContainsMany(keys, found)
		require.Equal(t, want, found)
		require.Equal(t, data, must(f.MarshalBinary()))

		rebuilt := must(guava.New[K](guava.Config{Capacity: int(header["expectedInsertions"]), FalsePositiveRate: header["fpp"]}))
		if header["strategy"] == 0 {
			rebuilt = f.Clone()
			rebuilt.Clear()
		}
		require.InEpsilon(t, len(put), rebuilt.AddMany(put, found), 0.02)
		require.True(t, found[0])
		require.Zero(t, rebuilt.AddMany(put, nil))
		require.Equal(t, data, must(rebuilt.MarshalBinary()))
		for _, g := range []*guava.Filter[K]{&f, rebuilt} {
			require.Equal(t, int(header["approximateElementCount"]), g.Len())
			require.InEpsilon(t, header["expectedFpp"], g.FalsePositiveRate(), 1e-12)
			require.Zero(t, testing.AllocsPerRun(5, func() { g.Add(put[0]) }))
		}
	})
}

func TestSizesMatchGuava(t *testing.T) {
	for _, line := range lines("sizes.txt")[1:] {
		var cfg guava.Config
		var hashes, words int
		must(fmt.Sscan(line, &cfg.Capacity, &cfg.FalsePositiveRate, &hashes, &words))
		if cfg.FalsePositiveRate == 0.03 {
			cfg.FalsePositiveRate = 0 // the default
		}
		f := must(guava.New[int64](cfg))
		require.Equal(t, []int{hashes, 8 * words}, []int{int(must(f.MarshalBinary())[1]), f.SizeBytes()}, line)
	}
}

func TestBadConfigs(t *testing.T) {
	for cause, cfg := range map[string]guava.Config{
		"Capacity is 0":            {},
		"FalsePositiveRate is 1":   {Capacity: 1, FalsePositiveRate: 1},
		"FalsePositiveRate is -1":  {Capacity: 1, FalsePositiveRate: -1},
		"FalsePositiveRate is NaN": {Capacity: 1, FalsePositiveRate: math.NaN()},
		"needs 0 words":            {Capacity: 1, FalsePositiveRate: 0.9},
		"332 hashes":               {Capacity: 1000, FalsePositiveRate: 1e-100},
		"the limits are":           {Capacity: math.MaxInt, FalsePositiveRate: 1e-9},
	} {
		_, err := guava.New[string](cfg)
		require.ErrorIs(t, err, guava.ErrConfig)
		require.ErrorContains(t, err, cause)
	}
}

func TestUnion(t *testing.T) {
	build := func(capacity int, keys ...string) *guava.Filter[string] {
		f := must(guava.New[string](guava.Config{Capacity: capacity, FalsePositiveRate: 0.01}))
		f.AddMany(keys, nil)
		return f
	}
	f := build(1000, "a", "b")
	require.False(t, f.Equal(build(1000, "a")))
	require.NoError(t, f.Union(build(1000, "b", "c")))
	var otherStrategy guava.Filter[string]
	require.NoError(t, otherStrategy.UnmarshalBinary(read("string_utf8_mitz32.bin")))
	require.ErrorIs(t, f.Union(&otherStrategy), guava.ErrIncompatible)
	require.ErrorIs(t, f.Union(build(100)), guava.ErrIncompatible)
	require.True(t, f.Equal(build(1000, "a", "b", "c")))
	require.Equal(t, 3, f.Len())
}

func TestZeroAndSaturatedFilters(t *testing.T) {
	var f guava.Filter[int32]
	require.False(t, f.Contains(1))
	require.Zero(t, f.Len())
	require.Zero(t, f.FalsePositiveRate())
	require.Panics(t, func() { f.Add(1) })
	_, err := f.WriteTo(io.Discard)
	require.ErrorContains(t, err, "guava: a zero filter")

	require.NoError(t, f.UnmarshalBinary(append([]byte{1, 1, 0, 0, 0, 1}, bytes.Repeat([]byte{255}, 8)...)))
	require.Equal(t, 311, f.Len())
}

func TestReadFromTakesOnlyItsOwnBytes(t *testing.T) {
	files := [][]byte{read("int.bin"), read("tiny_hello.bin")}
	stream := iotest.OneByteReader(bytes.NewReader(slices.Concat(files...)))
	var f guava.Filter[string]
	for _, data := range files {
		require.Equal(t, int64(len(data)), must(f.ReadFrom(stream)))
		var written bytes.Buffer
		require.Equal(t, int64(len(data)), must(f.WriteTo(&written)))
		require.Equal(t, data, written.Bytes())
	}
	_, err := f.ReadFrom(stream)
	require.ErrorIs(t, err, io.EOF)
	require.Equal(t, append([]byte("x"), files[1]...), must(f.AppendBinary([]byte("x"))))
}

func TestBadBytesChangeNothing(t *testing.T) {
	good := read("tiny_hello.bin")
	var f guava.Filter[string]
	require.NoError(t, f.UnmarshalBinary(good))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for cause, data := range map[string][]byte{
		"truncated after 3 of 6":   good[:3],
		"truncated after 13 of 14": good[:13],
		"strategy byte is 65":      []byte("ASHL and so on"),
		"number of hashes is 0":    {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0},
		"claims 0 words":           {1, 1, 0, 0, 0, 0},
		"claims -1 words":          {1, 1, 255, 255, 255, 255},
		"of 1073741830 bytes":      {1, 1, 8, 0, 0, 0, 1, 2, 3},
	} {
		_, readErr := f.ReadFrom(iotest.HalfReader(bytes.NewReader(data)))
		for _, err := range []error{readErr, f.UnmarshalBinary(data)} {
			require.ErrorIs(t, err, guava.ErrCorrupt)
			require.ErrorContains(t, err, cause)
		}
	}
	runtime.ReadMemStats(&after)
	require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<20))
	require.ErrorContains(t, f.UnmarshalBinary(append(good[:14:14], 0)), "1 trailing bytes")
	require.Equal(t, good, must(f.MarshalBinary()))
}

func FuzzFilter(f *testing.F) {
	f.Add(read("tiny_hello.bin"))
	f.Add(read("long_mitz32.bin"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var loaded guava.Filter[string]
		n, err := loaded.ReadFrom(bytes.NewReader(data))
		if err != nil {
			require.ErrorIs(t, err, guava.ErrCorrupt)
			require.Zero(t, loaded.SizeBytes())
			return
		}
		require.Equal(t, data[:n], must(loaded.MarshalBinary()))
		loaded.Add("key")
		require.True(t, loaded.Contains("key"))
		require.GreaterOrEqual(t, loaded.Len(), 0)
	})
}
