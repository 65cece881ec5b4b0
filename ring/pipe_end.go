package ring

import (
	"io"
	"os"
	"sync"
	"time"
)

// A pipeEnd is the state of a pipe's reader or writer, under the pipe's mutex. A
// call that may have to wait first takes the end's turn, which keeps other calls
// out while it is without the mutex.
type pipeEnd struct {
	closed   error // what the other end is told; nil while this one is open
	expired  bool
	deadline *time.Timer

	busy   bool // a call has the turn
	queued int  // calls that wait for it
	turn   sync.Cond

	pending  []byte // what the call that has the turn has yet to write, or to read into
	asleep   bool   // it waits for the other end, and has not been woken
	progress sync.Cond
}

// idle reports whether a call that need not wait may go ahead without the turn.
func (e *pipeEnd) idle() bool { return !e.busy && !e.expired && e.closed == nil }

// enter waits for the turn, behind earlier calls so that none starves. Unless it
// fails, leave must follow.
func (e *pipeEnd) enter() error {
	for wait := e.busy || e.queued > 0; wait && e.refusal() == nil; wait = e.busy {
		e.queued++
		e.turn.Wait()
		e.queued--
	}
	if err := e.refusal(); err != nil {
		return err
	}
	e.busy = true
	return nil
}

func (e *pipeEnd) leave() {
	e.busy, e.pending = false, nil
	e.turn.Signal()
}

func (e *pipeEnd) sleep() {
	e.asleep = true
	e.progress.Wait()
}

func (e *pipeEnd) wake() {
	if e.asleep {
		e.asleep = false
		e.progress.Signal()
	}
}

// refusal returns the error that this end's own state gives its calls.
func (e *pipeEnd) refusal() error {
	switch {
	case e.closed != nil:
		return io.ErrClosedPipe
	case e.expired:
		return os.ErrDeadlineExceeded
	}
	return nil
}

func (e *pipeEnd) stopDeadline() {
	if e.deadline != nil {
		e.deadline.Stop()
		e.deadline = nil
	}
}
