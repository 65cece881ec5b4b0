package bitindex

import (
	"slices"

	"example.com/ashlar.git/bitmap"
)

// A rowSet is the rows of one value, in exactly one of three forms. It moves between
// them as it changes, with margins that keep it from going back and forth.
type rowSet struct {
	few    []uint32 // sorted; a unique column has a million of these sets
	sparse *bitmap.Sparse[uint32]
	dense  *bitmap.Dense // for a common value, whose queries then run on vectors
	count  uint64
	last   uint32 // no row is larger
}

const (
	maxFew = 128
	// A set becomes dense when it has one in this many of the rows up to its last.
	denseShare = 64
)

func (r *rowSet) add(row uint32) (added bool) {
	r.last = max(r.last, row)
	r.fit()
	switch {
	case r.dense != nil:
		added = r.dense.Add(row)
	case r.sparse != nil:
		added = r.sparse.Add(row)
	case len(r.few) == 0 || r.few[len(r.few)-1] < row:
		r.few, added = append(r.few, row), true
	default:
		i, found := slices.BinarySearch(r.few, row)
		if added = !found; added {
			r.few = slices.Insert(r.few, i, row)
		}
	}
	if added {
		r.count++
	}
	return added
}

func (r *rowSet) remove(row uint32) bool {
	switch {
	case !r.contains(row):
		return false
	case r.dense != nil:
		r.dense.Remove(row)
	case r.sparse != nil:
		r.sparse.Remove(row)
	default:
		i, _ := slices.BinarySearch(r.few, row)
		r.few = slices.Delete(r.few, i, i+1)
	}
	r.count--
	r.fit()
	return true
}

// fit moves the rows to the form that suits their number.
func (r *rowSet) fit() {
	switch span := uint64(r.last); {
	case r.dense != nil:
		if 4*denseShare*r.count < span {
			r.sparse, r.dense = r.dense.ToSparse(), nil
		}
	case r.sparse != nil:
		if denseShare*r.count > span {
			r.dense, r.sparse = bitmap.DenseOf(r.sparse.AppendTo(nil)...), nil
		}
	case len(r.few) >= maxFew:
		r.sparse, r.few = bitmap.SparseOf(r.few...), nil
	}
}

func (r *rowSet) contains(row uint32) bool {
	_, found := slices.BinarySearch(r.few, row)
	return found || r.dense.Contains(row) || r.sparse != nil && r.sparse.Contains(row)
}

// list returns the rows of a set that is not dense, for reading only.
func (r *rowSet) list() []uint32 {
	if r.sparse != nil {
		return r.sparse.AppendTo(nil)
	}
	return r.few
}

func (r *rowSet) addTo(result *bitmap.Dense) {
	if r.dense != nil {
		result.Or(r.dense)
	} else {
		result.AddMany(r.list())
	}
}

func (r *rowSet) countIn(filters []*bitmap.Dense) (count uint64) {
	switch {
	case len(filters) == 0:
		return r.count
	case r.dense != nil:
		return r.dense.AndCount(filters...)
	}
	for _, row := range r.list() {
		passes := uint64(1)
		for _, filter := range filters {
			if !filter.Contains(row) {
				passes = 0
			}
		}
		count += passes
	}
	return count
}

func (r *rowSet) clone() *rowSet {
	c := &rowSet{few: slices.Clone(r.few), count: r.count, last: r.last}
	if r.sparse != nil {
		c.sparse = r.sparse.Clone()
	}
	if r.dense != nil {
		c.dense = r.dense.Clone()
	}
	return c
}
