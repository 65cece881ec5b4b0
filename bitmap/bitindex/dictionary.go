package bitindex

import (
	"iter"
	"slices"

	"example.com/ashlar.git/bitmap"
	"example.com/ashlar.git/hashing"
	"example.com/ashlar.git/internal/index"
)

// A Dictionary numbers keys 0, 1, 2 and so on in the order they are first added.
// A key keeps its row for good, so bitmaps of rows never come to mean other keys.
type Dictionary[K comparable] struct {
	keys   []K // by row
	rows   index.Index[uint32]
	hasher hashing.Random[K] // set by the first Add
}

// Add returns the row of key, and whether the key is new. As in a map, a key that does
// not equal itself is always new. It panics if all 2^32 rows are taken.
func (d *Dictionary[K]) Add(key K) (row uint32, added bool) {
	if len(d.keys) == 0 {
		d.hasher = hashing.NewRandom[K]()
	}
	hash := uint32(d.hasher.Sum(key))
	if row, found := d.find(key, hash); found {
		return row, false
	}
	if uint64(len(d.keys)) == 1<<32 {
		panic("bitindex: the dictionary already has 2^32 keys")
	}
	row = uint32(len(d.keys))
	d.keys = append(d.keys, key)
	d.rows.Insert(hash, row)
	return row, true
}

// Row returns the row of key, or false if it has none.
func (d *Dictionary[K]) Row(key K) (uint32, bool) {
	if len(d.keys) == 0 {
		return 0, false
	}
	return d.find(key, uint32(d.hasher.Sum(key)))
}

func (d *Dictionary[K]) find(key K, hash uint32) (uint32, bool) {
	for row := range d.rows.Candidates(hash) {
		if d.keys[*row] == key {
			return *row, true
		}
	}
	return 0, false
}

// Key returns the key of row, or false if it has none.
func (d *Dictionary[K]) Key(row uint32) (key K, ok bool) {
	if uint64(row) >= uint64(len(d.keys)) {
		return key, false
	}
	return d.keys[row], true
}

// Keys returns the keys of those of the rows that have one, in row order.
func (d *Dictionary[K]) Keys(rows *bitmap.Dense) []K {
	list := rows.AppendTo(nil)
	keys := make([]K, 0, min(len(list), len(d.keys)))
	for _, row := range list {
		if key, ok := d.Key(row); ok {
			keys = append(keys, key)
		}
	}
	return keys
}

// All iterates over the rows and their keys in order. Adding the keys to an empty
// dictionary in that order restores it. Keys added meanwhile are not visited.
func (d *Dictionary[K]) All() iter.Seq2[uint32, K] {
	return func(yield func(uint32, K) bool) {
		for row, key := range d.keys {
			if !yield(uint32(row), key) {
				return
			}
		}
	}
}

// Len returns the number of keys.
func (d *Dictionary[K]) Len() int { return len(d.keys) }

// Clone returns a copy that shares nothing with the dictionary.
func (d *Dictionary[K]) Clone() *Dictionary[K] {
	return &Dictionary[K]{keys: slices.Clone(d.keys), rows: d.rows.Clone(), hasher: d.hasher}
}

// Clear removes every key, and numbering starts again from 0.
func (d *Dictionary[K]) Clear() { *d = Dictionary[K]{} }
