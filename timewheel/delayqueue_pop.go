package timewheel

import (
	"context"
	"time"
)

// stepsPerLock bounds how long a consumer that meets a large cascade keeps others out.
const stepsPerLock = 64

// Pop removes and returns the item that came due first, waiting for one if need
// be. Items due at the same instant leave in the order they were set. The error
// is [ErrClosed] after Close, or ctx's if it ends the wait; no item is removed
// then. A call that need not wait ignores ctx.
func (q *DelayQueue[K, V]) Pop(ctx context.Context) (Item[K, V], error) {
	var item [1]Item[K, V]
	_, err := q.PopMany(ctx, item[:])
	return item[0], err
}

// PopMany is [DelayQueue.Pop] for a batch: it waits for one item, fills dst with
// as many as are due, and returns how many. With an empty dst it does not wait.
func (q *DelayQueue[K, V]) PopMany(ctx context.Context, dst []Item[K, V]) (int, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	defer q.handOver()
	for {
		switch n := q.takeDue(dst); {
		case n == 0 && q.closed:
			return 0, ErrClosed
		case n > 0 || len(dst) == 0:
			return n, nil
		}
		if err := q.await(ctx); err != nil {
			return 0, err
		}
	}
}

// TryPop is [DelayQueue.Pop] without the wait: it returns false if nothing is
// due or the queue is closed.
func (q *DelayQueue[K, V]) TryPop() (Item[K, V], bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	var item [1]Item[K, V]
	n := q.takeDue(item[:])
	return item[0], n > 0
}

// takeDue moves due items to dst. It lets go of the lock during a long cascade.
func (q *DelayQueue[K, V]) takeDue(dst []Item[K, V]) (taken int) {
	for steps := 1; taken < len(dst) && !q.closed && q.ready(); {
		if item := q.items.leaving(); item != nil {
			dst[taken] = *item
			taken++
			q.items.step()
			continue
		}
		q.items.step()
		if steps++; steps%stepsPerLock == 0 {
			q.mu.Unlock()
			q.mu.Lock()
		}
	}
	return taken
}

// ready reports whether the store has a step due. An old reading of the clock is
// enough to say yes, so a backlog is popped without new ones.
func (q *DelayQueue[K, V]) ready() bool {
	return q.items.next() <= int64(q.clock.latest) || q.items.ready(int64(q.clock.now()))
}

// await waits until an item may be due, the queue is closed, or ctx ends.
func (q *DelayQueue[K, V]) await(ctx context.Context) error {
	q.waiting++
	q.setAlarm()
	err := q.consumers.WaitLocked(ctx, &q.mu)
	q.waiting--
	return err
}

// handOver passes the watch from a consumer that leaves to those that still wait.
func (q *DelayQueue[K, V]) handOver() {
	if q.waiting == 0 {
		q.alarm.stop()
	} else if !q.closed {
		q.alert()
	}
}

// alert makes sure that a waiting consumer will do the store's next step.
func (q *DelayQueue[K, V]) alert() {
	if q.items.next() <= int64(q.clock.latest) {
		q.consumers.Wake(1)
	} else {
		q.setAlarm()
	}
}

func (q *DelayQueue[K, V]) setAlarm() {
	q.alarm.ringBy(roundUp(time.Duration(q.items.next()), q.tick), q.clock.start)
}

// wake is the alarm's callback.
func (q *DelayQueue[K, V]) wake() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.alarm.rang()
	q.consumers.Wake(1)
}
