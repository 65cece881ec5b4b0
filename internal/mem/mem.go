// Package mem allocates the large, flat arrays that the structures probe at
// random. They are ordinary slices that the garbage collector owns.
package mem

import "unsafe"

const (
	// CacheLine is the alignment of [Words], in bytes.
	CacheLine = 64

	hugePage = 2 << 20
)

// Make is make([]T, n), backed by huge pages where the slice is large and the
// system has them. Random access to a large array is bound by TLB misses, which
// huge pages all but remove.
func Make[T any](n int) []T {
	s := make([]T, n)
	if b := Bytes(s); len(b) >= 2*hugePage {
		b = b[padding(b, hugePage):]
		adviseHugePages(b[:len(b)&^(hugePage-1)])
	}
	return s
}

// Words is [Make] for n words that start on a cache line. The capacity is n.
func Words(n int) []uint64 {
	const lineWords = CacheLine / 8
	// The allocator aligns most whole numbers of lines, so try without slack first.
	words := Make[uint64]((n + lineWords - 1) &^ (lineWords - 1))
	if padding(Bytes(words), CacheLine) != 0 && n > 0 {
		words = Make[uint64](n + lineWords - 1)
		words = words[padding(Bytes(words), CacheLine)/8:]
	}
	return words[:n:n]
}

// Bytes returns the memory of s, in the machine's byte order. The view covers
// exactly that memory and keeps it alive; writing through it is sound only if T
// holds no pointers.
func Bytes[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), uintptr(len(s))*unsafe.Sizeof(s[0]))
}

// SplitWords cuts b into its aligned words and the bytes before and after them. The
// words lie within b, in the machine's byte order.
func SplitWords(b []byte) (head []byte, words []uint64, tail []byte) {
	skip := min(int(padding(b, 8)), len(b))
	head, b = b[:skip], b[skip:]
	if len(b) >= 8 {
		words = unsafe.Slice((*uint64)(unsafe.Pointer(&b[0])), len(b)/8)
	}
	return head, words, b[8*len(words):]
}

// padding returns the distance from the start of b to the next multiple of
// align. Heap objects never move, so the answer stays true.
func padding(b []byte, align uintptr) uintptr {
	return -uintptr(unsafe.Pointer(unsafe.SliceData(b))) & (align - 1)
}
