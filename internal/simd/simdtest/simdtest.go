// Package simdtest runs tests on every CPU path.
package simdtest

import (
	"testing"

	"example.com/ashlar.git/internal/simd"
)

// EachLevel runs test as a subtest at each level that the CPU supports. The
// level is global, so neither the caller nor test may be parallel.
func EachLevel(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	defer simd.Use(simd.Current())
	for level := range simd.Best() + 1 {
		simd.Use(level)
		t.Run(level.String(), test)
	}
}
