// Package wait parks goroutines until they are woken or their context ends: a
// condition variable that can be cancelled and needs no lock.
//
// Wake-ups are tokens in one channel, addressed to nobody in particular. A waiter
// that gives up leaves its token behind, so a wake-up that races a cancellation
// goes to the next waiter with no further step. In return, all who wait on one
// [List] must wait for the same condition, and check it again on every return:
//
//	for !takeItem() {
//		if err := list.Wait(ctx, hasItem); err != nil {
//			return err
//		}
//	}
package wait

import (
	"context"
	"math"
	"sync"
	"sync/atomic"
)

// A List is the set of goroutines that wait for one condition. Parked goroutines
// are woken oldest first. The zero value is ready; it is safe for concurrent use
// and must not be copied. Only the first wait allocates, and waiting is durably
// blocking under testing/synctest.
type List struct {
	// unserved is waiters minus tokens. Below zero, tokens have been left behind,
	// and each will wake a later waiter spuriously.
	unserved atomic.Int32
	once     sync.Once
	tokens   chan struct{}
}

// Wait joins the list, and then parks unless ready reports true. A change made
// before a call to [List.Wake] is therefore either seen by ready or ends a wait.
// The error is nil, perhaps spuriously, or ctx.Err(). After nil the caller must
// act on the condition if it holds, or else call Wake: nobody else was told.
func (l *List) Wait(ctx context.Context, ready func() bool) error {
	l.Join()
	if ready() {
		l.Leave()
	} else if !l.Park(ctx.Done()) {
		return ctx.Err()
	}
	return nil
}

// WaitLocked is [List.Wait] for a condition that mu guards, as in
// [sync.Cond.Wait]: the caller holds mu, and holds it again on any return.
func (l *List) WaitLocked(ctx context.Context, mu sync.Locker) error {
	defer mu.Lock()
	return l.Wait(ctx, func() bool {
		mu.Unlock()
		return false
	})
}

// Wake ends up to n waits. It never blocks, may be called with or without a lock
// held, and costs one load if nobody waits.
func (l *List) Wake(n int) {
	if l.unserved.Load() > 0 {
		l.wake(n)
	}
}

// WakeAll ends every wait.
func (l *List) WakeAll() { l.Wake(math.MaxInt) }

// Join is the first step of [List.Wait]; one Leave or Park must follow. The steps
// are for hot paths: after a goroutine switch every return is mispredicted, so a
// waiter resumes sooner the fewer frames it parks under.
func (l *List) Join() {
	// Empty elements take no memory, whatever the capacity.
	l.once.Do(func() { l.tokens = make(chan struct{}, math.MaxInt32) })
	l.unserved.Add(1)
}

// Leave undoes [List.Join].
func (l *List) Leave() { l.unserved.Add(-1) }

// Park waits after [List.Join], and reports false if done was closed first.
func (l *List) Park(done <-chan struct{}) bool {
	if done != nil {
		return l.parkUntil(done)
	}
	<-l.tokens // much cheaper than a select
	return true
}

func (l *List) parkUntil(done <-chan struct{}) bool {
	select {
	case <-l.tokens:
		return true
	case <-done:
		l.Leave()
		return false
	}
}

func (l *List) wake(n int) {
	for {
		unserved := l.unserved.Load()
		served := min(n, int(unserved))
		if served <= 0 {
			return
		}
		if l.unserved.CompareAndSwap(unserved, unserved-int32(served)) {
			for range served {
				l.tokens <- struct{}{}
			}
			return
		}
	}
}
