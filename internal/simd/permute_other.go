//go:build !amd64 || purego

package simd

func panelBelow(p *Panel, x uint32, bound float32) uint64 { return panelBelowPortable(p, x, bound) }
