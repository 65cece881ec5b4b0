package zipper

import (
	"iter"

	"example.com/ashlar.git/zipper/internal/deep"
)

const (
	// lookAhead is how many entries are tried in turn, to step over deleted keys.
	lookAhead = 4

	// maxMisses wrong predictions in a row mean that the source is shuffled.
	maxMisses = 4
)

// A matcher finds the entry of each row of a snapshot. It predicts that a row is
// the entry after the last row's, which costs no hash and no cache miss. While that
// keeps failing, it holds rows back and looks them up in batches.
type matcher[K comparable, V any] struct {
	rows    int
	current numberedRow[K, V]

	next   uint32 // the prediction, or missing while batching
	resume uint32 // the one before the last jump: later keys lie at the array's end, wherever the source has them
	misses int

	heldRows []numberedRow[K, V]
	heldKeys []K
}

// match reads the snapshot, and stages each row.
func (s *stage[K, V]) match(rows iter.Seq2[Row[K, V], error]) error {
	entries := s.table.keys.entries
	for row, err := range rows {
		if err != nil {
			return sourceError("rows", s.rows, err)
		}
		s.rows++
		// Nearly every row is where it was, and as it was.
		if next := s.next; uint(next) < uint(len(entries)) {
			e := &entries[next]
			old := e.line.Standing(s.at)
			if old != nil && e.key == row.Key && (deep.Identical(old, &row.Value) || s.same(old, &row.Value)) && s.see(next) {
				s.tally.Unchanged++
				s.next, s.misses = next+1, 0
				continue
			}
		}
		s.current.Row = row
		if err := s.matchCurrent(); err != nil {
			return err
		}
	}
	return s.matchHeld()
}

// same compares deeply, by way of a copy that keeps the row off the heap.
func (s *stage[K, V]) same(old, value *V) bool {
	s.current.Value = *value
	return s.table.rules.Same(old, &s.current.Value)
}

func (s *stage[K, V]) matchCurrent() error {
	row := &s.current
	row.number = s.rows
	switch {
	case s.table.generation != s.generation:
		return errChangedBySource
	case len(s.seen) == 0:
		return s.take(missing, row, false)
	case s.next == missing:
		return s.hold(row)
	}
	position := s.near(s.next, row.Key)
	if position != missing {
		s.misses = 0
	} else {
		if position = s.near(s.resume, row.Key); position == missing {
			position = s.table.keys.find(row.Key)
			s.misses++
		}
		if position != missing {
			s.resume = s.next
		}
	}
	if s.misses >= maxMisses {
		s.next = missing
	} else if position != missing {
		s.next = position + 1
	}
	return s.take(position, row, false)
}

// near returns the position of key if it is among the few from start, or else missing.
func (s *stage[K, V]) near(start uint32, key K) uint32 {
	entries := s.table.keys.entries[start:]
	for i := range min(lookAhead, len(entries)) {
		if e := &entries[i]; e.key == key && !e.line.Empty() {
			return start + uint32(i)
		}
	}
	return missing
}

// hold adds a row to the batch. It is copied now, before the source reuses its buffers.
func (s *stage[K, V]) hold(row *numberedRow[K, V]) error {
	s.table.rules.Own(&row.Value)
	s.heldRows, s.heldKeys = append(s.heldRows, *row), append(s.heldKeys, row.Key)
	if len(s.heldRows) < batchSize {
		return nil
	}
	return s.matchHeld()
}

// matchHeld stages the batch, and predicts again if most of it was in order.
func (s *stage[K, V]) matchHeld() error {
	if s.table.generation != s.generation {
		return errChangedBySource
	}
	var positions [batchSize]uint32
	s.table.keys.findMany(s.heldKeys, positions[:])
	next, inOrder := uint32(0), 0
	for i := range s.heldRows {
		if err := s.take(positions[i], &s.heldRows[i], true); err != nil {
			return err
		}
		if positions[i] != missing {
			if positions[i]-next < lookAhead {
				inOrder++
			}
			next = positions[i] + 1
		}
	}
	if inOrder > batchSize*7/8 {
		s.next, s.misses = next, 0
	}
	s.heldRows, s.heldKeys = s.heldRows[:0], s.heldKeys[:0]
	return nil
}
