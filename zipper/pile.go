package zipper

import (
	"iter"
	"slices"
)

const maxBlock = 1 << 12

// A pile is a list that grows without moving its items, for staging a load of unknown size.
type pile[T any] struct {
	full [][]T
	top  []T
	len  int
}

// push adds a zero item and returns it.
func (p *pile[T]) push() *T {
	if len(p.top) == cap(p.top) {
		if p.len > 0 {
			p.full = append(p.full, p.top)
		}
		p.top = make([]T, 0, min(max(4, p.len), maxBlock))
	}
	p.len++
	p.top = p.top[:len(p.top)+1]
	return &p.top[len(p.top)-1]
}

// blocks returns the items in order, in a few slices.
func (p *pile[T]) blocks() [][]T { return append(slices.Clip(p.full), p.top) }

// batches yields the items in order, at most batchSize at a time.
func (p *pile[T]) batches() iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for _, block := range p.blocks() {
			for batch := range slices.Chunk(block, batchSize) {
				if !yield(batch) {
					return
				}
			}
		}
	}
}
