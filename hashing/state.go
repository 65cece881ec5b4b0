package hashing

import (
	"math"
	"math/bits"

	"example.com/ashlar.git/internal/simd"
)

// State is the hash of the fields that a [Funnel] has fed so far. Each method
// returns the next state, so calls chain. Order and field boundaries count:
// ("doc-7", "12") and ("doc-71", "2") hash differently.
type State struct{ sum uint64 }

// Uint64 feeds an unsigned integer.
func (s State) Uint64(v uint64) State {
	// Without the rotation, a field that is the hash of the one before would cancel it.
	return State{simd.Mix(bits.RotateLeft64(s.sum, 29) ^ v)}
}

// Int64 feeds a signed integer. It agrees with Uint64 on values that both hold.
func (s State) Int64(v int64) State { return s.Uint64(uint64(v)) }

// String feeds text.
func (s State) String(v string) State { return s.Uint64(String(v)) }

// Bytes feeds bytes, as String would. Nil and empty are alike.
func (s State) Bytes(v []byte) State { return s.Uint64(Bytes(v)) }

// Float64 feeds a float. 0 and -0 are alike, and so are all NaNs.
func (s State) Float64(v float64) State {
	const quietNaN = 0x7ff8 << 48
	switch {
	case v == 0:
		return s.Uint64(0)
	case math.IsNaN(v):
		return s.Uint64(quietNaN)
	}
	return s.Uint64(math.Float64bits(v))
}

// Bool feeds true as 1 and false as 0.
func (s State) Bool(v bool) State {
	if v {
		return s.Uint64(1)
	}
	return s.Uint64(0)
}
