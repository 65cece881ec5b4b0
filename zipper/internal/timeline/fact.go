// Package timeline holds the rules of one key's history, for every store.
//
// A [Line] is a key's facts in order of time, then [Kind], then Seq. The key's
// state at a time is that of the last fact at or before it. Every event is kept.
// A snapshot's fact is kept only where it differs deeply from the fact before it;
// elsewhere the table's [Calendar] implies it. So a line depends on which facts
// there are and not on their order of arrival, and an unchanged row costs nothing.
// The price is that a change at one time must write down what the next snapshot
// said, if that is no longer implied.
//
// Glossary:
//   - winner: the last fact of an instant. The others are outranked.
//   - edge: a winner that starts or ends a version.
//   - shown value: the last value of a version, which stands for all of it.
//   - horizon: the time up to which history is settled, by pruning or importing.
package timeline

import "math"

// Kind says where a fact came from. At one instant, a later kind outranks an earlier.
type Kind uint8

const (
	// Settled is a version, or the end of one, at or before the horizon. Seq is its number.
	Settled Kind = iota
	// Snapshot is a row of a full snapshot, or the lack of one. Seq is 0.
	Snapshot
	// Event is a change event.
	Event
	// Correction is an event that setting or deleting a portion wrote. Seq is 0.
	Correction
)

// A Fact is one statement about a key. At, Kind and Seq are its identity.
type Fact[V any] struct {
	At      Time
	Kind    Kind
	Seq     uint64
	Deleted bool
	Value   V // zero if Deleted
}

// A stamp packs a fact's time, kind and two flags, from the top down.
type stamp uint64

const (
	edge stamp = 1 << iota
	present
	flags = edge | present
)

func (s stamp) at() Time        { return Time(s >> 4) }
func (s stamp) kind() Kind      { return Kind(s >> 2 & 3) }
func (s stamp) is(f stamp) bool { return s&f == f }

// A rank is a place in the order of facts.
type rank struct {
	stamp stamp // without flags
	seq   uint64
}

func rankOf(at Time, kind Kind, seq uint64) rank { return rank{stamp(at)<<4 | stamp(kind)<<2, seq} }

// endOf is the last rank of an instant.
func endOf(at Time) rank { return rankOf(at, Correction, math.MaxUint64) }

func (r rank) less(other rank) bool {
	return r.stamp < other.stamp || r.stamp == other.stamp && r.seq < other.seq
}

// head is a fact without its value. The zero head is no fact, and reads as absent.
type head struct {
	stamp
	seq uint64
}

func (h head) rank() rank   { return rank{h.stamp &^ flags, h.seq} }
func (h head) exists() bool { return h.stamp != 0 }

// number returns the version number of a Settled fact. It is stored less one,
// since a line of one fact allocates nothing while its seq is 0.
func (h head) number() int { return int(h.seq) + 1 }

// stored is a fact as a tree holds it.
type stored[V any] struct {
	head
	value V
}

func (s *stored[V]) ref() ref[V] { return ref[V]{s.head, &s.value} }

// A ref is a fact whose value lies elsewhere. One into a line is valid until the line changes.
type ref[V any] struct {
	head
	value *V
}

// refOf returns the fact of rank k that gives a state: a value, or nil for absent.
func refOf[V any](k rank, state *V) ref[V] {
	if state != nil {
		k.stamp |= present
	}
	return ref[V]{head{k.stamp, k.seq}, state}
}

// state returns the value, or nil if the fact says that the key is absent.
func (f ref[V]) state() *V {
	if f.is(present) {
		return f.value
	}
	return nil
}

func (f ref[V]) copy() (s stored[V]) {
	if s.head = f.head; f.is(present) {
		s.value = *f.value
	}
	return s
}

// counts sum up a run of facts.
type counts struct {
	edges int
	opens int // edges that start a version and are not settled, so take the next number
}

func (s stamp) counts() (c counts) {
	if s.is(edge) {
		c.edges = 1
		if s.is(present) && s.kind() != Settled {
			c.opens = 1
		}
	}
	return c
}

func (c counts) plus(d counts) counts  { return counts{c.edges + d.edges, c.opens + d.opens} }
func (c counts) minus(d counts) counts { return counts{c.edges - d.edges, c.opens - d.opens} }
