package bloom

import (
	"cmp"
	"fmt"

	"example.com/ashlar.git/bloom/internal/layout"
	"example.com/ashlar.git/internal/envelope"
)

// Errors wrap these, for errors.Is.
var (
	// ErrConfig means that a field of a [Config] is out of range.
	ErrConfig = layout.ErrConfig
	// ErrIncompatible means that two filters, or a filter and stored bytes, differ in hasher or configuration.
	ErrIncompatible = layout.ErrIncompatible
	// ErrOverfull means that a union would not keep the false-positive rate.
	ErrOverfull = layout.ErrOverfull
	// ErrCorrupt means that stored bytes are damaged, truncated or of another kind.
	ErrCorrupt = envelope.ErrCorrupt
)

// A Layout is a way to place a key's bits.
type Layout uint8

const (
	// Blocked keeps a key's bits in one cache line, or in up to four adjacent ones
	// at rates below 0.01%. It is the fastest, and the default.
	Blocked Layout = iota
	// Classic places each bit independently, as the textbook does. It is the smallest.
	Classic
)

// String returns the layout's name.
func (l Layout) String() string {
	switch l {
	case Blocked:
		return "Blocked"
	case Classic:
		return "Classic"
	}
	return fmt.Sprintf("Layout(%d)", uint8(l))
}

// Config says what a filter is for. A Capacity is refused if its filter would
// start at over 64 GiB, or if collisions of the 64-bit hash, which add
// Capacity/2^64, would take over a tenth of the rate.
type Config struct {
	Capacity          int     // expected distinct keys; required
	FalsePositiveRate float64 // default 0.01; from 1e-12 to 0.5
	Layout            Layout  // Blocked (default, fastest) or Classic (smallest)
	Fixed             bool    // never grow: past Capacity the rate rises instead
}

// SizeBytes returns the memory of a filter built for c until it grows, without
// building it. It returns 0 if [New] would refuse c.
func (c Config) SizeBytes() int {
	resolved, err := c.resolve()
	if err != nil {
		return 0
	}
	return 8 * int(resolved.Plan(0).Words)
}

// resolve fills in the defaults and checks the result.
func (c Config) resolve() (layout.Config, error) {
	if c.Layout > Classic {
		return layout.Config{}, fmt.Errorf("bloom: %w: Layout is %d; it must be Blocked or Classic", ErrConfig, c.Layout)
	}
	rate := cmp.Or(c.FalsePositiveRate, layout.DefaultRate)
	resolved := layout.Config{Capacity: c.Capacity, Rate: rate, Classic: c.Layout == Classic, Fixed: c.Fixed}
	return resolved, prefixed(resolved.Check())
}

func publicConfig(c layout.Config) Config {
	public := Config{Capacity: c.Capacity, FalsePositiveRate: c.Rate, Fixed: c.Fixed}
	if c.Classic {
		public.Layout = Classic
	}
	return public
}

func prefixed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("bloom: %w", err)
}
