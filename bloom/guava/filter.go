// Package guava reads, queries, extends and writes the Bloom filters of Google's
// Guava library for Java, bit for bit.
//
// The stored bytes do not say which funnel made them, so choose the key type that
// matches the Java side:
//
//	string  Funnels.stringFunnel(UTF_8)
//	[]byte  Funnels.byteArrayFunnel(), or the bytes that your own funnel puts
//	int32   Funnels.integerFunnel()
//	int64   Funnels.longFunnel()
//
// These filters behave as Guava's do: they never grow, and small ones miss low
// false-positive rates. Where Java is not involved, use package bloom.
package guava

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/twmb/murmur3"

	"example.com/ashlar.git/bloom/internal/layout"
	"example.com/ashlar.git/internal/envelope"
	"example.com/ashlar.git/internal/mem"
	"example.com/ashlar.git/internal/simd"
)

// Errors wrap these, for errors.Is. They are the same as package bloom's.
var (
	// ErrConfig means that a field of a [Config] is out of range.
	ErrConfig = layout.ErrConfig
	// ErrIncompatible means that two filters differ in size, strategy or number of hashes.
	ErrIncompatible = layout.ErrIncompatible
	// ErrCorrupt means that stored bytes are truncated or are not a Guava filter.
	ErrCorrupt = envelope.ErrCorrupt
)

// Key is the types that have a funnel in Guava. Go's int is left out, as it could
// mean either of Java's int and long, and those hash differently.
type Key interface {
	string | []byte | int32 | int64
}

// Config holds the arguments of Guava's BloomFilter.create.
type Config struct {
	Capacity          int     // expected insertions; required
	FalsePositiveRate float64 // default 0.03, as in Guava; between 0 and 1
}

// Guava's ways to derive bits from a hash, by their stored numbers.
const (
	murmur128Mitz32 = 0 // only read: Guava no longer creates it
	murmur128Mitz64 = 1
)

// maxWords is the most that Java's arrays hold, and this platform's.
const maxWords = min(math.MaxInt32, (math.MaxInt-headerSize)/8)

// A Filter is a Guava BloomFilter of keys of type K.
//
// It is not safe for concurrent use, but its reading methods never write. The
// zero Filter is empty and ready to load stored bytes, but has no size, so adding
// to it panics.
type Filter[K Key] struct {
	words    []uint64
	set      uint64 // bits that are 1
	strategy uint8
	hashes   uint8
}

// New returns the empty filter that Guava 31's BloomFilter.create would.
func New[K Key](cfg Config) (*Filter[K], error) {
	n, rate, ln2 := float64(cfg.Capacity), cmp.Or(cfg.FalsePositiveRate, 0.03), float64(math.Ln2)
	size := math.Floor(-n * math.Log(rate) / (ln2 * ln2))
	hashes, words := max(1, math.Round(size/n*ln2)), math.Ceil(size/64)
	switch {
	case cfg.Capacity < 1:
		return nil, fmt.Errorf("guava: %w: Capacity is %d; it must be at least 1", ErrConfig, cfg.Capacity)
	case math.IsNaN(rate) || rate <= 0 || rate >= 1:
		return nil, fmt.Errorf("guava: %w: FalsePositiveRate is %g; it must be between 0 and 1", ErrConfig, rate)
	case words < 1 || words > maxWords || hashes > math.MaxUint8:
		return nil, fmt.Errorf("guava: %w: Capacity %d at a FalsePositiveRate of %g needs %.0f words and %.0f hashes; "+
			"the limits are 1 to %d words and 255 hashes", ErrConfig, cfg.Capacity, rate, words, hashes, maxWords)
	}
	return &Filter[K]{words: mem.Words(int(words)), strategy: murmur128Mitz64, hashes: uint8(hashes)}, nil
}

// A probe steps through a key's bits.
type probe struct {
	next, step uint64
	size       uint64
	narrow     bool
}

func (f *Filter[K]) probe(key K) probe {
	var h1, h2 uint64
	var integer [8]byte
	switch key := any(key).(type) {
	case string:
		h1, h2 = murmur3.StringSum128(key)
	case []byte:
		h1, h2 = murmur3.Sum128(key)
	case int32:
		h1, h2 = murmur3.Sum128(binary.LittleEndian.AppendUint32(integer[:0], uint32(key)))
	case int64:
		h1, h2 = murmur3.Sum128(binary.LittleEndian.AppendUint64(integer[:0], uint64(key)))
	}
	size := 64 * uint64(len(f.words))
	if f.strategy == murmur128Mitz32 {
		return probe{next: h1 + h1>>32, step: h1 >> 32, size: size, narrow: true}
	}
	return probe{next: h1, step: h2, size: size}
}

