package bitmap

import (
	"fmt"
	"math"
	"math/bits"
	"reflect"

	"github.com/RoaringBitmap/roaring/v2"
	"golang.org/x/exp/constraints"

	"example.com/ashlar.git/internal/mem"
	"example.com/ashlar.git/internal/ordered"
)

// Every conversion copies, and keeps each value's number.

// FromRoaring returns a set of the values in b, which may be nil.
func FromRoaring(b *roaring.Bitmap) *Dense {
	if b == nil || b.IsEmpty() {
		return new(Dense)
	}
	d := &Dense{words: mem.Words(int(b.Maximum()/64) + 1)}
	if bits.UintSize == 64 {
		b.WriteDenseTo(d.words) // it overflows a 32-bit int
		return d
	}
	for first, end := range b.Ranges() {
		d.AddRange(first, uint32(end-1))
	}
	return d
}

// ToRoaring returns a roaring bitmap of the members.
func (d *Dense) ToRoaring() *roaring.Bitmap { return roaring.FromDense(d.Words(), true) }

// SparseFromRoaring returns a set of the values in b, which may be nil. It gives
// [ErrOutOfRange] if T cannot hold one. As in the Roaring format, the values are
// two's complement if T is int8, int16 or int32.
func SparseFromRoaring[T constraints.Integer](b *roaring.Bitmap) (*Sparse[T], error) {
	if b == nil {
		return new(Sparse[T]), nil
	}
	return sparseOfLows[T](copyRoaring(b), !usesRoaring64[T]())
}

// ToRoaring is the inverse of [SparseFromRoaring]. It gives [ErrOutOfRange] if the
// set is of a 64-bit type and has a member that uint32 cannot hold.
func (s *Sparse[T]) ToRoaring() (*roaring.Bitmap, error) {
	if usesRoaring64[T]() {
		if err := checkKeys[uint32](s.view(), ordered.IsSigned[T]()); err != nil {
			return nil, prefixed(err)
		}
	}
	return copyRoaring(s.view().lows()), nil
}

// SparseFromDense returns a set of the members of d. It gives [ErrOutOfRange] if T cannot hold one.
func SparseFromDense[T constraints.Integer](d *Dense) (*Sparse[T], error) {
	return sparseOfLows[T](d.ToRoaring(), false)
}

// ToSparse returns a compressed set of the members.
func (d *Dense) ToSparse() *Sparse[uint32] {
	return &Sparse[uint32]{keysOfLows(d.ToRoaring(), 0, false)}
}

// ToDense returns a dense set of the members. It gives [ErrOutOfRange] if uint32 cannot hold one.
func (s *Sparse[T]) ToDense() (*Dense, error) {
	if err := checkKeys[uint32](s.view(), ordered.IsSigned[T]()); err != nil {
		return nil, prefixed(err)
	}
	return FromRoaring(s.view().lows()), nil
}

// copyRoaring is a deep copy. Clone would share the containers of a copy-on-write
// bitmap, and write to it.
func copyRoaring(b *roaring.Bitmap) *roaring.Bitmap { return roaring.AddOffset64(b, 0) }

func sparseOfLows[T constraints.Integer](lows *roaring.Bitmap, signExtend bool) (*Sparse[T], error) {
	s := new(Sparse[T])
	if err := s.load(keysOfLows(lows, ordered.Key(T(0)), signExtend)); err != nil {
		return nil, prefixed(err)
	}
	return s, nil
}

// keysOfLows takes over a bitmap of 32-bit values. zero is the key of 0, and if
// that is a signed type's, signExtend makes the values two's complement.
func keysOfLows(lows *roaring.Bitmap, zero uint64, signExtend bool) (keys keySet) {
	if signExtend && zero != 0 && !lows.IsEmpty() && lows.Maximum() > math.MaxInt32 {
		negative := lows.Clone()
		negative.RemoveRange(0, 1<<31)
		lows.RemoveRange(1<<31, 1<<32)
		keys.segments.unite(zero-1<<32, negative)
	}
	keys.segments.unite(zero, lows)
	return keys
}

// lows returns the low 32 bits of the members, for reading only. They must lie in a few segments.
func (s *keySet) lows() *roaring.Bitmap {
	if leaf := s.segments.leaf; len(leaf) == 1 && s.scattered.Len() == 0 {
		return leaf[0].lows
	}
	lows := roaring.New()
	for g := range s.segments.all() {
		lows.Or(g.lows)
	}
	for group := range bySegment(s.scattered.Keys()) {
		lows.Or(roaringOf(group))
	}
	return lows
}

// load takes over keys if T can hold them all.
func (s *Sparse[T]) load(keys keySet) error {
	if err := checkKeys[T](&keys, ordered.IsSigned[T]()); err != nil {
		return err
	}
	s.edit().replace(keys)
	return nil
}

// checkKeys returns an error unless T holds the values of all the keys, which are
// those of a signed or of an unsigned type.
func checkKeys[T constraints.Integer](keys *keySet, signed bool) error {
	first, found := keys.next(0)
	last, _ := keys.previous(math.MaxUint64)
	switch {
	case !found:
		return nil
	case signed:
		return checkValues[T](ordered.Value[int64](first), ordered.Value[int64](last))
	}
	return checkValues[T](first, last)
}

func checkValues[T, V constraints.Integer](values ...V) error {
	for _, v := range values {
		if V(T(v)) != v || (T(v) < 0) != (v < 0) {
			return fmt.Errorf("%w: %v cannot hold %d", ErrOutOfRange, reflect.TypeFor[T](), v)
		}
	}
	return nil
}
