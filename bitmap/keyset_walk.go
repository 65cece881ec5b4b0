package bitmap

import (
	"math"
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"example.com/ashlar.git/bitmap/internal/blocks"
)

// next returns the smallest member at or above key.
func (s *keySet) next(key uint64) (next uint64, ok bool) {
	next = math.MaxUint64
	if s.scattered.Len() > 0 {
		if run := s.scattered.RunFrom(key); len(run) > 0 {
			next, ok = run[0], true
		}
	}
	for i, _ := s.search(key); i < len(s.segments) && s.segments[i].base < next; i++ {
		g := &s.segments[i]
		if key <= g.base {
			return g.base | uint64(g.lows.Minimum()), true
		}
		if low := g.lows.NextValue(uint32(key)); low >= 0 {
			return g.base | uint64(low), true
		}
	}
	return next, ok
}

// previous returns the largest member at or below key.
func (s *keySet) previous(key uint64) (previous uint64, ok bool) {
	if s.scattered.Len() > 0 {
		if run := s.scattered.RunThrough(key); len(run) > 0 {
			previous, ok = run[len(run)-1], true
		}
	}
	for _, i := s.overlapping(0, key); i > 0 && s.segments[i-1].base >= previous; i-- {
		g := &s.segments[i-1]
		if key >= g.base|lowMask {
			return g.base | uint64(g.lows.Maximum()), true
		}
		if low := g.lows.PreviousValue(uint32(key)); low >= 0 {
			return g.base | uint64(low), true
		}
	}
	return previous, ok
}

// nextAbsent returns the smallest key at or above key that is not a member.
func (s *keySet) nextAbsent(key uint64) (uint64, bool) {
	for {
		if i, found := s.search(key); found {
			if low := s.segments[i].lows.NextAbsentValue(uint32(key)); low >= 0 {
				return key&^lowMask | uint64(low), true
			}
			key |= lowMask
		} else if !s.scattered.Contains(key) {
			return key, true
		}
		if key++; key == 0 {
			return 0, false
		}
	}
}

// A walker is the memory of one walk. Allocating it would take longer than walking a small set.
type walker struct {
	lows   roaring.ManyIntIterator
	buffer [128]uint64
}

var walkers = sync.Pool{New: func() any { return new(walker) }}

func (w *walker) release() {
	w.lows = roaring.ManyIntIterator{}
	walkers.Put(w)
}

const (
	// A slow step of a walk takes about as long as copying this many bytes.
	slowStepBytes = 64
	// Measuring a set has its cost too, so the first slow steps are not weighed.
	freeSlowSteps = 32
)

// walk passes the members from key on to visit, a batch at a time, until it returns
// false. visit may change the set.
//
// Roaring's iterators neither start in the middle of a segment nor survive a change,
// so in those cases walk searches for each member. Once these slow steps have cost as
// much as a copy of the set, it goes on in a copy. That also ends a walk that would
// otherwise chase the members that visit adds.
func (s *keySet) walk(key uint64, backward bool, visit func([]uint64) bool) {
	seek, step, end := (*keySet).next, uint64(1), uint64(math.MaxUint64)
	if backward {
		seek, step, end = (*keySet).previous, math.MaxUint64, 0
	}
	w := walkers.Get().(*walker)
	defer w.release()
	slowSteps, patience := 0, math.MaxInt
	for {
		first, ok := seek(s, key)
		if !ok {
			return
		}
		version := s.version
		last, more, slow := s.walkPiece(first, backward, w, visit)
		if !more || last == end {
			return
		}
		key = last + step
		if !slow && version == s.version {
			continue
		}
		switch slowSteps++; slowSteps {
		case freeSlowSteps:
			patience = slowSteps + 1 + s.roughBytes()/slowStepBytes
		case patience:
			rest := s.clone()
			rest.removeRange(min(^end, last), max(^end, last))
			s = &rest
		}
	}
}

// walkPiece visits the member first and as many after it as are cheap to reach.
// It returns the last one visited.
func (s *keySet) walkPiece(first uint64, backward bool, w *walker, visit func([]uint64) bool) (last uint64, more, slow bool) {
	buffer := w.buffer[:]
	i, found := s.search(first)
	if !found {
		batch := s.scatteredBatch(first, i, backward, buffer)
		return batch[len(batch)-1], visit(batch), false
	}
	g, version := s.segments[i], s.version
	var fill func(base uint64, buffer []uint64) int
	switch {
	case !backward && uint32(first) == g.lows.Minimum():
		w.lows.Initialize(g.lows)
		fill = w.lows.NextMany64
	case backward && uint32(first) == g.lows.Maximum():
		lows := g.lows.ReverseIterator()
		fill = func(base uint64, buffer []uint64) (n int) {
			for ; n < len(buffer) && lows.HasNext(); n++ {
				buffer[n] = base | uint64(lows.Next())
			}
			return n
		}
	default:
		return first, visit(append(buffer[:0], first)), true
	}
	for more = true; more && version == s.version; {
		n := fill(g.base, buffer)
		if n == 0 {
			break
		}
		last, more = buffer[n-1], visit(buffer[:n])
	}
	return last, more, false
}

// scatteredBatch copies scattered members from first on into buffer. It stops at
// the segments on either side of first, of which the one above has index i.
func (s *keySet) scatteredBatch(first uint64, i int, backward bool, buffer []uint64) []uint64 {
	if !backward {
		run := s.scattered.RunFrom(first)
		if i < len(s.segments) {
			run = run[:blocks.CountThrough(run, s.segments[i].base)]
		}
		return buffer[:copy(buffer, run)]
	}
	run := s.scattered.RunThrough(first)
	if i > 0 {
		run = run[blocks.CountThrough(run, s.segments[i-1].base):]
	}
	buffer = buffer[:copy(buffer, run[max(len(run)-len(buffer), 0):])]
	slices.Reverse(buffer)
	return buffer
}

// roughBytes estimates the memory in use without visiting every block.
func (s *keySet) roughBytes() int { return 8*s.scattered.Len() + int(s.segmentBytes()) }

func (s *keySet) segmentBytes() (size uint64) {
	// What roaring reports leaves out the headers of its slices.
	const perSegment, perContainer = 144, 48
	for _, g := range s.segments {
		size += perSegment + g.lows.GetSizeInBytes() + perContainer*g.lows.Stats().Containers
	}
	return size
}
