// Package ordered maps numbers to uint64 keys that sort as the numbers do, so
// that one implementation over keys serves every numeric type.
package ordered

import (
	"math"

	"golang.org/x/exp/constraints"
)

// Number is any integer or floating-point type.
type Number interface {
	constraints.Integer | constraints.Float
}

const signBit = 1 << 63

// IsFloat reports whether T is a floating-point type. It compiles to a constant.
func IsFloat[T Number]() bool { return T(1)/2 != 0 }

// IsSigned reports whether T has negative values. It compiles to a constant.
func IsSigned[T Number]() bool { return T(0)-T(1) < 0 }

// Key returns a key such that a < b exactly when Key(a) < Key(b). Consecutive
// integers have consecutive keys, and -0 has the key of 0. x must not be NaN.
func Key[T Number](x T) uint64 {
	switch {
	case IsFloat[T]():
		bits := math.Float64bits(float64(x) + 0) // -0 + 0 is 0
		return bits ^ (uint64(int64(bits)>>63) | signBit)
	case IsSigned[T]():
		return uint64(int64(x)) ^ signBit
	}
	return uint64(x)
}

// Value is the inverse of [Key].
func Value[T Number](key uint64) T {
	switch {
	case IsFloat[T]():
		return T(math.Float64frombits(key ^ (uint64(int64(^key)>>63) | signBit)))
	case IsSigned[T]():
		return T(int64(key ^ signBit))
	}
	return T(key)
}
