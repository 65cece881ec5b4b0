package bitmap

import (
	"fmt"
	"iter"
	"math/bits"
	"sync/atomic"

	"example.com/ashlar.git/internal/mem"
)

// Atomic is a set of the values below a fixed size that is safe for concurrent use
// and takes no lock. It suits marking visited nodes and handing out slots.
//
// Calls on one value are atomic. Those that pass over the whole set see each value
// as it was at some moment during the call. Make one with [NewAtomic].
type Atomic struct {
	words []atomic.Uint64
	size  uint64
	_     [mem.CacheLine]byte // every call reads the fields above, so keep writes away
	hint  atomic.Uint32       // a word before which Claim has seen none free
}

// NewAtomic returns an empty set for the values from 0 to size-1. It panics unless
// size is from 1 to 2^32.
func NewAtomic(size uint64) *Atomic {
	if size < 1 || size > 1<<32 {
		panic(fmt.Sprintf("bitmap: NewAtomic: size %d is not from 1 to 2^32", size))
	}
	return &Atomic{words: mem.Make[atomic.Uint64](int((size + 63) / 64)), size: size}
}

// Size returns the size that the set was made with.
func (a *Atomic) Size() uint64 { return a.size }

// Add adds x and reports whether it was absent: of several goroutines that add x,
// exactly one gets true. It panics unless x is below the size.
func (a *Atomic) Add(x uint32) bool {
	if uint64(x) >= a.size {
		panic(fmt.Sprintf("bitmap: value %d is out of range for an Atomic of size %d", x, a.size))
	}
	word, bit := &a.words[x/64], uint64(1)<<(x%64)
	// Loading first leaves the cache line shared when there is nothing to change.
	return word.Load()&bit == 0 && word.Or(bit)&bit == 0
}

// Remove removes x and reports whether it was present: of several goroutines that
// remove x, exactly one gets true.
func (a *Atomic) Remove(x uint32) bool {
	bit := uint64(1) << (x % 64)
	if !a.Contains(x) || a.words[x/64].And(^bit)&bit == 0 {
		return false
	}
	for hint := a.hint.Load(); hint > x/64 && !a.hint.CompareAndSwap(hint, x/64); {
		hint = a.hint.Load()
	}
	return true
}

// Contains reports whether x is a member.
func (a *Atomic) Contains(x uint32) bool {
	return int(x/64) < len(a.words) && a.words[x/64].Load()&(1<<(x%64)) != 0
}

// Claim adds an absent value and returns it. That is the smallest, unless a Remove
// runs at the same time. It returns false if it found every value taken, which
// needs a scan of the whole set.
func (a *Atomic) Claim() (uint32, bool) {
	hint := a.hint.Load()
	// A racing Remove can leave the hint too high, so the search wraps around.
	for _, span := range [...][2]int{{int(hint), len(a.words)}, {0, int(hint)}} {
		for i := span[0]; i < span[1]; i++ {
			for word := a.words[i].Load(); word != allOnes; word = a.words[i].Load() {
				x := lowest(i, ^word)
				if uint64(x) >= a.size {
					break
				}
				if a.words[i].CompareAndSwap(word, word|(word+1)) {
					if uint32(i) != hint {
						a.hint.CompareAndSwap(hint, uint32(i))
					}
					return x, true
				}
			}
		}
	}
	return 0, false
}

// Count returns the number of members. It scans the set.
func (a *Atomic) Count() (count uint64) {
	for i := range a.words {
		count += uint64(bits.OnesCount64(a.words[i].Load()))
	}
	return count
}

// Clear removes every member.
func (a *Atomic) Clear() {
	for i := range a.words {
		if a.words[i].Load() != 0 {
			a.words[i].Store(0)
		}
	}
	a.hint.Store(0)
}

// All iterates over the members in ascending order. Values that are added or removed
// meanwhile may or may not be visited.
func (a *Atomic) All() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for i := range a.words {
			for word := a.words[i].Load(); word != 0; word &= word - 1 {
				if !yield(lowest(i, word)) {
					return
				}
			}
		}
	}
}

// ToDense returns a copy of the members, for logic, searches and storing.
func (a *Atomic) ToDense() *Dense {
	words := mem.Words(len(a.words))
	for i := range words {
		words[i] = a.words[i].Load()
	}
	return &Dense{words: words}
}
