package bitindex

import (
	"math"
	"math/bits"

	"example.com/ashlar.git/bitmap"
	"example.com/ashlar.git/internal/mem"
	"example.com/ashlar.git/internal/simd"
)

// Equal returns the rows in the filters whose value is value.
func (s *Sliced) Equal(value int64, filters ...*bitmap.Dense) *bitmap.Dense {
	return s.Between(value, value, filters...)
}

// NotEqual returns the rows in the filters that have another value than value.
func (s *Sliced) NotEqual(value int64, filters ...*bitmap.Dense) *bitmap.Dense {
	return s.outside(value, value, filters)
}

// Less returns the rows in the filters whose value is below value.
func (s *Sliced) Less(value int64, filters ...*bitmap.Dense) *bitmap.Dense {
	return s.outside(value, math.MaxInt64, filters)
}

// AtMost returns the rows in the filters whose value is value or below.
func (s *Sliced) AtMost(value int64, filters ...*bitmap.Dense) *bitmap.Dense {
	return s.Between(math.MinInt64, value, filters...)
}

// Greater returns the rows in the filters whose value is above value.
func (s *Sliced) Greater(value int64, filters ...*bitmap.Dense) *bitmap.Dense {
	return s.outside(math.MinInt64, value, filters)
}

// AtLeast returns the rows in the filters whose value is value or above.
func (s *Sliced) AtLeast(value int64, filters ...*bitmap.Dense) *bitmap.Dense {
	return s.Between(value, math.MaxInt64, filters...)
}

// Between returns the rows in the filters whose value is from first to last, both included.
func (s *Sliced) Between(first, last int64, filters ...*bitmap.Dense) *bitmap.Dense {
	return s.compare(simd.And, first, last, filters)
}

func (s *Sliced) outside(first, last int64, filters []*bitmap.Dense) *bitmap.Dense {
	return s.compare(simd.AndNot, first, last, filters)
}

// blockWords is how many words of a result go through all the planes at a time,
// staying in the first-level cache.
const blockWords = 1024

// compare keeps (And) or drops (AndNot) the rows whose value is from first to last.
func (s *Sliced) compare(op simd.BitOp, first, last int64, filters []*bitmap.Dense) *bitmap.Dense {
	rows := s.Rows(filters...)
	words := rows.Words()
	if len(words) == 0 {
		return rows
	}
	smallest := int64(-1) << (len(s.planes) - 1)
	first, last = max(first, smallest), min(last, ^smallest)
	if first > last {
		if op == simd.And {
			rows.Clear()
		}
		return rows
	}

	size := min(len(words), blockWords)
	scratch := mem.Words(2 * size)
	for start := 0; start < len(words); start += size {
		block := words[start:min(start+size, len(words))]
		inside, above := scratch[:len(block)], scratch[size:][:len(block)]
		copy(inside, block)
		if first == last {
			s.keepEqual(inside, start, first)
		} else {
			s.keepAtLeast(inside, block, start, first)
			if last < ^smallest {
				copy(above, block)
				s.keepAtLeast(above, block, start, last+1)
				simd.Combine(simd.AndNot, inside, inside, above)
			}
		}
		simd.Combine(op, block, block, inside)
	}
	return rows
}

// keepEqual narrows the rows in block, which is from word start, to those that have value.
func (s *Sliced) keepEqual(block []uint64, start int, value int64) {
	for i, plane := range s.planes {
		simd.Combine([2]simd.BitOp{simd.AndNot, simd.And}[value>>i&1], block, block, plane[start:])
		// Each plane drops about half of the rows, so from here on there are often none.
		if i >= 15 && i%2 == 1 && simd.OnesCount(block) == 0 {
			return
		}
	}
}

// keepAtLeast narrows block, a copy of all, to the rows that have at least value. It
// may also gain rows that all lacks.
//
// It goes from the lowest bit up. Where value has a one, a row needs a one too and
// must be at least value in the bits below. Where value has a zero, either will do.
func (s *Sliced) keepAtLeast(block, all []uint64, start int, value int64) {
	top := len(s.planes) - 1
	for i := bits.TrailingZeros64(uint64(value)); i < top; i++ {
		simd.Combine([2]simd.BitOp{simd.Or, simd.And}[value>>i&1], block, block, s.planes[i][start:])
	}
	signs := s.planes[top][start:]
	if value >= 0 {
		simd.Combine(simd.AndNot, block, block, signs)
		return
	}
	// Only the negative rows that fell short are out.
	simd.Combine(simd.AndNot, block, signs, block)
	simd.Combine(simd.AndNot, block, all, block)
}
