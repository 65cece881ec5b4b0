package simd

// A Permutation is a pseudorandom bijection on the integers below a power of two.
// It has three rounds, since the overlaps of two-round permutations have heavier
// tails than those of random ones. Ring placements depend on its every bit.
type Permutation struct {
	mul, add    [3]uint32
	mask, shift uint32
}

// NewPermutation returns the permutation of width-bit integers that seed
// selects. width is at most 24, so that a float32 holds each exactly.
func NewPermutation(seed uint64, width int) Permutation {
	p := Permutation{mask: 1<<width - 1, shift: uint32(width+1) / 2}
	for i := range p.mul {
		word := Mix(seed + uint64(i)*mixIncrement)
		p.mul[i], p.add[i] = uint32(word)|1, uint32(word>>32)
	}
	return p
}

// Apply returns the image of x.
func (p *Permutation) Apply(x uint32) uint32 {
	x = (x*p.mul[0] + p.add[0]) & p.mask
	x = ((x^x>>(p.shift&31))*p.mul[1] + p.add[1]) & p.mask
	return ((x^x>>(p.shift&31))*p.mul[2] + p.add[2]) & p.mask
}

// RunSize is how many values [Permutation.ApplyRun] covers.
const RunSize = 256

// ApplyRun sets each dst[i] to the image of first+i, modulo the permutation's range.
func (p *Permutation) ApplyRun(dst *[RunSize]uint32, first uint32) { applyRun(p, dst, first) }

func applyRunPortable(p *Permutation, dst *[RunSize]uint32, first uint32) {
	for i := range dst {
		dst[i] = p.Apply(first + uint32(i))
	}
}

// Inverse returns the permutation that undoes p. It has the same form, because a
// xor with a shift by half the width or more undoes itself.
func (p *Permutation) Inverse() Permutation {
	inverse := *p
	for i, mul := range p.mul {
		reciprocal := mul // right in 3 bits, and each Newton step doubles that
		for range 4 {
			reciprocal *= 2 - mul*reciprocal
		}
		inverse.mul[2-i], inverse.add[2-i] = reciprocal, -p.add[i]*reciprocal
	}
	return inverse
}

// PanelSize is the most permutations that a [Panel] holds.
const PanelSize = 64

// A Panel applies many weighted permutations of one width to a value at once. The
// zero Panel is empty.
type Panel struct {
	mul, add    [3][PanelSize]uint32
	weight      [PanelSize]float32
	mask, shift uint32
	count       int
}

// Append adds a permutation to a panel that is not full.
func (p *Panel) Append(perm *Permutation, weight float32) {
	for i := range perm.mul {
		p.mul[i][p.count], p.add[i][p.count] = perm.mul[i], perm.add[i]
	}
	p.weight[p.count], p.mask, p.shift = weight, perm.mask, perm.shift
	p.count++
}

// Below returns a word whose bit i says whether permutation i takes x to a value
// below bound times its weight. bound is finite.
func (p *Panel) Below(x uint32, bound float32) uint64 { return panelBelow(p, x, bound) }

func panelBelowPortable(p *Panel, x uint32, bound float32) (found uint64) {
	mask, shift := p.mask, p.shift&31
	for i, weight := range p.weight[:p.count] {
		y := (x*p.mul[0][i] + p.add[0][i]) & mask
		y = ((y^y>>shift)*p.mul[1][i] + p.add[1][i]) & mask
		y = ((y^y>>shift)*p.mul[2][i] + p.add[2][i]) & mask
		if float32(int32(y)) < bound*weight {
			found |= 1 << i
		}
	}
	return found
}