// bit returns the key's ith bit, counting from 0.
func (p probe) bit(i uint8) uint64 {
	combined := p.next + uint64(i)*p.step
	if p.narrow {
		c := int32(combined)
		combined = uint64(c ^ c>>31) // complemented if negative
	}
	return combined & math.MaxInt64 % p.size
}

// Add adds key, and reports whether it was certainly new. It is Guava's put.
func (f *Filter[K]) Add(key K) bool {
	if len(f.words) == 0 {
		panic("guava: Add to a zero filter; make it with New or load it first")
	}
	p, words, set := f.probe(key), f.words, uint64(0)
	for i := range f.hashes {
		bit := p.bit(i)
		set += ^words[bit/64] >> (bit % 64) & 1
		words[bit/64] |= 1 << (bit % 64)
	}
	f.set += set
	return set > 0
}

// Contains reports whether key is probably present. It is Guava's mightContain.
func (f *Filter[K]) Contains(key K) bool {
	p := f.probe(key)
	for i := range f.hashes {
		if bit := p.bit(i); f.words[bit/64]>>(bit%64)&1 == 0 {
			return false
		}
	}
	return len(f.words) > 0
}

// AddMany is Add on each key in order. It returns how many keys were new and, unless
// added is nil, records which. It panics if added is not nil and is shorter than keys.
func (f *Filter[K]) AddMany(keys []K, added []bool) (count int) {
	if added != nil {
		layout.CheckResults("guava", len(keys), added)
	}
	for i, key := range keys {
		fresh := f.Add(key)
		count += layout.Count(fresh)
		if added != nil {
			added[i] = fresh
		}
	}
	return count
}

// ContainsMany sets found[i] to Contains(keys[i]). It panics if found is shorter than keys.
func (f *Filter[K]) ContainsMany(keys []K, found []bool) {
	layout.CheckResults("guava", len(keys), found)
	for i, key := range keys {
		found[i] = f.Contains(key)
	}
}

// Len estimates the number of distinct keys added. It is Guava's
// approximateElementCount, but stays finite when every bit is set.
func (f *Filter[K]) Len() int {
	if f.set == 0 {
		return 0
	}
	size := 64 * float64(len(f.words))
	return layout.RoundKeys(-math.Log1p(-min(float64(f.set), size-0.5)/size) * size / float64(f.hashes))
}

// FalsePositiveRate is Guava's expectedFpp: the rate at the present fill if a
// key's bits were independent. In a small filter the true rate is higher.
func (f *Filter[K]) FalsePositiveRate() float64 {
	if f.set == 0 {
		return 0
	}
	return math.Pow(float64(f.set)/(64*float64(len(f.words))), float64(f.hashes))
}

// SizeBytes returns the memory that the filter's bits take.
func (f *Filter[K]) SizeBytes() int { return 8 * len(f.words) }

// Union adds the keys of other, or returns [ErrIncompatible] and changes nothing. It is Guava's putAll.
func (f *Filter[K]) Union(other *Filter[K]) error {
	if !f.compatible(other) {
		return fmt.Errorf("guava: %w: one has %d words, %d hashes and strategy %d, the other %d, %d and %d", ErrIncompatible,
			len(f.words), f.hashes, f.strategy, len(other.words), other.hashes, other.strategy)
	}
	simd.Combine(simd.Or, f.words, f.words, other.words)
	f.set = simd.OnesCount(f.words)
	return nil
}

func (f *Filter[K]) compatible(other *Filter[K]) bool {
	return len(f.words) == len(other.words) && f.hashes == other.hashes && f.strategy == other.strategy
}

// Clear removes every key.
func (f *Filter[K]) Clear() {
	clear(f.words)
	f.set = 0
}

// Clone returns an independent copy.
func (f *Filter[K]) Clone() *Filter[K] {
	clone := *f
	clone.words = mem.Words(len(f.words))
	copy(clone.words, f.words)
	return &clone
}

// Equal reports whether the filters would store as the same bytes.
func (f *Filter[K]) Equal(other *Filter[K]) bool {
	return f.compatible(other) && slices.Equal(f.words, other.words)
}
