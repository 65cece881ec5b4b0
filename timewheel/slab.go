package timewheel

// A slab allocates nodes in chunks and names them by index, so that adding one
// costs no allocation and a reference to one holds no pointer.
type slab[T any] struct {
	chunks [][]node[cell[T]]
	serial uint64 // the last one given out
	free   uint32 // the first free node's index plus one; the list runs through pos
	len    int
	room   int // total capacity of the chunks
}

type cell[T any] struct {
	item   T
	serial uint64 // never reused; 0 while the node is free
	index  uint32
}

// Each chunk adds half to the room, up to maxChunk nodes.
const (
	chunkBits = 10
	maxChunk  = 1 << chunkBits
)

// at returns the node with the given index, or nil if there is none.
func (s *slab[T]) at(index uint32) *node[cell[T]] {
	chunk, offset := int(index>>chunkBits), int(index%maxChunk)
	if chunk >= len(s.chunks) || offset >= len(s.chunks[chunk]) {
		return nil
	}
	return &s.chunks[chunk][offset]
}

// alloc returns an unfiled node with a new serial and a zero item.
func (s *slab[T]) alloc() *node[cell[T]] {
	var n *node[cell[T]]
	if s.free == 0 {
		n = s.extend()
	} else {
		n = s.at(s.free - 1)
		s.free = n.pos
	}
	s.len++
	s.renew(n)
	return n
}

// renew gives n a serial above all others.
func (s *slab[T]) renew(n *node[cell[T]]) {
	s.serial++
	n.value.serial = s.serial
}

// release frees n, which must be unfiled.
func (s *slab[T]) release(n *node[cell[T]]) {
	var zero T
	n.value.item, n.value.serial = zero, 0
	n.pos, s.free = s.free, n.value.index+1
	s.len--
}

func (s *slab[T]) clear() { *s = slab[T]{serial: s.serial} }

func (s *slab[T]) clone() slab[T] {
	clone := *s
	clone.chunks = make([][]node[cell[T]], len(s.chunks))
	for i, chunk := range s.chunks {
		clone.chunks[i] = withCapacity(chunk, cap(chunk))
	}
	return clone
}

// extend returns a node that has never been used. There must be no free one.
func (s *slab[T]) extend() *node[cell[T]] {
	if s.len == s.room {
		capacity := min(max(s.room/2, minGrowth), maxChunk)
		s.chunks = append(s.chunks, make([]node[cell[T]], 0, capacity))
		s.room += capacity
	}
	last := len(s.chunks) - 1
	offset := len(s.chunks[last])
	s.chunks[last] = s.chunks[last][:offset+1]
	n := &s.chunks[last][offset]
	n.value.index = uint32(last)<<chunkBits | uint32(offset)
	return n
}

// all yields the nodes in use.
func (s *slab[T]) all(yield func(*node[cell[T]]) bool) {
	if s.len == 0 {
		return
	}
	for _, chunk := range s.chunks {
		for i := range chunk {
			if chunk[i].value.serial != 0 && !yield(&chunk[i]) {
				return
			}
		}
	}
}

// sparse reports whether so few nodes are in use that compact is worth its cost.
func (s *slab[T]) sparse() bool {
	return (s.room-spareRoom)/8 > s.len
}

// compact moves the nodes in use, which are filed in c or nowhere, into as few
// chunks as hold them. They keep their serials and get new indexes.
func (s *slab[T]) compact(c *core[cell[T]]) {
	old := *s
	s.clear()
	for n := range old.all {
		moved := s.alloc()
		n.value.index = moved.value.index
		*moved = *n
		c.relocate(moved)
	}
}
