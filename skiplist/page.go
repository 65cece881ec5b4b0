package skiplist

import (
	"cmp"
	"encoding/base64"
	"fmt"

	"example.com/ashlar.git/internal/envelope"
)

var cursorFormat = envelope.Format{Package: "skiplist", Kind: envelope.SortedCursor, Version: 1}

// Page returns up to size entries of the range that come after cursor, and the
// cursor of the next page. The empty cursor means the start, and is returned with
// the last page. It takes O(log n + size).
//
// A cursor is URL-safe text that names a place in the order, not a rank. So however
// the set changes between pages, and even if it is saved and loaded, a member that
// keeps its score and stays in the range comes exactly once. A cursor is not secret:
// it holds the last score and member. A damaged one, or one from a set of another
// type or order, gives an error that wraps [ErrCorrupt].
//
// Unless the set is ByArrival, members must be of a type that
// [SortedSet.MarshalBinary] can store.
func (r Range[M, S]) Page(cursor string, size int) (entries []Entry[M, S], next string, err error) {
	if size < 1 {
		return nil, "", fmt.Errorf("skiplist: the page size is %d, not 1 or more", size)
	}
	z, c := cmp.Or(r.set, new(SortedSet[M, S])), newItemCodec[M, S]()
	if c.members.form == 0 && !z.list.byArrival {
		return nil, "", fmt.Errorf("skiplist: %w", c.members.unsupported())
	}
	ranks, _ := r.resolve()
	if cursor != "" {
		after, err := z.parseCursor(&c, cursor)
		if err != nil {
			return nil, "", err
		}
		if before := z.list.countBefore(z.list.probeOf(&after), !r.reverse); r.reverse {
			ranks.hi = min(ranks.hi, before)
		} else {
			ranks.lo = max(ranks.lo, before)
		}
	}
	if ranks.len() == 0 {
		return nil, "", nil
	}
	entries = make([]Entry[M, S], 0, min(size, ranks.len()))
	var last item[M, S]
	r.sift(ranks, func(rank int, it item[M, S]) bool {
		if len(entries) == size {
			next, err = z.formatCursor(&c, last)
			return false
		}
		entries, last = append(entries, Entry[M, S]{rank, it.member, it.value}), it
		return true
	})
	if err != nil {
		return nil, "", err
	}
	return entries, next, nil
}

func (z *SortedSet[M, S]) formatCursor(c *itemCodec[M, S], last item[M, S]) (string, error) {
	data, err := cursorFormat.Append(nil, func(e *envelope.Encoder) error {
		c.encodeHeader(e, z.flags())
		err := c.scores.encode(e, last.value)
		if z.list.byArrival {
			e.Uvarint(last.arrival)
			return err
		}
		return cmp.Or(err, c.members.encode(e, last.member))
	})
	return base64.RawURLEncoding.EncodeToString(data), err
}

func (z *SortedSet[M, S]) parseCursor(c *itemCodec[M, S], cursor string) (last item[M, S], err error) {
	data, err := base64.RawURLEncoding.Strict().DecodeString(cursor)
	if err != nil {
		return last, fmt.Errorf("skiplist: %w", envelope.Corrupt("the cursor is damaged: %w", err))
	}
	err = cursorFormat.Unmarshal(data, func(d *envelope.Decoder) (commit func(), err error) {
		flags, err := c.decodeHeader(d)
		if err == nil && flags != z.flags() {
			err = envelope.Corrupt("the cursor is from a set in another order")
		}
		if err == nil {
			last.value, err = c.scores.decode(d)
		}
		if z.list.byArrival {
			last.arrival = d.Uvarint()
		} else if err == nil {
			last.member, err = c.members.decode(d)
		}
		return func() {}, err
	})
	return last, err
}
