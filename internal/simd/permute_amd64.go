//go:build !purego

package simd

func applyRun(p *Permutation, dst *[RunSize]uint32, first uint32) {
	switch level {
	case AVX512:
		applyRunAVX512(p, dst, first)
	case AVX2:
		applyRunAVX2(p, dst, first)
	default:
		applyRunPortable(p, dst, first)
	}
}

//go:noescape
func applyRunAVX512(p *Permutation, dst *[RunSize]uint32, first uint32)

//go:noescape
func applyRunAVX2(p *Permutation, dst *[RunSize]uint32, first uint32)

// laneNumbers is for the kernels above.
var laneNumbers = [16]uint32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} //nolint:unused // assembly reads it

func panelBelow(p *Panel, x uint32, bound float32) uint64 {
	switch level {
	case AVX512:
		return panelBelowAVX512(p, x, bound)
	case AVX2:
		return panelBelowAVX2(p, x, bound)
	default:
		return panelBelowPortable(p, x, bound)
	}
}

// Both run on to the end of a vector. Unused lanes have weight 0, so they set no bit.

//go:noescape
func panelBelowAVX512(p *Panel, x uint32, bound float32) uint64

//go:noescape
func panelBelowAVX2(p *Panel, x uint32, bound float32) uint64
