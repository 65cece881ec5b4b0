package bitmap

import (
	"bytes"
	"math/bits"
	"slices"

	"example.com/ashlar.git/internal/mem"
	"example.com/ashlar.git/internal/simd"
)

// Dense is a set of uint32 values kept as one bit each, up to its largest
// member: 125 KB for values below a million, and 512 MiB at most. It grows as
// needed, and gives memory back when its upper three quarters are empty.
//
// The zero value is an empty set, and a nil *Dense reads as one. A Dense is not
// safe for concurrent use, but its reading methods never write.
type Dense struct {
	// Value x is bit x%64 of words[x/64]. The last words may be zero, and those
	// between the length and the capacity always are.
	words []uint64
	// debt is the work, in words, that must pass before the next trim. Without it,
	// adding and removing one large value in turn would scan and allocate each time.
	debt int
}

const (
	maxWords  = 1 << 26 // enough for every uint32
	keptWords = 64      // a capacity too small to give back
)

// DenseOf returns a set of the given values.
func DenseOf(values ...uint32) *Dense {
	d := new(Dense)
	d.AddMany(values)
	return d
}

// FromWords returns the set that has x if bit x%64 of words[x/64] is one. It
// copies the words, and panics if a bit past 2^32-1 is set.
func FromWords(words []uint64) *Dense {
	words = trimZeros(words)
	if len(words) > maxWords {
		panic("bitmap: FromWords: a bit past 2^32-1 is set")
	}
	return &Dense{words: cloneWords(words, len(words))}
}

// Words returns the set's own words, up to the last that is not zero: x is bit
// x%64 of word x/64. Writing to them changes the set. They are valid until a
// method changes it.
func (d *Dense) Words() []uint64 { return slices.Clip(trimZeros(d.view())) }

// view returns the words of a set that may be nil.
func (d *Dense) view() []uint64 {
	if d == nil {
		return nil
	}
	return d.words
}

// Add adds x and reports whether it was absent.
func (d *Dense) Add(x uint32) bool { return d.add(x, (*Dense).extend) }

// add takes extend as a parameter because the compiler then inlines Add, where a
// direct call would put it over its budget.
func (d *Dense) add(x uint32, extend func(*Dense, int)) bool {
	i := int(x / 64)
	if i >= len(d.words) {
		extend(d, i+1)
	}
	old := d.words[i]
	d.words[i] |= 1 << (x % 64)
	return old&(1<<(x%64)) == 0
}

// Remove removes x and reports whether it was present.
func (d *Dense) Remove(x uint32) bool { return d.remove(x, (*Dense).trim) }

// remove takes trim as a parameter for the same reason as add.
func (d *Dense) remove(x uint32, trim func(*Dense, int)) (present bool) {
	if words := d.words; int(x/64) < len(words) {
		word := &words[x/64]
		present = *word&(1<<(x%64)) != 0
		*word &^= 1 << (x % 64)
		if words[len(words)-1] == 0 {
			trim(d, 0)
		}
	}
	return
}

// Contains reports whether x is a member.
func (d *Dense) Contains(x uint32) bool {
	words, i := d.view(), int(x/64)
	return i < len(words) && words[i]&(1<<(x%64)) != 0
}

// AddMany adds the values of xs, which may be in any order and may repeat. On a set
// larger than the cache it is about twice as fast as Add.
func (d *Dense) AddMany(xs []uint32) {
	for len(xs) > 0 {
		words, batch := d.words, nextBatch(d.words, xs)
		for n, x := range batch {
			i := int(x / 64)
			if i >= len(words) {
				d.extend(int(slices.Max(xs[n:])/64) + 1)
				words = d.words
			}
			words[i] |= 1 << (x % 64)
		}
		xs = xs[len(batch):]
	}
}

