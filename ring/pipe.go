package ring

import (
	"io"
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

// writeError returns the reason, if any, that writes fail.
func (p *pipe) writeError() error {
	if err := p.writer.refusal(); err != nil {
		return err
	}
	return p.reader.closed
}

// offered returns the pending bytes of a write that may still go on.
func (p *pipe) offered() []byte {
	if len(p.writer.pending) == 0 || p.writeError() != nil {
		return nil
	}
	return p.writer.pending
}

// accept records that n offered bytes were taken.
func (p *pipe) accept(n int) {
	p.writer.pending = p.writer.pending[n:]
	p.madeRoom()
}

// madeRoom wakes the waiting write, but only when it can finish.
func (p *pipe) madeRoom() {
	if p.writer.asleep && len(p.writer.pending) <= p.buf.Available() {
		p.writer.wake()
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
		if e.wake(); e.refusal() != nil {
			e.turn.Broadcast()
		}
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
