package hashring

import (
	"math/bits"
	"sync/atomic"

	"example.com/ashlar.git/internal/mem"
)

const (
	usualReplicas = 3  // a memo has room for these even if fewer are asked for
	maxRemembered = 16 // and never for more than these
)

// A memo remembers, for each slot, the start of its replica order without the nodes that
// are down. Lookups fill it in as they go, so that none waits for a whole table.
//
// Its speed is that of the cache it fits in, so numbers are packed: three to a word up
// to 1,023 nodes. Each is stored plus one, so a word is 0 until it is known. A row is
// written from its first word to its last, and lookups that race write the same values.
type memo struct {
	words    []atomic.Uint32
	rowWords int
	width    uint8 // of a number, in bits
	depth    int   // numbers in a row
	router   *router
}

func newMemo(r *router, depth int) *memo {
	width := bits.Len(uint(len(r.members)))
	perWord := 32 / width
	rowWords := (depth + perWord - 1) / perWord
	return &memo{words: mem.Make[atomic.Uint32](len(r.owners) * rowWords), rowWords: rowWords, width: uint8(width), depth: depth, router: r}
}

// row returns a slot's replicas, working them out if no lookup has yet.
func (m *memo) row(slot int) row {
	words := m.words[slot*m.rowWords:][:m.rowWords]
	if words[len(words)-1].Load() == 0 {
		m.fill(words, slot)
	}
	return row{words: words, width: m.width}
}

func (m *memo) fill(words []atomic.Uint32, slot int) {
	var word uint32
	var used uint8
	m.router.order(slot, m.depth, m.router.down, func(node uint16) {
		if used+m.width > 32 {
			words[0].Store(word)
			words, word, used = words[1:], 0, 0
		}
		word |= (uint32(node) + 1) << used
		used += m.width
	})
	words[0].Store(word)
}

// A row reads a slot's replicas in order.
type row struct {
	words []atomic.Uint32 // those not yet loaded
	rest  uint32          // the unread part of the last one loaded
	width uint8
}

// next may be called as many times as the memo is deep.
func (r *row) next() uint16 {
	if r.rest == 0 {
		r.rest, r.words = r.words[0].Load(), r.words[1:]
	}
	number := r.rest & (1<<(r.width&31) - 1)
	r.rest >>= r.width & 31
	return uint16(number - 1)
}
