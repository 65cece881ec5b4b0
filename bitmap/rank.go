package bitmap

import (
	"math/bits"

	"example.com/ashlar.git/internal/mem"
	"example.com/ashlar.git/internal/simd"
)

// A RankIndex is a frozen copy of a [Dense] that maps between members and their
// places in order, as a compact array indexed by ID needs. It takes up to a third
// more memory than the set. It is safe for concurrent use, and its zero value is empty.
type RankIndex struct {
	words   []uint64 // whole lines
	lines   []rankLine
	samples []uint32 // the line of every sampleMembers-th member, then the last line
	count   uint64
}

// A rankLine counts the members before each of the eight words of a cache line.
type rankLine struct {
	before uint64 // the members of earlier lines
	within uint64 // for words 1 to 7, the line's members before that word, in nine bits each
}

const (
	lineWords     = 8
	sampleMembers = 512
)

// beforeWord returns the line's members before word i. For word 0 it reads the top bit, which is zero.
func (l rankLine) beforeWord(i uint32) uint64 {
	return l.within >> (9 * ((i - 1) % lineWords) % 64) & 511
}

// NewRankIndex indexes the members that d has now, in time linear in its size.
func NewRankIndex(d *Dense) *RankIndex {
	words := d.Words()
	lines := (len(words) + lineWords - 1) / lineWords
	r := &RankIndex{
		words:   cloneWords(words, lines*lineWords)[:lines*lineWords],
		lines:   mem.Make[rankLine](lines),
		samples: make([]uint32, 0, d.Count()/sampleMembers+2),
	}
	for i := range r.lines {
		line, ones := rankLine{before: r.count}, uint64(0)
		for _, word := range (*[lineWords]uint64)(r.words[i*lineWords:]) {
			line.within = line.within>>9 | ones<<54
			ones += uint64(bits.OnesCount64(word))
		}
		r.lines[i] = line
		if r.count += ones; uint64(len(r.samples))*sampleMembers < r.count {
			r.samples = append(r.samples, uint32(i))
		}
	}
	r.samples = append(r.samples, uint32(max(lines-1, 0)))
	return r
}

// Rank returns the number of members below x, in constant time.
func (r *RankIndex) Rank(x uint32) uint64 {
	i := x / 64
	if int(i) >= len(r.words) {
		return r.count
	}
	line := r.lines[i/lineWords]
	return line.before + line.beforeWord(i) + uint64(bits.OnesCount64(r.words[i]&^fromBit(x)))
}

// Select returns the member that has i others below it, or false if there is none:
// Select(Rank(x)) is x for every member. It takes time logarithmic in the distance
// between nearby members.
func (r *RankIndex) Select(i uint64) (uint32, bool) {
	if i >= r.count {
		return 0, false
	}
	at := r.samples[i/sampleMembers]
	for n := r.samples[i/sampleMembers+1] - at + 1; n > 1; n -= n / 2 {
		_, beyond := bits.Sub64(i, r.lines[at+n/2].before, 0)
		at += n / 2 & (uint32(beyond) - 1)
	}
	line := r.lines[at]
	i -= line.before
	word := uint32(0)
	for step := uint32(lineWords / 2); step > 0; step /= 2 {
		_, beyond := bits.Sub64(i, line.beforeWord(word+step), 0)
		word += step & (uint32(beyond) - 1)
	}
	at = at*lineWords + word
	return at*64 + selectInWord(r.words[at], i-line.beforeWord(word)), true
}

// Contains reports whether x is a member.
func (r *RankIndex) Contains(x uint32) bool { return (&Dense{words: r.words}).Contains(x) }

// Count returns the number of members, in constant time.
func (r *RankIndex) Count() uint64 { return r.count }

// SizeBytes returns the memory that the index and its copy of the set take.
func (r *RankIndex) SizeBytes() uint64 {
	return 8*uint64(len(r.words)) + 16*uint64(len(r.lines)) + 4*uint64(cap(r.samples))
}

// selectInWord returns the position of the one bit that has i others below it.
func selectInWord(word, i uint64) uint32 {
	const eachByte, highBits = 0x0101010101010101, 0x8080808080808080
	ones := word - word>>1&0x5555555555555555
	ones = ones&0x3333333333333333 + ones>>2&0x3333333333333333
	through := (ones + ones>>4) & 0x0f0f0f0f0f0f0f0f * eachByte // byte k counts the ones in bytes 0 to k
	// Subtracting from each byte at once finds those that end before the bit.
	skip := 8 * uint(bits.OnesCount64(((i*eachByte|highBits)-through)&highBits)) % 64
	i -= through << 8 >> skip & 0xff
	return uint32(skip) + uint32(simd.BytePositions[uint8(word>>skip)][i%8])
}
