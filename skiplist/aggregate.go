package skiplist

import (
	"fmt"
	"math"
	"slices"

	"example.com/ashlar.git/internal/ordered"
)

// An Aggregate says how a member's scores in several sets become one.
type Aggregate uint8

// The aggregates.
const (
	Sum Aggregate = iota
	Min
	Max
)

// Combine says how [Union] and [Intersection] score a member. The zero value adds
// its scores up.
//
// The result never depends on the order of the sets: 0·∞ is 0, a sum with both ∞
// and -∞ is 0, and addends are sorted first. An integer product or total that does
// not fit is an error.
type Combine[S Score] struct {
	// Weights has a factor for the scores of each set. Nil means 1 for all.
	Weights   []S
	Aggregate Aggregate
}

func (c Combine[S]) validate(sets int) error {
	if c.Aggregate > Max {
		return fmt.Errorf("skiplist: Combine.Aggregate is %d, not Sum, Min or Max", c.Aggregate)
	}
	if c.Weights != nil && len(c.Weights) != sets {
		return fmt.Errorf("skiplist: Combine.Weights has %d weights for %d sets", len(c.Weights), sets)
	}
	if i := slices.IndexFunc(c.Weights, isNaN); i >= 0 {
		return fmt.Errorf("%w: Combine.Weights[%d] is NaN", ErrNaN, i)
	}
	return nil
}

// weigh returns a score of the given set times its weight.
func (c Combine[S]) weigh(set int, score S) (S, error) {
	if c.Weights == nil {
		return score, nil
	}
	weight := c.Weights[set]
	product := score * weight
	switch {
	case isNaN(product):
		return 0, nil
	case ordered.IsFloat[S]() || score == 0 || weight == 0:
		return product, nil
	case product/weight != score || product/score != weight: // either alone misses -1 times the minimum
		return 0, fmt.Errorf("%w: the score %v times the weight %v does not fit %T", ErrOverflow, score, weight, score)
	}
	return product, nil
}

// fold aggregates one or more scores, which it may reorder.
func (c Combine[S]) fold(scores []S) (S, error) {
	switch {
	case len(scores) == 1:
		return scores[0], nil
	case c.Aggregate == Min:
		return slices.Min(scores), nil
	case c.Aggregate == Max:
		return slices.Max(scores), nil
	}
	slices.Sort(scores)
	if least, most := scores[0], scores[len(scores)-1]; math.IsInf(float64(most), 1) {
		if least == -most {
			return 0, nil
		}
		return most, nil // even if the finite addends alone would overflow to -∞
	}
	sum, carries := scores[0], 0
	for _, score := range scores[1:] {
		carries += carry(sum, score)
		sum += score
	}
	if carries != 0 {
		return 0, fmt.Errorf("%w: the sum of %v does not fit %T", ErrOverflow, slices.Clone(scores), sum)
	}
	return sum, nil
}
