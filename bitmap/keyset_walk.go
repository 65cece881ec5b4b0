package bitmap

import (
	"math"
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"example.com/ashlar.git/bitmap/internal/blocks"
)

// A walker copies out the members of a keySet a batch at a time. The set may change
// between batches.
//
// Roaring's iterators do not survive a change and are slow to move to the middle of a
// segment, so after a change the walker searches for each member. Once such slow steps
// have cost as much as a copy of the set, it goes on in a copy. That also ends a walk
// that would otherwise chase the members being added ahead of it.
type walker struct {
	walk
	buffer [128]uint64
}

type walk struct {
	set      *keySet // nil after the last possible key
	version  uint64
	from     uint64 // where the next batch starts
	backward bool

	searched            bool // for the last batch
	slowSteps, patience int

	// While inSegment, one of the iterators is at from, in the segment at base.
	inSegment bool
	base      uint64
	many      roaring.ManyIntIterator
	single    roaring.IntIterable // nil if many is in use
}

// Allocating a walker would take longer than walking a small set.
var walkers = sync.Pool{New: func() any { return new(walker) }}

// newWalker starts at the key from. The caller must release it.
func newWalker(set *keySet, from uint64, backward bool) *walker {
	w := walkers.Get().(*walker)
	w.set, w.version, w.from, w.backward = set, set.version, from, backward
	return w
}

func (w *walker) release() {
	w.walk = walk{}
	walkers.Put(w)
}

// next returns the next batch, or nothing at the end.
func (w *walker) next() (batch []uint64) {
	if w.set == nil {
		return nil
	}
	if w.searched || w.version != w.set.version {
		w.version, w.inSegment, w.searched = w.set.version, false, false
		w.noteSlowStep()
	}
	if w.inSegment {
		batch = w.fromSegment()
	}
	if len(batch) == 0 {
		if batch = w.seek(); len(batch) == 0 {
			return nil
		}
	}
	last, end := batch[len(batch)-1], uint64(math.MaxUint64)
	if w.from = last + 1; w.backward {
		w.from, end = last-1, 0
	}
	if last == end {
		w.set = nil
	}
	return batch
}

// seek returns the next member, and as many after it as are cheap to reach.
func (w *walker) seek() []uint64 {
	find := (*keySet).next
	if w.backward {
		find = (*keySet).previous
	}
	first, ok := find(w.set, w.from)
	if !ok {
		return nil
	}
	g := w.set.segments.find(first)
	if g == nil {
		return w.fromScattered(first)
	}
	w.single = nil
	switch lows := g.lows; {
	case !w.backward && uint32(first) == lows.Minimum():
		w.many.Initialize(lows)
	case w.backward && uint32(first) == lows.Maximum():
		w.single = lows.ReverseIterator()
	case !w.backward && w.slowSteps == 0:
		single := lows.Iterator()
		single.AdvanceIfNeeded(uint32(first))
		w.single = single
	default:
		w.searched = true
		return append(w.buffer[:0], first)
	}
	w.base = first &^ lowMask
	return w.fromSegment()
}

func (w *walker) fromSegment() []uint64 {
	n := 0
	if w.single != nil {
		for ; n < len(w.buffer) && w.single.HasNext(); n++ {
			w.buffer[n] = w.base | uint64(w.single.Next())
		}
	} else {
		n = w.many.NextMany64(w.base, w.buffer[:])
	}
	w.inSegment = n == len(w.buffer)
	return w.buffer[:n]
}

// fromScattered stops at the segments on either side of first.
func (w *walker) fromScattered(first uint64) []uint64 {
	s := w.set
	if !w.backward {
		run := s.scattered.RunFrom(first)
		if above := s.segments.runFrom(first); len(above) > 0 {
			run = run[:blocks.CountThrough(run, above[0].base)]
		}
		return w.buffer[:copy(w.buffer[:], run)]
	}
	run := s.scattered.RunThrough(first)
	if below := s.segments.before(first); below != nil {
		run = run[blocks.CountThrough(run, below.base):]
	}
	batch := w.buffer[:copy(w.buffer[:], run[max(len(run)-len(w.buffer), 0):])]
	slices.Reverse(batch)
	return batch
}

func (w *walker) noteSlowStep() {
	const (
		stepBytes = 64 // a slow step takes about as long as copying this much
		freeSteps = 32 // measuring the set has its cost too, so the first steps go unweighed
	)
	switch w.slowSteps++; w.slowSteps {
	case freeSteps:
		w.patience = freeSteps + 1 + (8*w.set.scattered.Len()+int(w.set.segmentBytes()))/stepBytes
	case w.patience:
		rest := w.set.clone()
		// Dropping what has been visited puts the walk at the start of a segment.
		if w.backward {
			rest.removeRange(w.from+1, math.MaxUint64)
		} else {
			rest.removeRange(0, w.from-1)
		}
		w.set, w.version = &rest, rest.version
	}
}
