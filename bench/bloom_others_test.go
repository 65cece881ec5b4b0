package bench

import (
	"bytes"
	"io"
	"sync"
	"testing"

	popular "github.com/bits-and-blooms/bloom/v3"
	panmari "github.com/panmari/cuckoofilter"
	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/bloom"
	"example.com/ashlar.git/bloom/cuckoo"
	"example.com/ashlar.git/bloom/guava"
)

// The calls beyond the headline ones, on a million 24-byte keys.
const bloomMillion = 1_000_000

func bloomMillionProbes() func() bloomProbes[string] {
	return sync.OnceValue(func() bloomProbes[string] { return newBloomProbes(bloomText(24).keys, 2*bloomMillion) })
}

type bloomTextFilter interface {
	Add(key string) bool
	Contains(key string) bool
	AddMany(keys []string, added []bool) int
	ContainsMany(keys []string, found []bool)
}

// BenchmarkBloomVariants puts each other filter beside one Fixed classic filter, sized in advance.
func BenchmarkBloomVariants(b *testing.B) {
	probes := bloomMillionProbes()
	theirs := sync.OnceValue(func() *bloomSubject[string] {
		s := bloomPopularText(len(probes().members), 0.01)
		s.add(probes().members)
		return s
	})
	for _, variant := range []struct {
		name  string
		build func(n int) bloomTextFilter
	}{
		{"classic", func(n int) bloomTextFilter {
			return bloomMust(bloom.New[string](bloom.Config{Capacity: n, Layout: bloom.Classic, Fixed: true}))
		}},
		{"grown20x", func(n int) bloomTextFilter { return bloomMust(bloom.New[string](bloom.Config{Capacity: n / 20})) }},
		{"concurrent", func(n int) bloomTextFilter { return bloomMust(bloom.NewConcurrent[string](bloom.Config{Capacity: n})) }},
		{"rotating3", func(n int) bloomTextFilter { return bloomMust(bloom.NewRotating[string](bloom.Config{Capacity: n}, 3)) }},
		{"guava", func(n int) bloomTextFilter {
			return bloomMust(guava.New[string](guava.Config{Capacity: n, FalsePositiveRate: 0.01}))
		}},
	} {
		filter := sync.OnceValue(func() bloomTextFilter {
			f := variant.build(len(probes().members))
			f.AddMany(probes().members, nil)
			return f
		})
		lookUp := peer("bits-and-blooms", func(b *testing.B) { probes().lookUp(b, 0.01, theirs().contains) })
		compare(b, "filter="+variant.name+"/call=Contains", ours(func(b *testing.B) {
			f := filter()
			probes().lookUp(b, 0.01, func(keys []string, found []bool) {
				for i, key := range keys {
					found[i] = f.Contains(key)
				}
			})
		}), lookUp)
		compare(b, "filter="+variant.name+"/call=ContainsMany",
			ours(func(b *testing.B) { probes().lookUp(b, 0.01, filter().ContainsMany) }), lookUp)
		compare(b, "filter="+variant.name+"/call=BuildWithAddMany",
			ours(func(b *testing.B) {
				keys := probes().members
				for b.Loop() {
					variant.build(len(keys)).AddMany(keys, nil)
				}
				perItem(b, len(keys))
			}),
			peer("bits-and-blooms", func(b *testing.B) {
				keys := probes().members
				for b.Loop() {
					bloomPopularText(len(keys), 0.01).add(keys)
				}
				perItem(b, len(keys))
			}))
	}
}

