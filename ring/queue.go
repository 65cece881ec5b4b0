package ring

import (
	"context"
	"iter"
)

// A Queue hands items from any number of producers to any number of consumers,
// first in, first out. It is safe for concurrent use, and linearizable: a push or
// pop of one item, and Close, each take effect at one instant during the call.
//
// A call that must wait parks, and uses no CPU meanwhile. A call that need not wait
// ignores its context, even a cancelled one. A push that returns an error did not
// put that item in, and a pop that returns one took nothing out.
type Queue[T any] struct{ handoff[T] }

// NewQueue returns a queue that holds exactly capacity items. It panics if
// capacity is below 1.
func NewQueue[T any](capacity int) *Queue[T] {
	q := new(Queue[T])
	q.init(capacity, busyBit)
	return q
}

// An SPSC is a faster [Queue] for a single producer and a single consumer: one
// goroutine at a time may push while one goroutine at a time pops. Close, Len and
// Cap are safe from any goroutine.
type SPSC[T any] struct{ handoff[T] }

// NewSPSC returns a queue for one producer and one consumer that holds exactly
// capacity items. It panics if capacity is below 1.
func NewSPSC[T any](capacity int) *SPSC[T] {
	q := new(SPSC[T])
	q.init(capacity, 0)
	return q
}

// handoff moves the items of both queues. Its ends do the synchronising.
type handoff[T any] struct {
	slots      slots[T]
	head, tail end
}

func (q *handoff[T]) init(capacity int, busy uint64) {
	q.slots = newSlots[T](capacity)
	q.head = end{other: &q.tail, busy: busy, stuck: ErrEmpty}
	q.tail = end{other: &q.head, busy: busy, stuck: ErrFull, lead: uint64(capacity)}
	q.head.gatherFrom.Store(gatherRest) // a short-lived queue never pauses
}

// Push adds v, waiting for room. The error is nil, [ErrClosed] or ctx.Err().
func (q *handoff[T]) Push(ctx context.Context, v T) (err error) {
	pos, ok := q.tail.claimOne()
	if !ok {
		if pos, _, err = q.tail.await(ctx, 1); err != nil {
			return err
		}
	}
	if *q.slots.at(uint(pos)) = v; !q.tail.publish(pos, 1) {
		return q.retract(pos, 1)
	}
	return nil
}

// TryPush adds v if there is room. The error is nil, [ErrClosed] or [ErrFull].
func (q *handoff[T]) TryPush(v T) (err error) {
	pos, ok := q.tail.claimOne()
	if !ok {
		if pos, _, err = q.tail.claim(1); err != nil {
			return err
		}
	}
	if *q.slots.at(uint(pos)) = v; !q.tail.publish(pos, 1) {
		return q.retract(pos, 1)
	}
	return nil
}

// PushMany adds vs in order, waiting for room until all are in. It accepted
// exactly vs[:n]; if that is not all, the error is [ErrClosed] or ctx.Err(). Items
// of other producers may come between those of a batch that does not fit at once.
func (q *handoff[T]) PushMany(ctx context.Context, vs []T) (n int, err error) {
	if len(vs) == 0 && q.closed() {
		return 0, ErrClosed
	}
	for n < len(vs) {
		pos, claimed, err := q.tail.await(ctx, len(vs)-n)
		if err != nil {
			return n, err
		}
		if q.slots.write(uint(pos), vs[n:n+claimed]); !q.tail.publish(pos, claimed) {
			return n, q.retract(pos, claimed)
		}
		n += claimed
	}
	return n, nil
}

// retract empties the slots of a push that Close overtook.
func (q *handoff[T]) retract(pos uint64, n int) error {
	q.slots.zero(uint(pos), n)
	return ErrClosed
}

// Pop removes and returns the oldest item, waiting for one. The error is nil,
// [ErrClosed] or ctx.Err().
func (q *handoff[T]) Pop(ctx context.Context) (v T, err error) {
	pos, ok := q.head.claimOne()
	if !ok {
		if pos, _, err = q.head.await(ctx, 1); err != nil {
			return v, err
		}
	}
	v = q.slots.take(uint(pos))
	q.head.publish(pos, 1)
	return v, nil
}

// TryPop removes and returns the oldest item if there is one. The error is nil,
// [ErrClosed] or [ErrEmpty].
func (q *handoff[T]) TryPop() (v T, err error) {
	pos, ok := q.head.claimOne()
	if !ok {
		if pos, _, err = q.head.claim(1); err != nil {
			return v, err
		}
	}
	v = q.slots.take(uint(pos))
	q.head.publish(pos, 1)
	return v, nil
}

// PopMany waits for an item, moves the oldest items to dst until either runs out,
// and returns how many. The error is nil, or else [ErrClosed] or ctx.Err() with no
// items. It does not wait if dst is empty.
func (q *handoff[T]) PopMany(ctx context.Context, dst []T) (int, error) {
	if len(dst) == 0 {
		if q.closed() && q.Len() == 0 {
			return 0, ErrClosed
		}
		return 0, nil
	}
	pos, n, err := q.head.await(ctx, len(dst))
	if err != nil {
		return 0, err
	}
	q.slots.read(uint(pos), dst[:n])
	q.slots.zero(uint(pos), n)
	q.head.publish(pos, n)
	return n, nil
}

// Drain pops and yields items, as ranging over a channel does. It ends when the
// queue is closed and empty, or when it would wait and ctx has ended. The loop may
// use the queue freely, and loses no item by breaking.
func (q *handoff[T]) Drain(ctx context.Context) iter.Seq[T] {
	return func(yield func(T) bool) {
		for {
			if v, err := q.Pop(ctx); err != nil || !yield(v) {
				return
			}
		}
	}
}

// Close refuses further pushes, waiting ones included. Pops deliver every item that
// was accepted and then return [ErrClosed]. Close is safe at any time, from any
// goroutine and more than once.
func (q *handoff[T]) Close() { q.tail.close() }

func (q *handoff[T]) closed() bool { return q.tail.word.Load()&closedBit != 0 }

// Len returns the number of items, which other goroutines may change at once. It
// is never below 0 or above Cap.
func (q *handoff[T]) Len() int {
	head := q.head.word.Load() & posMask // first, so that the tail is not behind it
	return int(min(q.head.free(head, q.tail.word.Load()), q.tail.lead))
}

// Cap returns the number of items that the queue holds when it is full.
func (q *handoff[T]) Cap() int { return int(q.tail.lead) }
