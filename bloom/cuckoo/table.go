package cuckoo

import (
	"encoding/binary"
	"math"
	"math/bits"

	"example.com/ashlar.git/bloom/internal/layout"
	"example.com/ashlar.git/internal/mem"
	"example.com/ashlar.git/internal/simd"
)

// Design. A key is stored as a short, nonzero fingerprint in one of two buckets of
// four slots. Either bucket follows from the other and the fingerprint, so a
// fingerprint can move without its key. Slots are packed with no padding, and a
// window of up to four is compared at once, as the lanes of one word.

const (
	bucketSlots = 4
	maxLoad     = 0.95 // about 0.97 can be reached

	// With shorter fingerprints a bucket has too few partners for a large table to fill.
	minWidth = 8

	// slack lets a window be read at any slot.
	slack = 8
)

// A shape is the size of a table. It is not stored, so shapeFor is part of the format.
type shape struct {
	buckets uint64 // even
	width   uint64 // bits in a slot
}

func shapeFor(capacity int, rate float64) shape {
	// A small table needs spare slots, as a few of its buckets can attract too many keys.
	n := float64(capacity)
	slots := n/maxLoad + 4*math.Sqrt(n) + 2*bucketSlots
	// A lookup compares two buckets of fingerprints, so this holds the rate even in a full table.
	fingerprints := math.Ceil(2 * bucketSlots / max(rate-layout.CollisionRate(capacity), rate/2))
	return shape{
		buckets: 2 * uint64(math.Ceil(slots/(2*bucketSlots))),
		width:   uint64(max(bits.Len64(uint64(fingerprints)), minWidth)),
	}
}

func (s shape) size() uint64 { return s.buckets / 2 * s.width }

// A table is the slots. A slot's position is its offset in bits.
type table struct {
	shape
	data   []byte
	window uint64 // bits in a window: four, two or one slots
	lows   uint64 // the low bit of each slot in a window
	highs  uint64 // the high bit of each
}

func newTable(s shape) table {
	t := table{shape: s, data: mem.Make[byte](int(s.size()) + slack), window: bucketSlots * s.width}
	if s.width > 16 { // narrower buckets start on a half byte, and fit a word from there
		for t.window > 64-7 {
			t.window /= 2
		}
	}
	for bit := uint64(0); bit < t.window; bit += s.width {
		t.lows |= 1 << bit
	}
	t.highs = t.lows << (s.width - 1)
	return t
}

// A place is a key's fingerprint and one of its buckets.
type place struct{ bucket, fingerprint uint64 }

func (t *table) locate(hash uint64) place {
	bucket, pattern := simd.BloomGroup(hash, t.buckets)
	fingerprint, _ := bits.Mul64(pattern, 1<<(t.width&63)-1)
	return place{bucket, fingerprint + 1}
}

// other returns the fingerprint's other bucket. The two sum to an odd number, so they differ.
func (t *table) other(p place) uint64 {
	sum, _ := bits.Mul64(simd.Mix(p.fingerprint), t.buckets)
	bucket := sum | 1 - p.bucket
	return bucket + t.buckets&uint64(int64(bucket)>>63)
}

func (t *table) start(bucket uint64) uint64 { return bucket * bucketSlots * t.width }

// read returns the window at a position, under whatever follows it.
func (t *table) read(position uint64) uint64 {
	return binary.LittleEndian.Uint64(t.data[position/8:position/8+8]) >> (position % 8)
}

func (t *table) get(position uint64) uint64 { return t.read(position) & (1<<t.width - 1) }

// toggle stores a fingerprint in an empty slot, or empties a slot that holds it.
func (t *table) toggle(position, fingerprint uint64) {
	word := t.data[position/8 : position/8+8]
	binary.LittleEndian.PutUint64(word, binary.LittleEndian.Uint64(word)^fingerprint<<(position%8))
}

// match is nonzero if a slot of the window holds fingerprint. Its lowest bit lies in the first such slot.
func (t *table) match(position, fingerprint uint64) uint64 {
	differences := t.read(position) ^ fingerprint*t.lows
	return (differences - t.lows) &^ differences & t.highs
}

