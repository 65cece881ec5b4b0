// Package layout is the part of a Bloom filter that does not depend on the key
// type: sizing, the two bit layouts, growth and the stored form. It works on
// hashes, and every filter in package bloom and below is built on it.
//
// Glossary:
//   - A stage is one bit array. A filter has one, or more once it has grown. Only
//     the newest is added to.
//   - A block is eight words, one cache line. A group is one to four adjacent
//     blocks; in the blocked layout a key sets one bit in each word of one group.
//   - A stage's share is the part of the filter's false-positive rate that it may use.
//   - A stage's limit is the number of set bits at which it is full. Counting bits,
//     not calls, makes a filter's state a function of its bits alone, so that it
//     stays right after a union and needs no trust when it is loaded.
package layout

import (
	"errors"
	"fmt"
	"math"
)

// The errors that the public packages export.
var (
	ErrConfig       = errors.New("invalid configuration")
	ErrIncompatible = errors.New("incompatible filters")
	ErrOverfull     = errors.New("too many keys for the false-positive rate")
)

const (
	// DefaultRate is the false-positive rate of a configuration that gives none.
	DefaultRate = 0.01

	// MaxBytes is the most that a new filter may take: 64 GiB, or what an int holds.
	MaxBytes = min(64<<30, math.MaxInt)

	minRate, maxRate = 1e-12, 0.5

	// collisionShare is the part of the rate that equal hashes of different keys may take.
	collisionShare = 0.1
)

// Config is what a filter is built for.
type Config struct {
	Capacity int
	Rate     float64
	Classic  bool
	Fixed    bool
}

// String describes c for an error message.
func (c Config) String() string {
	name := "Blocked"
	if c.Classic {
		name = "Classic"
	}
	return fmt.Sprintf("{Capacity: %d, FalsePositiveRate: %g, Layout: %s, Fixed: %t}", c.Capacity, c.Rate, name, c.Fixed)
}

// CheckRange returns an error unless a filter of any kind can hold capacity keys at rate.
func CheckRange(capacity int, rate float64) error {
	switch {
	case capacity < 1:
		return fmt.Errorf("%w: Capacity is %d; it must be at least 1", ErrConfig, capacity)
	case math.IsNaN(rate) || rate < minRate || rate > maxRate:
		return fmt.Errorf("%w: FalsePositiveRate is %g; it must be from %g to %g", ErrConfig, rate, minRate, maxRate)
	}
	return nil
}

// CheckSize returns an error if capacity keys are too many for the hash at rate,
// or if the size that they need is too large to allocate.
func CheckSize(capacity int, rate, size float64) error {
	switch {
	case CollisionRate(capacity) > collisionShare*rate:
		return fmt.Errorf("%w: Capacity is %d; collisions of the 64-bit hash allow at most %.0f keys at a FalsePositiveRate of %g",
			ErrConfig, capacity, math.Floor(collisionShare*rate*0x1p64), rate)
	case size > MaxBytes:
		return fmt.Errorf("%w: Capacity %d at a FalsePositiveRate of %g needs %.1f GiB, over the limit of %.0f GiB",
			ErrConfig, capacity, rate, size/(1<<30), float64(MaxBytes)/(1<<30))
	}
	return nil
}

// CollisionRate returns the chance that an absent key has the hash of one of so many keys.
func CollisionRate(keys int) float64 { return float64(keys) / 0x1p64 }

// Divide checks c, and returns the configuration for each of n filters that are
// queried together and so divide its rate among them.
func (c Config) Divide(n int) (Config, error) {
	if err := CheckRange(c.Capacity, c.Rate); err != nil {
		return Config{}, err
	}
	c.Rate /= float64(n)
	// The first check keeps what Plan is given within the range of its arithmetic.
	const surelyFits = 1 << 20 // keys; small filters are made often, and planning is much of their cost
	if err := CheckSize(c.Capacity, c.Rate, 0); err != nil || c.Capacity < surelyFits/n {
		return c, err
	}
	return c, CheckSize(c.Capacity, c.Rate, float64(n)*8*float64(c.Plan(0).Words))
}

// Check returns an error that names the field if no filter can be built for c.
func (c Config) Check() error {
	_, err := c.Divide(1)
	return err
}
