package bench

import (
	"cmp"
	"fmt"
	"runtime"
	"testing"

	"github.com/bytedance/gopkg/collection/skipmap"
	google "github.com/google/btree"
	huandu "github.com/huandu/skiplist"
	tidwall "github.com/tidwall/btree"

	"example.com/ashlar.git/skiplist"
)

// A skiplistMap is an ordered map's calls. Only ours and tidwall's have them all.
type skiplistMap[K any] struct {
	set    func(key K, value int) (int, bool)
	get    func(key K) (int, bool)
	delete func(key K) (int, bool)
	page   func(from K) (sum int) // of skiplistPage values
}

// do makes one request, and returns the key's value if the request gives that.
func (m *skiplistMap[K]) do(op string, key K) (value int, given bool) {
	switch op {
	case "get":
		value, _ = m.get(key)
	case "delete+set":
		value, _ = m.delete(key)
		m.set(key, value)
	default:
		return m.page(key), false
	}
	return value, true
}

type skiplistMapMaker[K any] struct {
	name   string
	target float64
	fresh  func() skiplistMap[K]
}

func skiplistOurMap[K any](m *skiplist.Map[K, int]) skiplistMap[K] {
	return skiplistMap[K]{m.Set, m.Get, m.Delete, func(from K) (sum int) {
		for _, value := range m.Range().AtLeast(from).Limit(0, skiplistPage).All() {
			sum += value
		}
		return sum
	}}
}

func skiplistGoogleMap[K any](less func(a, b K) bool) skiplistMap[K] {
	type pair struct {
		key   K
		value int
	}
	tree := google.NewG(32, func(a, b pair) bool { return less(a.key, b.key) })
	return skiplistMap[K]{
		set: func(key K, value int) (int, bool) {
			old, ok := tree.ReplaceOrInsert(pair{key, value})
			return old.value, ok
		},
		get: func(key K) (int, bool) { found, ok := tree.Get(pair{key: key}); return found.value, ok },
	}
}

func skiplistMapMakers[K cmp.Ordered]() []skiplistMapMaker[K] {
	return []skiplistMapMaker[K]{
		{"ashlar", 0, func() skiplistMap[K] { return skiplistOurMap(skiplist.NewMap[K, int]()) }},
		{"tidwall-btree", 1.2, func() skiplistMap[K] {
			m := new(tidwall.Map[K, int])
			return skiplistMap[K]{m.Set, m.Get, m.Delete, func(from K) (sum int) {
				n := 0
				m.Ascend(from, func(_ K, value int) bool {
					sum, n = sum+value, n+1
					return n < skiplistPage
				})
				return sum
			}}
		}},
	}
}

func skiplistIntMapMakers() []skiplistMapMaker[int64] {
	return append(skiplistMapMakers[int64](), []skiplistMapMaker[int64]{
		{"google-btree", 1.2, func() skiplistMap[int64] { return skiplistGoogleMap(cmp.Less[int64]) }},
		{"gopkg-skipmap", 4, func() skiplistMap[int64] {
			m := skipmap.NewInt64()
			return skiplistMap[int64]{
				set: func(key int64, value int) (int, bool) { m.Store(key, value); return 0, false },
				get: func(key int64) (int, bool) { value, ok := m.Load(key); return value.(int), ok },
			}
		}},
		{"huandu", 4, func() skiplistMap[int64] {
			m := huandu.New(huandu.Int64)
			return skiplistMap[int64]{
				set: func(key int64, value int) (int, bool) { m.Set(key, value); return 0, false },
				get: func(key int64) (int, bool) { value, ok := m.GetValue(key); return value.(int), ok },
			}
		}},
	}...)
}

// skiplistRaceMaps times each op on a full map, whose values are the indexes of keys.
func skiplistRaceMaps[K any](b *testing.B, keys []K, makers []skiplistMapMaker[K]) skiplistTimes {
	times, maps := skiplistTimes{}, make([]skiplistMap[K], len(makers))
	for range skiplistFillRounds(len(keys)) {
		for i, maker := range makers {
			times.sample("set", maker.name, skiplistTimed(len(keys), func() {
				maps[i] = maker.fresh()
				for value, key := range keys {
					maps[i].set(key, value)
				}
			}))
		}
	}
	runtime.GC()
	const batch = 1000
	var picks []int
	var asked []K
	for rng := newRand(4); len(picks) < 500*batch; {
		picks = append(picks, rng.IntN(len(keys)))
		asked = append(asked, keys[picks[len(picks)-1]])
	}
	from, check := 0, skiplistAgree[int]()
	for _, op := range skiplistMapOps[1:] {
		for range *rounds {
			for i, m := range maps {
				if op != "get" && m.page == nil {
					continue
				}
				times.sample(op, makers[i].name, skiplistTimed(batch, func() {
					from = (from + batch) % len(asked)
					for j, key := range asked[from : from+batch] {
						if value, ok := m.do(op, key); ok && value != picks[from+j] {
							b.Fatalf("%s has the value %d for key number %d", makers[i].name, value, picks[from+j])
						}
					}
				}))
				if m.page != nil {
					check(b, m.page(keys[0]))
				}
			}
		}
	}
	return times
}

var skiplistMapOps = []string{"set", "get", "delete+set", "100-from-key"}

func skiplistCompareMaps[K any](b *testing.B, n int, typeName string, keys func(int) []K, makers []skiplistMapMaker[K]) {
	var times skiplistTimes
	for _, op := range skiplistMapOps {
		var contenders []contender
		for _, maker := range makers {
			basic := op == "set" || op == "get"
			c := times.contender(op, maker.name, func(b *testing.B) skiplistTimes { return skiplistRaceMaps(b, keys(n), makers) })
			if basic && typeName == "int64" && n >= 1e6 {
				c = c.beatBy(maker.target)
			}
			if basic || makers[1].fresh().page != nil && maker.fresh().page != nil {
				contenders = append(contenders, c)
			}
		}
		if len(contenders) > 0 {
			compare(b, fmt.Sprintf("op=%s/keys=%s/type=%s", op, sizeName(n), typeName), contenders...)
		}
	}
}

// skiplistURLs returns strings that differ only after a long prefix.
func skiplistURLs(n int) []string {
	urls := randomStrings(1, n, 10)
	for i := range urls {
		urls[i] = "https://example.com/items/" + urls[i]
	}
	return urls
}

func BenchmarkSkiplistMap(b *testing.B) {
	byFunc := []skiplistMapMaker[int64]{
		{"ashlar", 0, func() skiplistMap[int64] { return skiplistOurMap(skiplist.NewMapFunc[int64, int](cmp.Compare)) }},
		{"google-btree", 0, func() skiplistMap[int64] { return skiplistGoogleMap(cmp.Less[int64]) }},
	}
	for _, n := range []int{1e6, 1e3} {
		skiplistCompareMaps(b, n, "int64", skiplistInts, skiplistIntMapMakers())
		skiplistCompareMaps(b, n, "string", skiplistStrings, skiplistMapMakers[string]())
	}
	skiplistCompareMaps(b, 1e5, "url", skiplistURLs, skiplistMapMakers[string]())
	skiplistCompareMaps(b, 1e5, "func", skiplistInts, byFunc)
}