// find returns the position of a slot in either bucket that holds fingerprint, or
// is empty if that is 0. It prefers the bucket with more, which evens out the load.
func (t *table) find(a, b, fingerprint uint64) (position uint64, ok bool) {
	for offset := uint64(0); offset < bucketSlots*t.width; offset += t.window {
		first, second := t.start(a)+offset, t.start(b)+offset
		matches, others := t.match(first, fingerprint), t.match(second, fingerprint)
		// A mask, as a branch would be mispredicted and the compiler will not select an address.
		swap := -uint64(layout.Count(bits.OnesCount64(others) > bits.OnesCount64(matches)))
		first, matches = first^(first^second)&swap, matches^(matches^others)&swap
		if matches != 0 {
			return first + uint64(bits.TrailingZeros64(matches)) + 1 - t.width, true
		}
	}
	return 0, false
}

func (t *table) contains(p place) bool {
	first, second := t.start(p.bucket), t.start(t.other(p))
	var matches uint64 // no branch on the first bucket, so that both cache misses overlap
	for offset := uint64(0); offset < bucketSlots*t.width; offset += t.window {
		matches |= t.match(first+offset, p.fingerprint) | t.match(second+offset, p.fingerprint)
	}
	return matches != 0
}

// replace toggles p's fingerprint in a slot of its buckets that holds old, if there is one.
func (t *table) replace(p place, old uint64) bool {
	position, ok := t.find(p.bucket, t.other(p), old)
	if ok {
		t.toggle(position, p.fingerprint)
	}
	return ok
}

func (t *table) remove(p place) bool { return t.replace(p, p.fingerprint) }

func (t *table) insert(p place) bool {
	if t.replace(p, 0) {
		return true
	}
	// Nearly every search is short, and clearing room for a long one would be most of its cost.
	var twoLevels [2 + 8]uint64
	if t.displace(p, twoLevels[:]) {
		return true
	}
	var fiveLevels [2 + 8 + 32 + 128 + 512]uint64
	return t.displace(p, fiveLevels[:])
}

// displace makes room for p, whose buckets are full. It searches breadth first for
// a chain of moves that ends in an empty slot, and moves nothing until it has one,
// so a failure loses no key. A shortest chain passes through no bucket twice.
func (t *table) displace(p place, tree []uint64) bool {
	const roots = 2 // after which slot s of the bucket tree[i] leads to tree[2+4i+s]
	tree[0], tree[1] = p.bucket, t.other(p)
	for node := uint64(roots); node < roots+bucketSlots*uint64(len(tree)); node++ {
		parent, slot := (node-roots)/bucketSlots, (node-roots)%bucketSlots
		bucket := t.other(place{tree[parent], t.get(t.start(tree[parent]) + slot*t.width)})
		vacant, ok := t.find(bucket, bucket, 0)
		if !ok {
			if node < uint64(len(tree)) {
				tree[node] = bucket
			}
			continue
		}
		for ; node >= roots; node = (node - roots) / bucketSlots {
			from := t.start(tree[(node-roots)/bucketSlots]) + (node-roots)%bucketSlots*t.width
			moved := t.get(from)
			t.toggle(vacant, moved)
			t.toggle(from, moved)
			vacant = from
		}
		t.toggle(vacant, p.fingerprint)
		return true
	}
	return false
}

// prefetch starts loading the buckets of a batch, if the table is too large for the inner caches.
func (t *table) prefetch(hashes []uint64) {
	if len(t.data) < 1<<20 {
		return
	}
	var offsets [2 * layout.BatchSize]uint32 // past 4 GiB they wrap, which only wastes a prefetch
	for i, hash := range hashes {
		p := t.locate(hash)
		offsets[2*i], offsets[2*i+1] = uint32(t.start(p.bucket)/8), uint32(t.start(t.other(p))/8)
	}
	simd.PrefetchMany(t.data, offsets[:2*len(hashes)])
}

// count returns the number of slots in use.
func (t *table) count() (used int) {
	rest := t.highs - t.lows // added to a slot's lower bits, this carries into its high bit unless they are 0
	for position := uint64(0); position < t.start(t.buckets); position += t.window {
		window := t.read(position)
		used += bits.OnesCount64((window&rest + rest | window) & t.highs)
	}
	return used
}
