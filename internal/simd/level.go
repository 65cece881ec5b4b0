// Package simd holds all of the library's assembly and chooses among it.
//
// A family of kernels has four files: family.go with the portable Go twins,
// which are also the test oracles; family_amd64.s with the AVX2 and AVX-512
// forms; family_amd64.go, which dispatches on the level; and family_other.go,
// which calls the twins on other CPUs and under the purego build tag.
//
// Kernels check their slice lengths in Go and cut long inputs into chunks,
// because a goroutine cannot be preempted while it runs assembly.
package simd

// A Level is a set of CPU instructions that kernels may use. Each includes the
// ones before it.
type Level uint8

// The levels, slowest first.
const (
	Portable Level = iota // plain Go
	AVX2                  // with BMI1, BMI2 and POPCNT
	AVX512                // F, BW, DQ, VL, VBMI, VBMI2 and VPOPCNTDQ: Ice Lake, Zen 4 and later
)

// chunkWords is the most 64-bit words that one assembly call covers: 256 KiB,
// or some tens of microseconds from main memory.
const chunkWords = 1 << 15

// level is what kernels dispatch on.
var level = Best()

// Current returns the level in use.
func Current() Level { return level }

// Use makes kernels run at l, which must not exceed [Best]. It is for tests,
// and must not be called while a kernel runs.
func Use(l Level) {
	if l > Best() {
		panic("simd: this CPU or build lacks " + l.String())
	}
	level = l
}

// String returns the level's name.
func (l Level) String() string {
	return [...]string{Portable: "portable", AVX2: "avx2", AVX512: "avx512"}[l]
}