// ContainsMany sets found[i] to whether xs[i] is a member. It panics if found is
// shorter than xs.
func (d *Dense) ContainsMany(xs []uint32, found []bool) {
	checkOutput(len(xs), len(found))
	for words := d.view(); len(xs) > 0; {
		batch := nextBatch(words, xs)
		out := found[:len(batch)]
		for n, x := range batch {
			i := int(x / 64)
			out[n] = i < len(words) && words[i]&(1<<(x%64)) != 0
		}
		xs, found = xs[len(batch):], found[len(batch):]
	}
}

// nextBatch returns the values of xs to handle next. If the words are too many for
// the cache, it starts loading those of the batch after.
func nextBatch(words []uint64, xs []uint32) []uint32 {
	const size, cached = 128, 1 << 20
	if len(xs) < 2*size {
		return xs
	}
	if len(words) <= cached {
		return xs[:min(len(xs), 32*size)] // AddMany may yet grow the words
	}
	// Values that are close together, as sorted ones are, need no help.
	if (xs[2*size-1]-xs[size])/64 > size {
		var indexes [size]uint32
		for i, x := range xs[size : 2*size] {
			indexes[i] = x / 64
		}
		simd.PrefetchMany(words, indexes[:])
	}
	return xs[:size]
}

// Count returns the number of members. It scans the set.
func (d *Dense) Count() uint64 { return simd.OnesCount(d.view()) }

// IsEmpty reports whether the set has no members.
func (d *Dense) IsEmpty() bool { return len(d.Words()) == 0 }

// Equal reports whether both sets have the same members.
func (d *Dense) Equal(other *Dense) bool {
	return bytes.Equal(mem.Bytes(d.Words()), mem.Bytes(other.Words()))
}

// Clone returns a copy that shares nothing with the set.
func (d *Dense) Clone() *Dense { return FromWords(d.view()) }

// CopyFrom replaces the members with those of other. It reuses the set's memory,
// so a loop of queries can work in one scratch set without allocating.
func (d *Dense) CopyFrom(other *Dense) {
	words := other.Words()
	d.resize(len(words))
	copy(d.words, words)
	d.trim(len(words))
}

// Clear removes every member and gives the memory back.
func (d *Dense) Clear() {
	if cap(d.words) > keptWords {
		*d = Dense{}
	}
	d.resize(0)
}

// Grow makes room for values up to last, so that adding them allocates nothing.
func (d *Dense) Grow(last uint32) {
	if n := int(last/64) + 1; n > cap(d.words) {
		d.words, d.debt = cloneWords(d.words, n), n
	}
}

// SizeBytes returns the memory that the set's words take.
func (d *Dense) SizeBytes() uint64 { return 8 * uint64(cap(d.view())) }

// extend makes the set at least n words long.
func (d *Dense) extend(n int) {
	if n > cap(d.words) {
		// Capacity doubles up to 64 MiB. Past that, unused room costs more than copying does.
		const doubleUpTo, step = 1 << 23, 1 << 21
		capacity := (n + step - 1) &^ (step - 1)
		if cap(d.words) == 0 {
			capacity = max(n, mem.CacheLine/8)
		} else if n < doubleUpTo {
			capacity = 1 << bits.Len(uint(n-1))
		}
		d.words = cloneWords(d.words, capacity)
	}
	d.words = d.words[:max(n, len(d.words))]
}

// resize makes the set exactly n words long.
func (d *Dense) resize(n int) {
	d.extend(n)
	clear(d.words[n:])
	d.words = d.words[:n]
}

// trim drops the last words if they are zero, and moves to a smaller array if few
// are left. work is the number of words that the caller has just passed over.
func (d *Dense) trim(work int) {
	if n := len(d.words); n > cap(d.words)/4 && d.words[n-1] != 0 {
		return
	}
	const perCall = 16
	if d.debt -= work + perCall; d.debt > 0 {
		return
	}
	words := trimZeros(d.words)
	d.debt = len(d.words) - len(words)
	if cap(words) > keptWords && len(words) < cap(words)/4 {
		words = cloneWords(words, len(words))
	}
	d.words = words
}

// cloneWords copies words to a new aligned array of the given capacity.
func cloneWords(words []uint64, capacity int) []uint64 {
	return append(mem.Words(capacity)[:0], words...)
}
