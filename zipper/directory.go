package zipper

import (
	"example.com/ashlar.git/hashing"
	"example.com/ashlar.git/internal/index"
	"example.com/ashlar.git/internal/mem"
	"example.com/ashlar.git/internal/simd"
	"example.com/ashlar.git/zipper/internal/timeline"
)

const (
	// batchSize keys are looked up together, so that their cache misses overlap.
	batchSize = 128

	// missing is the position of a key that has no entry.
	missing = ^uint32(0)
)

// An entry is a key and its facts. One whose line is empty is a hole.
type entry[K comparable, V any] struct {
	key  K
	line timeline.Line[V]
}

// A directory is a dense array of entries in order of arrival, and an index of
// their positions. A source tends to keep its order, so a merge walks the array.
type directory[K comparable, V any] struct {
	entries []entry[K, V]
	index   index.Index[uint32]
	hasher  hashing.Random[K]
}

func (d *directory[K, V]) hash(key K) uint32 { return uint32(d.hasher.Sum(key)) }

// find returns the position of key, or missing.
func (d *directory[K, V]) find(key K) uint32 {
	if len(d.entries) == 0 { // the hasher may have no seed yet
		return missing
	}
	return d.findHashed(key, d.hash(key))
}

func (d *directory[K, V]) findHashed(key K, hash uint32) uint32 {
	for position := range d.index.Candidates(hash) {
		if d.entries[*position].key == key {
			return *position
		}
	}
	return missing
}

// findMany is find for at most batchSize keys. It leaves their entries in the cache.
func (d *directory[K, V]) findMany(keys []K, positions []uint32) {
	var buffer [batchSize]uint32
	hashes, positions := buffer[:len(keys)], positions[:len(keys)]
	for i, key := range keys {
		hashes[i] = d.hash(key)
	}
	d.guessMany(hashes, positions)
	for i, position := range positions {
		if position != missing && d.entries[position].key != keys[i] {
			positions[i] = d.findHashed(keys[i], hashes[i])
		}
	}
}

// guessMany finds the first position that is filed under each hash, and starts loading its entry.
func (d *directory[K, V]) guessMany(hashes, positions []uint32) {
	d.index.PrefetchMany(hashes)
	for i, hash := range hashes {
		positions[i] = missing
		for position := range d.index.Candidates(hash) {
			positions[i] = *position
			break
		}
	}
	prefetchEntries(d.entries, positions)
}

// prefetchEntries loads the start of each entry and of the next, since most straddle two cache lines.
func prefetchEntries[E any](entries []E, positions []uint32) {
	if len(entries) > 1 {
		simd.PrefetchMany(entries, positions)
		simd.PrefetchMany(entries[1:], positions)
	}
}

// findOrAdd returns the position of key, which gets an empty line if it had none.
// The caller then fills that line or calls remove.
func (d *directory[K, V]) findOrAdd(key K, hash uint32) (position uint32, added bool) {
	if position = d.findHashed(key, hash); position != missing {
		return position, false
	}
	if len(d.entries) == cap(d.entries) {
		d.reserve(1)
	}
	position = uint32(len(d.entries))
	d.entries = d.entries[:position+1]
	d.entries[position].key = key
	d.index.Insert(hash, position)
	return position, true
}

// reserve makes room for n more keys. A bulk load gets a little to spare, so that
// the next day's few new keys do not move the array.
func (d *directory[K, V]) reserve(n int) {
	need := len(d.entries) + n
	if need <= cap(d.entries) {
		return
	}
	if uint64(need) >= uint64(missing) {
		panic("zipper: more than 2^32-2 keys")
	}
	grown := mem.Make[entry[K, V]](max(need+need/32, len(d.entries)*3/2))
	d.entries = grown[:copy(grown, d.entries)]
	d.index.Reserve(d.index.Len() + n)
}

// remove leaves a hole, so that other keys keep their positions until compact.
func (d *directory[K, V]) remove(position uint32) {
	hash := d.hash(d.entries[position].key)
	for filed := range d.index.Candidates(hash) {
		if *filed == position {
			d.index.Delete(hash, filed)
			break
		}
	}
	d.entries[position] = entry[K, V]{}
}

// compact closes the holes once they are most of the array. It fills a new array,
// as iterators may hold the old.
func (d *directory[K, V]) compact() {
	if d.index.Len() >= (len(d.entries)+1)/2 {
		return
	}
	dense := directory[K, V]{hasher: d.hasher}
	dense.absorb(d)
	*d = dense
}

// absorb adds the entries of other, whose keys must be new.
func (d *directory[K, V]) absorb(other *directory[K, V]) {
	d.reserve(other.index.Len())
	for i := range other.entries {
		if e := &other.entries[i]; !e.line.Empty() {
			position, _ := d.findOrAdd(e.key, d.hash(e.key))
			d.entries[position].line = e.line
		}
	}
}
