package skiplist

import (
	"cmp"
	"io"
	"math"

	"example.com/ashlar.git/internal/envelope"
)

var setFormat = envelope.Format{Package: "skiplist", Kind: envelope.SortedSet, Version: 1}

// MarshalBinary returns the set's stored bytes. Members must be of a basic kind or
// byte arrays, or have MarshalBinary and UnmarshalBinary methods.
func (z *SortedSet[M, S]) MarshalBinary() ([]byte, error) { return z.AppendBinary(nil) }

// AppendBinary appends the set's stored bytes to dst.
func (z *SortedSet[M, S]) AppendBinary(dst []byte) ([]byte, error) {
	return setFormat.Append(dst, z.encode)
}

// WriteTo writes the set's stored bytes to w.
func (z *SortedSet[M, S]) WriteTo(w io.Writer) (int64, error) { return setFormat.Write(w, z.encode) }

// UnmarshalBinary replaces the set's members and [Config] with those in data. A set
// from [NewFunc] loads only into one made with the same function. On an error the
// set is unchanged.
func (z *SortedSet[M, S]) UnmarshalBinary(data []byte) error {
	return setFormat.Unmarshal(data, z.decode)
}

// ReadFrom is UnmarshalBinary from r. It reads one set and nothing past it.
func (z *SortedSet[M, S]) ReadFrom(r io.Reader) (int64, error) { return setFormat.Read(r, z.decode) }

// The stored flags.
const (
	descendingFlag = 1 << iota
	byArrivalFlag
	compareFlag
)

func (z *SortedSet[M, S]) flags() (flags uint8) {
	for bit, set := range []bool{z.list.descending, z.list.byArrival, z.list.compare != nil} {
		if set {
			flags |= 1 << bit
		}
	}
	return flags
}

// An itemCodec stores the items of one type of set.
type itemCodec[M comparable, S Score] struct {
	members codec[M]
	scores  codec[S]
}

func newItemCodec[M comparable, S Score]() itemCodec[M, S] {
	return itemCodec[M, S]{newCodec[M](), newCodec[S]()}
}

func (c *itemCodec[M, S]) encodeHeader(e *envelope.Encoder, flags uint8) {
	e.Uint8(flags)
	e.Uint8(uint8(c.members.form))
	e.Uint8(uint8(c.scores.form))
}

func (c *itemCodec[M, S]) decodeHeader(d *envelope.Decoder) (flags uint8, err error) {
	flags, members, scores := d.Uint8(), form(d.Uint8()), form(d.Uint8())
	switch {
	case flags >= compareFlag<<1:
		return 0, envelope.Corrupt("unknown flags %#b", flags)
	case members != c.members.form:
		return 0, envelope.Corrupt("the members are %v, not %v", members, c.members.value.Type())
	case scores != c.scores.form:
		return 0, envelope.Corrupt("the scores are %v, not %v", scores, c.scores.value.Type())
	}
	return flags, nil
}

func (z *SortedSet[M, S]) encode(e *envelope.Encoder) error {
	c := newItemCodec[M, S]()
	if c.members.form == 0 {
		return c.members.unsupported()
	}
	c.encodeHeader(e, z.flags())
	e.Uvarint(uint64(z.Len()))
	if z.list.byArrival {
		e.Uvarint(z.list.arrivals)
	}
	const typicalItemBytes = 28
	e.Grow(min(z.Len(), math.MaxInt32/typicalItemBytes) * typicalItemBytes)
	for _, it := range z.list.walk(span{hi: z.Len()}) {
		if err := cmp.Or(c.scores.encode(e, it.value), c.members.encode(e, it.member)); err != nil {
			return err
		}
		if z.list.byArrival {
			e.Uvarint(it.arrival)
		}
	}
	return nil
}

func (z *SortedSet[M, S]) decode(d *envelope.Decoder) (commit func(), err error) {
	c := newItemCodec[M, S]()
	if c.members.form == 0 {
		return nil, c.members.unsupported()
	}
	flags, err := c.decodeHeader(d)
	switch {
	case err != nil:
		return nil, err
	case flags&compareFlag != 0 && z.list.compare == nil:
		return nil, envelope.Corrupt("the set was ordered by a compare function: load it into one from NewFunc")
	case flags&compareFlag == 0 && z.list.compare != nil:
		return nil, envelope.Corrupt("the set was in the members' natural order: load it into one from New")
	}
	loaded := NewFunc[M, S](z.list.compare, Config{Descending: flags&descendingFlag != 0, ByArrival: flags&byArrivalFlag != 0})
	if err := loaded.decodeItems(d, &c); err != nil {
		return nil, err
	}
	return func() {
		loaded.list.version, loaded.list.loads = z.list.version+1, z.list.loads+1
		*z = *loaded
	}, nil
}

// decodeItems fills the empty set z.
func (z *SortedSet[M, S]) decodeItems(d *envelope.Decoder, c *itemCodec[M, S]) error {
	l := &z.list
	count := d.Fits(d.Uvarint(), 2)
	arrivals := uint64(count)
	if l.byArrival {
		arrivals = d.Uvarint()
	}
	if count > MaxLen || arrivals > math.MaxInt64 {
		return envelope.Corrupt("%d members after %d arrivals are over the limit", count, arrivals)
	}
	const batchLen = 128
	items, members := make([]item[M, S], min(count, batchLen)), make([]M, min(count, batchLen))
	var previous item[M, S]
	for l.len < count {
		if l.len == batchLen {
			l.locator.index.Reserve(count)
		}
		members = members[:min(count-l.len, batchLen)]
		for i := range members {
			score, scoreErr := c.scores.decode(d)
			member, memberErr := c.members.decode(d)
			items[i], members[i] = item[M, S]{score, member, l.arrivals + uint64(i)}, member
			if l.byArrival {
				items[i].arrival = d.Uvarint()
			}
			if err := cmp.Or(d.Err(), scoreErr, memberErr); err != nil {
				return err
			}
		}
		for i, hash := range z.hashes(members) {
			it := &items[i]
			if err := z.check(it.member, it.value); err != nil {
				return envelope.Corrupt("%w", err)
			}
			l.arrivals = it.arrival
			p := z.probe(it.member, it.value)
			switch {
			case it.arrival >= arrivals:
				return envelope.Corrupt("the member %v has arrival %d of %d", it.member, it.arrival, arrivals)
			case z.find(it.member, hash).item != nil:
				return envelope.Corrupt("the member %v comes twice", it.member)
			case l.len > 0 && l.compareProbes(l.probeOf(&previous), p) >= 0:
				return envelope.Corrupt("the member %v is out of order; was it stored under another compare function?", it.member)
			}
			previous = *it
			_ = z.store(l.end(), p, it.value, hash, match[M, S]{}) // count fits
		}
	}
	l.arrivals = arrivals
	return nil
}
