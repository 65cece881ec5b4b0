package zipper

import (
	"fmt"
	"runtime"
	"sync"
	"time"

	"example.com/ashlar.git/zipper/internal/timeline"
)

// Get returns the value of the version of key that holds at this time, and whether
// there is one. It takes O(log n) in the facts of the key. At [Forever] it returns the current value.
func (t *Table[K, V]) Get(key K, at time.Time) (V, bool) {
	// Few instructions let the CPU overlap the cache misses of one call and the next.
	if when := timeline.Clamp(at); len(t.keys.entries) > 0 {
		for position := range t.keys.index.Candidates(t.keys.hash(key)) {
			if e := &t.keys.entries[*position]; e.key == key {
				if state := e.line.Get(when); state != nil {
					return *state, true
				}
				break
			}
		}
	}
	return *new(V), false
}

// VersionAt is [Table.Get] for the whole version, with its period and number.
func (t *Table[K, V]) VersionAt(key K, at time.Time) (Version[K, V], bool) {
	if position := t.keys.find(key); position != missing {
		if span := t.rules.VersionAt(&t.keys.entries[position].line, timeline.Clamp(at)); span.Value != nil {
			return versionOf(key, span), true
		}
	}
	return Version[K, V]{}, false
}

// keysPerWorker is the least work that repays a goroutine.
const keysPerWorker = 1 << 14

// GetMany is the as-of join: it sets values[i] and found[i] to Get(keys[i], at[i]).
// It overlaps the lookups' cache misses, and spreads a large batch over the cores.
// It panics if another slice is shorter than keys.
func (t *Table[K, V]) GetMany(keys []K, at []time.Time, values []V, found []bool) {
	n := len(keys)
	if min(len(at), len(values), len(found)) < n {
		panic(fmt.Sprintf("zipper: %d times, %d values and %d flags for %d keys", len(at), len(values), len(found), n))
	}
	switch {
	case len(t.keys.entries) == 0:
		clear(values[:n])
		clear(found[:n])
	case n < 2*keysPerWorker:
		t.join(keys, at, values, found)
	default:
		var workers sync.WaitGroup
		share := max(keysPerWorker, (n-1)/runtime.GOMAXPROCS(0)+1)
		for i := share; i < n; i += share {
			workers.Go(func() { t.join(keys[i:min(i+share, n)], at[i:], values[i:], found[i:]) })
		}
		defer workers.Wait()
		t.join(keys[:share], at, values, found)
	}
}

func (t *Table[K, V]) join(keys []K, at []time.Time, values []V, found []bool) {
	var (
		positions [batchSize]uint32
		// Lookups that need older facts wait for a second round, while those load.
		waiting [batchSize]int
		lines   [batchSize]*timeline.Line[V]
	)
	for start := 0; start < len(keys); start += batchSize {
		batch := keys[start:min(start+batchSize, len(keys))]
		t.keys.findMany(batch, positions[:])
		waits := 0
		for j, position := range positions[:len(batch)] {
			i := start + j
			var state *V
			if position != missing {
				line, when := &t.keys.entries[position].line, timeline.Clamp(at[i])
				if line.ChangesAfter(when) {
					waiting[waits], lines[waits] = i, line
					waits++
					continue
				}
				state = line.Get(when)
			}
			values[i], found[i] = unpack(state)
		}
		timeline.Prefetch(lines[:waits])
		for j, i := range waiting[:waits] {
			values[i], found[i] = unpack(lines[j].Get(timeline.Clamp(at[i])))
		}
	}
}
