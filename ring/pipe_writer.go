package ring

import (
	"cmp"
	"io"
	"time"
)

// A PipeWriter is the writing end of a pipe from [NewPipe]. It is safe for
// concurrent use.
type PipeWriter struct{ pipe *pipe }

// Write waits until all of b has been read or buffered. If it fails, the pipe took
// exactly b[:n], and the error is [io.ErrClosedPipe] after this end closed, the
// reader's error after that one did, or [os.ErrDeadlineExceeded].
func (w *PipeWriter) Write(b []byte) (n int, err error) {
	p := w.pipe
	p.mu.Lock()
	if p.writer.idle() && p.reader.closed == nil && len(b) <= p.buf.Available() && len(p.reader.pending) == 0 {
		p.buf.ring.extend(b)
		p.reader.wake()
		n = len(b)
	} else {
		n, err = p.write(b)
	}
	p.mu.Unlock()
	return n, err
}

// write is Write in full: it may wait, and copies straight to a read that does.
func (p *pipe) write(b []byte) (int, error) {
	if err := p.writer.enter(); err != nil {
		return 0, err
	}
	defer p.writer.leave()
	for rest := b; ; {
		if err := p.writeError(); err != nil {
			return len(b) - len(rest), err
		}
		if len(p.reader.pending) > 0 && p.buf.Len() == 0 {
			n := copy(p.reader.pending, rest)
			rest, p.reader.pending = rest[n:], p.reader.pending[n:]
		}
		p.reader.wake()
		if len(rest) <= p.buf.Available() {
			p.buf.ring.extend(rest)
			return len(b), nil
		}
		p.writer.pending = rest
		p.writer.sleep()
		if rest = p.writer.pending; len(rest) == 0 {
			return len(b), nil
		}
	}
}

// ReadFrom writes the bytes of r until [io.EOF], which is not an error. While r is
// idle it holds nothing, so the reader and other writers carry on. As with
// [io.Copy], a close or deadline takes effect when r next returns.
func (w *PipeWriter) ReadFrom(r io.Reader) (n int64, err error) {
	if _, err := w.Write(nil); err != nil { // take nothing from r that cannot be delivered
		return 0, err
	}
	// Reading straight into the buffer would keep the turn for as long as r is idle.
	return io.Copy(writerOnly{w}, r)
}

// Close is CloseWithError(nil).
func (w *PipeWriter) Close() error { return w.CloseWithError(nil) }

// CloseWithError ends the stream. Reads return what is buffered and then err, or
// [io.EOF] if err is nil. It never replaces an earlier error, and returns nil.
func (w *PipeWriter) CloseWithError(err error) error {
	w.pipe.close(&w.pipe.writer, cmp.Or(err, io.EOF))
	return nil
}

// SetWriteDeadline makes writes, waiting or not, fail with [os.ErrDeadlineExceeded]
// from t on, as on a [net.Conn]. A new deadline replaces it, and the zero time
// means none. The error is [io.ErrClosedPipe] if this end is closed.
func (w *PipeWriter) SetWriteDeadline(t time.Time) error {
	return w.pipe.setDeadline(&w.pipe.writer, t)
}
