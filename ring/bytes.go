package ring

import (
	"fmt"
	"io"
)

// Bytes is a ring of bytes of fixed capacity, with the standard reading and
// writing methods. One from [NewBytes] refuses what does not fit; one from
// [NewLastBytes] drops its oldest bytes instead.
//
// Bytes is not safe for concurrent use: [NewPipe] is the ring to share. Peek and
// the other methods that only look never write.
type Bytes struct {
	// Bytes keep nothing alive, so unlike other slots they are not zeroed on leaving.
	ring     Buffer[byte]
	keepLast bool
}

// NewBytes returns a ring that holds exactly capacity bytes. It panics if capacity
// is below 1.
func NewBytes(capacity int) *Bytes { return &Bytes{ring: *NewBuffer[byte](capacity)} }

// NewLastBytes returns a ring that keeps the last capacity bytes written to it, so
// that writes never fail. It panics if capacity is below 1.
func NewLastBytes(capacity int) *Bytes {
	return &Bytes{ring: *NewBuffer[byte](capacity), keepLast: true}
}

// Len returns the number of unread bytes.
func (b *Bytes) Len() int { return b.ring.Len() }

// Cap returns the number of bytes that the ring holds when it is full.
func (b *Bytes) Cap() int { return b.ring.Cap() }

// Available returns the number of bytes that fit without dropping any.
func (b *Bytes) Available() int { return b.Cap() - b.Len() }

// Write adds p. If only p[:n] fits, the error is [ErrFull].
func (b *Bytes) Write(p []byte) (n int, err error) {
	if len(p) > b.Available() {
		return b.overflow(p)
	}
	b.ring.extend(p)
	return len(p), nil
}

// overflow is Write for more bytes than there is room for.
func (b *Bytes) overflow(p []byte) (n int, err error) {
	room := b.Available()
	if !b.keepLast {
		b.ring.extend(p[:room])
		return room, ErrFull
	}
	kept := p[max(len(p)-b.Cap(), 0):]
	b.ring.head += uint(len(kept) - room)
	b.ring.extend(kept)
	return len(p), nil
}

// WriteString is [Bytes.Write] for a string.
func (b *Bytes) WriteString(s string) (n int, err error) { return b.Write([]byte(s)) }

// WriteByte is [Bytes.Write] for one byte.
func (b *Bytes) WriteByte(c byte) error {
	if b.keepLast {
		b.ring.Overwrite(c)
	} else if !b.ring.TryPush(c) {
		return ErrFull
	}
	return nil
}

// Read moves the oldest bytes to p. The error is [io.EOF] if there are none and p
// is not empty.
func (b *Bytes) Read(p []byte) (n int, err error) {
	if n = min(len(p), b.Len()); n == 0 && len(p) > 0 {
		return 0, io.EOF
	}
	b.take(p[:n])
	return n, nil
}

// take fills p, for which there must be enough bytes.
func (b *Bytes) take(p []byte) {
	b.ring.slots.read(b.ring.head, p)
	b.consume(len(p))
}

// ReadByte removes and returns the oldest byte, or [io.EOF] if there is none.
func (b *Bytes) ReadByte() (byte, error) {
	if c, ok := b.ring.TryPop(); ok {
		return c, nil
	}
	return 0, io.EOF
}

// Peek returns the oldest n bytes, or all if there are fewer, as two views of the
// storage, which are valid until the next write. It panics if n is negative.
func (b *Bytes) Peek(n int) (first, second []byte) {
	checkCount(n)
	return b.ring.slots.span(b.ring.head, min(n, b.Len()))
}

// Slices is [Bytes.Peek] for all the bytes.
func (b *Bytes) Slices() (first, second []byte) { return b.ring.Slices() }

// Discard drops the oldest n bytes, or all if there are fewer, and returns how
// many. It panics if n is negative.
func (b *Bytes) Discard(n int) int {
	checkCount(n)
	n = min(n, b.Len())
	b.consume(n)
	return n
}

func (b *Bytes) consume(n int) {
	if b.ring.head += uint(n); b.ring.head == b.ring.tail {
		b.Clear()
	}
}

// Clear drops every byte.
func (b *Bytes) Clear() {
	// Starting again at the first slot keeps a ring that is mostly empty in cache.
	b.ring.head, b.ring.tail = 0, 0
}

// AppendTo appends the bytes to dst, without consuming them, and returns the result.
func (b *Bytes) AppendTo(dst []byte) []byte { return b.ring.AppendTo(dst) }

// String returns the bytes, without consuming them.
func (b *Bytes) String() string {
	first, second := b.Slices()
	return string(first) + string(second)
}

// Clone returns a ring of the same kind and capacity with a copy of the bytes.
func (b *Bytes) Clone() *Bytes { return &Bytes{*b.ring.Clone(), b.keepLast} }

// ReadFrom adds the bytes of r until [io.EOF], which is not an error. A ring from
// [NewBytes] stops with [ErrFull] as soon as it is full, and leaves the rest of r,
// if there is any, unread.
func (b *Bytes) ReadFrom(r io.Reader) (n int64, err error) {
	if b.keepLast {
		// A reader may scribble on all it is given, so it cannot read over old bytes.
		return io.Copy(writerOnly{b}, r)
	}
	for b.Available() > 0 {
		room, _ := b.ring.slots.span(b.ring.tail, b.Available())
		read, err := r.Read(room)
		if read < 0 || read > len(room) {
			return n, fmt.Errorf("ring: reader claims %d bytes of %d", read, len(room))
		}
		b.ring.tail += uint(read)
		if n += int64(read); err == io.EOF {
			return n, nil
		} else if err != nil {
			return n, err
		}
	}
	return n, ErrFull
}

// WriteTo moves all the bytes to w, without copying them first. Those that w does
// not take stay.
func (b *Bytes) WriteTo(w io.Writer) (n int64, err error) {
	for b.Len() > 0 && err == nil {
		first, _ := b.Slices()
		var written int
		written, err = writeChecked(w, first)
		n += int64(b.Discard(written))
	}
	return n, err
}

// writerOnly hides a writer's ReadFrom from [io.Copy].
type writerOnly struct{ io.Writer }

// writeChecked is w.Write, held to the contract of [io.Writer].
func writeChecked(w io.Writer, p []byte) (int, error) {
	n, err := w.Write(p)
	if n < 0 || n > len(p) {
		return 0, fmt.Errorf("ring: writer claims %d bytes of %d", n, len(p))
	}
	if n < len(p) && err == nil {
		err = io.ErrShortWrite
	}
	return n, err
}
