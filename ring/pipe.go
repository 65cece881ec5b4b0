package ring

import (
	"io"
	"os"
	"sync"
	"time"
)

// NewPipe returns the two ends of an [io.Pipe] with a buffer of exactly capacity
// bytes, so that a write returns as soon as the last of it fits. What was written
// before the writer closed is read before the close is reported. NewPipe panics if
// capacity is below 1.
//
// Both ends are safe for concurrent use. Parallel calls at one end take turns, so
// the bytes of one Write are never mixed with those of another.
func NewPipe(capacity int) (*PipeReader, *PipeWriter) {
	p := &pipe{buf: *NewBytes(capacity)}
	for _, e := range []*pipeEnd{&p.reader, &p.writer} {
		e.turn.L, e.progress.L = &p.mu, &p.mu
	}
	return &PipeReader{p}, &PipeWriter{p}
}

// A pipe is a [Bytes] under a mutex. A call that must wait leaves its slice
// pending, and the other end copies to or from that directly, so large transfers
// mostly skip the buffer. Pending bytes that would fit count as written all the
// same: fill moves them in wherever the difference could be seen.
type pipe struct {
	mu             sync.Mutex
	buf            Bytes
	reader, writer pipeEnd
}

type pipeEnd struct {
	closed   error // what the other end is told; nil while this one is open
	expired  bool
	busy     bool   // a call has the turn
	pending  []byte // what that call has yet to write, or to read into
	deadline *time.Timer
	turn     sync.Cond // other calls wait here
	progress sync.Cond // the call that has the turn waits here
}

// enter waits for the end's turn. Unless it fails, leave must follow.
func (e *pipeEnd) enter() error {
	for {
		if err := e.refusal(); err != nil {
			return err
		}
		if !e.busy {
			e.busy = true
			return nil
		}
		e.turn.Wait()
	}
}

func (e *pipeEnd) leave() {
	e.busy, e.pending = false, nil
	e.turn.Signal()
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

// failure returns the reason, if any, that a call at this end cannot wait for the other.
func (e *pipeEnd) failure(other *pipeEnd) error {
	if err := e.refusal(); err != nil {
		return err
	}
	return other.closed
}

// offered returns the pending bytes of a write that may still go on.
func (p *pipe) offered() []byte {
	if len(p.writer.pending) == 0 || p.writer.failure(&p.reader) != nil {
		return nil
	}
	return p.writer.pending
}

// accept records that n offered bytes were taken, or that room was made. It wakes
// the waiting write only when that can finish.
func (p *pipe) accept(n int) {
	if p.writer.pending = p.writer.pending[n:]; p.writer.busy && len(p.writer.pending) <= p.buf.Available() {
		p.writer.progress.Signal()
	}
}

// fill moves offered bytes to the buffer.
func (p *pipe) fill() {
	n, _ := p.buf.Write(p.offered())
	p.accept(n)
}

// interrupt makes a change that may fail calls, and has all that wait look again.
func (p *pipe) interrupt(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.fill()
	change()
	for _, e := range []*pipeEnd{&p.reader, &p.writer} {
		e.turn.Broadcast()
		e.progress.Signal()
	}
}

func (p *pipe) close(e *pipeEnd, err error) {
	p.interrupt(func() {
		if e.closed == nil {
			e.closed = err
		}
		e.stopDeadline()
	})
}

func (p *pipe) setDeadline(e *pipeEnd, t time.Time) (err error) {
	p.interrupt(func() {
		if e.closed != nil {
			err = io.ErrClosedPipe
			return
		}
		e.stopDeadline()
		left := time.Until(t)
		if e.expired = !t.IsZero() && left <= 0; t.IsZero() || e.expired {
			return
		}
		var timer *time.Timer
		timer = time.AfterFunc(left, func() {
			// Stop may come too late, so a timer that was replaced must do nothing.
			p.interrupt(func() { e.expired = e.expired || e.deadline == timer })
		})
		e.deadline = timer
	})
	return err
}

func (e *pipeEnd) stopDeadline() {
	if e.deadline != nil {
		e.deadline.Stop()
		e.deadline = nil
	}
}
