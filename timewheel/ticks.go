package timewheel

import (
	"fmt"
	"math/bits"
	"time"
)

func mustBePositive(tick time.Duration) {
	if tick <= 0 {
		panic(fmt.Sprintf("timewheel: tick %v is not positive", tick))
	}
}

// later returns now+d for a now that is not negative, or never if that overflows.
func later(now, d time.Duration) time.Duration {
	return now + min(d, never-now)
}

// times returns n*d for factors that are not negative, or never if that overflows.
func times(n int64, d time.Duration) time.Duration {
	if hi, lo := bits.Mul64(uint64(n), uint64(d)); hi == 0 && lo < never {
		return time.Duration(lo)
	}
	return never
}

// roundUp returns the first multiple of a positive step from t on, or never if
// that overflows. A negative t gives 0.
func roundUp(t, step time.Duration) time.Duration {
	if t <= 0 {
		return 0
	}
	return later((t-1)/step*step, step)
}