func BenchmarkBloomCuckoo(b *testing.B) {
	const n, rate = 990_000, 0.00013 // both then have 16-bit slots, 94% full
	probes := bloomMillionProbes()
	build := func() *cuckoo.Filter[string] {
		f := bloomMust(cuckoo.New[string](cuckoo.Config{Capacity: n, FalsePositiveRate: rate}))
		for _, key := range probes().members[:n] {
			if err := f.Add(key); err != nil {
				b.Fatal(err)
			}
		}
		return f
	}
	buildTheirs := func() *panmari.Filter {
		f := panmari.NewFilter(n)
		for _, key := range probes().members[:n] {
			f.Insert(bloomBytes(key))
		}
		return f
	}
	compare(b, "call=Add", ours(bloomEach(n, func() { build() })), peer("panmari", bloomEach(n, func() { buildTheirs() })))

	filter, theirs := sync.OnceValue(build), sync.OnceValue(buildTheirs)
	lookUp := peer("panmari", func(b *testing.B) {
		f := theirs()
		probes().lookUp(b, rate, func(keys []string, found []bool) {
			for i, key := range keys {
				found[i] = f.Lookup(bloomBytes(key))
			}
		})
	})
	compare(b, "call=Contains", ours(func(b *testing.B) {
		f := filter()
		probes().lookUp(b, rate, func(keys []string, found []bool) {
			for i, key := range keys {
				found[i] = f.Contains(key)
			}
		})
	}), lookUp)
	compare(b, "call=ContainsMany", ours(func(b *testing.B) { probes().lookUp(b, rate, filter().ContainsMany) }), lookUp)
	compare(b, "call=RemoveAndAdd",
		ours(func(b *testing.B) {
			f := filter()
			bloomCycle(b, probes().members[:n], func(keys []string, done []bool) {
				for i, key := range keys {
					done[i] = f.Remove(key) && f.Add(key) == nil
				}
			})
		}),
		peer("panmari", func(b *testing.B) {
			f := theirs()
			bloomCycle(b, probes().members[:n], func(keys []string, done []bool) {
				for i, key := range keys {
					done[i] = f.Delete(bloomBytes(key)) && f.Insert(bloomBytes(key))
				}
			})
		}))
}

// bloomEach times work, which handles n items, after one run that builds its fixtures.
func bloomEach(n int, work func()) func(*testing.B) {
	return func(b *testing.B) {
		work()
		for b.Loop() {
			work()
		}
		perItem(b, n)
	}
}

func BenchmarkBloomWholeFilter(b *testing.B) {
	cfg := bloom.Config{Capacity: bloomMillion, Fixed: true}
	f, theirs := bloomMust(bloom.New[uint64](cfg)), popular.NewWithEstimates(bloomMillion, 0.01)
	keys := randomUint64s(1, bloomMillion)
	f.AddMany(keys, nil)
	for i := range keys {
		theirs.Add(bloomWordBytes(&keys[i]))
	}
	other, theirOther := f.Clone(), theirs.Copy()
	data, theirData := bloomMust(f.MarshalBinary()), bloomMust(theirs.MarshalBinary())
	var file bytes.Buffer
	save := func(w io.WriterTo) func() {
		return func() {
			file.Reset()
			bloomMust(w.WriteTo(&file))
		}
	}
	var tiny any
	for _, call := range []struct {
		name         string
		ours, theirs func()
	}{
		{"NewForTenKeys", func() { tiny = bloomMust(bloom.New[uint64](bloom.Config{Capacity: 10})) },
			func() { tiny = popular.NewWithEstimates(10, 0.01) }},
		{"WriteTo", save(f), save(theirs)},
		{"ReadFrom", func() { bloomMust(other.ReadFrom(bytes.NewReader(data))) },
			func() { bloomMust(theirOther.ReadFrom(bytes.NewReader(theirData))) }},
		{"Union", func() { require.NoError(b, other.Union(f)) }, func() { require.NoError(b, theirOther.Merge(theirs)) }},
		{"Clone", func() { other = f.Clone() }, func() { theirOther = theirs.Copy() }},
		{"Equal", func() { require.True(b, f.Equal(other)) }, func() { require.True(b, theirs.Equal(theirOther)) }},
	} {
		compare(b, "call="+call.name, ours(bloomEach(1, call.ours)), peer("bits-and-blooms", bloomEach(1, call.theirs)))
	}
	_ = tiny
}
