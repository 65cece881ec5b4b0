package bitindex

import (
	"cmp"
	"math/big"
	"slices"

	"example.com/ashlar.git/bitmap"
	"example.com/ashlar.git/internal/simd"
)

// An Entry is a row and its value.
type Entry struct {
	Row   uint32
	Value int64
}

// Sum returns the exact sum of the values of the rows in the filters, which may not fit an int64.
func (s *Sliced) Sum(filters ...*bitmap.Dense) *big.Int {
	rows := &s.present
	if len(filters) > 0 {
		rows = s.Rows(filters...)
	}
	words := rows.Words()
	// Each half of the bits adds up to less than 2^64, as there are at most 2^32 rows.
	var halves [2]uint64
	var negatives uint64
	for i, plane := range s.planes {
		if count := simd.CombineCount(simd.And, words, plane); i < len(s.planes)-1 {
			halves[i/32] += count << (i % 32)
		} else {
			negatives = count
		}
	}
	var sum, term big.Int
	sum.Lsh(sum.SetUint64(halves[1]), 32).Add(&sum, term.SetUint64(halves[0]))
	return sum.Sub(&sum, term.Lsh(term.SetUint64(negatives), uint(max(len(s.planes)-1, 0))))
}

// Min returns the smallest value of the rows in the filters, or false if they have none.
func (s *Sliced) Min(filters ...*bitmap.Dense) (int64, bool) {
	return firstValue(s.BottomK(1, filters...))
}

// Max returns the largest value of the rows in the filters, or false if they have none.
func (s *Sliced) Max(filters ...*bitmap.Dense) (int64, bool) {
	return firstValue(s.TopK(1, filters...))
}

func firstValue(entries []Entry) (int64, bool) {
	if len(entries) == 0 {
		return 0, false
	}
	return entries[0].Value, true
}

// TopK returns the k rows in the filters with the largest values, largest first, or
// all if there are fewer. Among equal values the lower rows come first.
func (s *Sliced) TopK(k int, filters ...*bitmap.Dense) []Entry { return s.best(k, true, filters) }

// BottomK is [Sliced.TopK] for the smallest values, smallest first.
func (s *Sliced) BottomK(k int, filters ...*bitmap.Dense) []Entry { return s.best(k, false, filters) }

// best goes from the highest bit down. The tied rows are those whose bits so far
// are the k-th best's. Each bit either settles some of them as winners or rules some out.
func (s *Sliced) best(k int, largest bool, filters []*bitmap.Dense) []Entry {
	if k <= 0 {
		return nil
	}
	tied := s.Rows(filters...)
	words, count := tied.Words(), tied.Count()
	var winners []uint32
	var scratch []uint64
	// Once few are tied, fetching their values is quicker than more passes.
	for i := len(s.planes) - 1; i >= 0 && len(winners) < k && count > uint64(len(words)/256); i-- {
		better, worse := simd.And, simd.AndNot
		if largest == (i == len(s.planes)-1) {
			better, worse = worse, better
		}
		n := simd.CombineCount(better, words, s.planes[i])
		if n > uint64(k-len(winners)) {
			simd.Combine(better, words, words, s.planes[i])
			count = n
		} else if n > 0 {
			scratch = slices.Grow(scratch[:0], len(words))[:len(words)]
			simd.Combine(better, scratch, words, s.planes[i])
			winners = simd.AppendPositions(winners, scratch, 0)
			simd.Combine(worse, words, words, s.planes[i])
			count -= n
		}
	}
	return s.ranked(k, largest, winners, tied, count > uint64(len(words)/256))
}

// ranked returns the best k of the winners and the tied rows, in order. If manyTied,
// they all have one value or none of them is needed.
func (s *Sliced) ranked(k int, largest bool, rows []uint32, tied *bitmap.Dense, manyTied bool) []Entry {
	if manyTied {
		for row := range tied.All() {
			if len(rows) == k {
				break
			}
			rows = append(rows, row)
		}
	} else {
		rows = tied.AppendTo(rows)
	}
	entries := make([]Entry, len(rows))
	for i, row := range rows {
		value, _ := s.Get(row)
		entries[i] = Entry{row, value}
	}
	slices.SortFunc(entries, func(a, b Entry) int {
		switch {
		case a.Value == b.Value:
			return cmp.Compare(a.Row, b.Row)
		case a.Value > b.Value == largest:
			return -1
		}
		return 1
	})
	return entries[:min(k, len(entries))]
}
