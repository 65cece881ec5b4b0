package timewheel

// A heap is a 4-ary min-heap of nodes. Entries repeat the deadline, so sifting
// reads no node. Without a tie-break, equal deadlines go in and out in O(1).
type heap[T any] struct {
	entries  []heapEntry[T]
	tieBreak func(a, b *T) bool // optional: whether a leaves before b
}

type heapEntry[T any] struct {
	due  int64
	node *node[T]
}

const heapArity = 4

// earliest returns the first deadline, or never.
func (h *heap[T]) earliest() int64 {
	if len(h.entries) == 0 {
		return never
	}
	return h.entries[0].due
}

func (h *heap[T]) push(n *node[T]) {
	n.place = inNear
	h.entries = append(withRoom(h.entries), heapEntry[T]{})
	h.rise(len(h.entries)-1, heapEntry[T]{n.due, n})
}

func (h *heap[T]) remove(i int) *node[T] {
	n, last := h.entries[i].node, len(h.entries)-1
	n.place = unfiled
	filler := h.entries[last]
	h.entries[last].node = nil
	h.entries = h.entries[:last]
	if i < last {
		h.rise(h.sink(i, filler), filler)
	}
	return n
}

// rise moves the hole at i up until e fits it, and fills it.
func (h *heap[T]) rise(i int, e heapEntry[T]) {
	for i > 0 {
		parent := (i - 1) / heapArity
		if !h.before(e, h.entries[parent]) {
			break
		}
		h.set(i, h.entries[parent])
		i = parent
	}
	h.set(i, e)
}

// sink moves the hole at i down until no child precedes e, and returns its index.
func (h *heap[T]) sink(i int, e heapEntry[T]) int {
	entries := h.entries
	for first := i*heapArity + 1; first < len(entries); first = i*heapArity + 1 {
		least := first + h.least(entries[first:min(first+heapArity, len(entries))])
		if !h.before(entries[least], e) {
			break
		}
		h.set(i, entries[least])
		i = least
	}
	return i
}

// least returns the index of the entry that leaves first. Deadlines are compared
// without a branch, which would be mispredicted half the time.
func (h *heap[T]) least(entries []heapEntry[T]) int {
	least, due := 0, entries[0].due
	for i, e := range entries {
		if e.due < due {
			least = i
		}
		due = min(due, e.due)
	}
	if h.tieBreak != nil {
		for i := least + 1; i < len(entries); i++ {
			if entries[i].due == due && h.before(entries[i], entries[least]) {
				least = i
			}
		}
	}
	return least
}

func (h *heap[T]) before(a, b heapEntry[T]) bool {
	return a.due < b.due || a.due == b.due && h.tieBreak != nil && h.tieBreak(&a.node.value, &b.node.value)
}

func (h *heap[T]) set(i int, e heapEntry[T]) {
	h.entries[i] = e
	e.node.pos = uint32(i)
}
