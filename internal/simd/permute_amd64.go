//go:build !purego

package simd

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
