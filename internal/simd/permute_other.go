//go:build !amd64 || purego

package simd

func applyRun(p *Permutation, dst *[RunSize]uint32, first uint32) { applyRunPortable(p, dst, first) }

func panelBelow(p *Panel, x uint32, bound float32) uint64 { return panelBelowPortable(p, x, bound) }
