package ring

import (
	"cmp"
	"fmt"
	"io"
	"time"
)

// A PipeReader is the reading end of a pipe from [NewPipe]. It is safe for
// concurrent use.
type PipeReader struct{ pipe *pipe }

// Read waits for at least one byte, unless b is empty, and returns as many as there
// are. The error is [io.ErrClosedPipe] after this end closed, the writer's error
// once that one has closed and the buffer is drained, or [os.ErrDeadlineExceeded].
func (r *PipeReader) Read(b []byte) (n int, err error) {
	p := r.pipe
	p.mu.Lock()
	if p.reader.idle() && 0 < len(b) && len(b) <= p.buf.Len() {
		p.buf.take(b)
		p.madeRoom()
		n = len(b)
	} else {
		n, err = p.read(b)
	}
	p.mu.Unlock()
	return n, err
}

// read is Read in full: it may wait, and copies straight from a write that does.
func (p *pipe) read(b []byte) (n int, err error) {
	if err := p.reader.enter(); err != nil {
		return 0, err
	}
	defer p.reader.leave()
	for {
		n, _ = p.buf.Read(b)
		direct := copy(b[n:], p.offered())
		p.accept(direct)
		if n += direct; n > 0 || p.buf.Len() > 0 {
			return n, nil
		}
		if p.writer.closed != nil || len(b) == 0 {
			return 0, p.writer.closed
		}
		p.reader.pending = b
		p.reader.sleep()
		if n = len(b) - len(p.reader.pending); n > 0 {
			return n, nil
		}
		if err := p.reader.refusal(); err != nil {
			return 0, err
		}
	}
}

// Peek waits for n bytes and returns them, unconsumed, as two views of the buffer
// that are valid until the next Read, Discard or WriteTo. With fewer bytes comes an
// error, as from Read, or one that wraps [ErrFull] if n is above the capacity. It
// panics if n is negative.
func (r *PipeReader) Peek(n int) (first, second []byte, err error) {
	checkCount(n)
	err = r.inTurn(func(p *pipe) (err error) {
		if n > p.buf.Cap() {
			p.fill()
			err = fmt.Errorf("%w: cannot peek at %d bytes in a pipe of %d", ErrFull, n, p.buf.Cap())
		} else {
			err = p.awaitBuffered(n)
		}
		first, second = p.buf.Peek(n)
		return err
	})
	return first, second, err
}

// Discard skips n bytes, waiting for them if need be. If it skips fewer, the error
// is as from Read. It panics if n is negative.
func (r *PipeReader) Discard(n int) (discarded int, err error) {
	checkCount(n)
	err = r.inTurn(func(p *pipe) error {
		for discarded < n {
			if err := p.awaitBuffered(1); err != nil {
				return err
			}
			discarded += p.discard(n - discarded)
		}
		return nil
	})
	return discarded, err
}

// WriteTo passes the stream to w, straight from the buffer, until the writer
// closes; [io.EOF] is then not an error. Bytes that w does not take stay in the pipe.
func (r *PipeReader) WriteTo(w io.Writer) (n int64, err error) {
	err = r.inTurn(func(p *pipe) error {
		for {
			if err := p.awaitBuffered(1); err == io.EOF { //nolint:errorlint // a wrapped EOF is a failure, as in io.Copy
				return nil
			} else if err != nil {
				return err
			}
			written, err := p.lend(w)
			if n += int64(p.discard(written)); err != nil {
				return err
			}
		}
	})
	return n, err
}

// Buffered returns the number of bytes that the pipe holds.
func (r *PipeReader) Buffered() int {
	p := r.pipe
	p.mu.Lock()
	defer p.mu.Unlock()
	p.fill()
	return p.buf.Len()
}

// Close is CloseWithError(nil).
func (r *PipeReader) Close() error { return r.CloseWithError(nil) }

// CloseWithError abandons the stream. Writes then return err, or [io.ErrClosedPipe]
// if err is nil. It never replaces an earlier error, and returns nil.
func (r *PipeReader) CloseWithError(err error) error {
	r.pipe.close(&r.pipe.reader, cmp.Or(err, io.ErrClosedPipe))
	return nil
}

// SetReadDeadline makes reads, waiting or not, fail with [os.ErrDeadlineExceeded]
// from t on, as on a [net.Conn]. A new deadline replaces it, and the zero time
// means none. The error is [io.ErrClosedPipe] if this end is closed.
func (r *PipeReader) SetReadDeadline(t time.Time) error {
	return r.pipe.setDeadline(&r.pipe.reader, t)
}

// inTurn calls f with the lock and the reader's turn.
func (r *PipeReader) inTurn(f func(*pipe) error) error {
	p := r.pipe
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.reader.enter(); err != nil {
		return err
	}
	defer p.reader.leave()
	return f(p)
}

// awaitBuffered waits until the buffer holds n bytes.
func (p *pipe) awaitBuffered(n int) error {
	for {
		if err := p.reader.refusal(); err != nil {
			return err
		}
		if p.buf.Len() < n {
			p.fill()
		}
		if p.buf.Len() >= n {
			return nil
		}
		if p.writer.closed != nil {
			return p.writer.closed
		}
		p.reader.sleep()
	}
}

func (p *pipe) discard(n int) int {
	n = p.buf.Discard(n)
	p.madeRoom()
	return n
}

// lend writes the oldest bytes to w without the lock. Holding the reader's turn is
// enough to keep them in place.
func (p *pipe) lend(w io.Writer) (int, error) {
	first, _ := p.buf.Slices()
	p.mu.Unlock()
	defer p.mu.Lock()
	return writeChecked(w, first)
}
