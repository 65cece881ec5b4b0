package ring

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func write(w io.Writer, s string) func() (int, error) {
	return func() (int, error) { return io.WriteString(w, s) }
}

func read(r io.Reader, n int) func() (string, error) {
	return func() (string, error) {
		b := make([]byte, n)
		n, err := r.Read(b)
		return string(b[:n]), err
	}
}

func peek(r *PipeReader, n int) func() (string, error) {
	return func() (string, error) {
		first, second, err := r.Peek(n)
		return string(first) + string(second), err
	}
}

func TestPipePassesIOTest(t *testing.T) {
	content := randomBytes(newRand(1), 3000)
	sources := []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.HalfReader, iotest.DataErrReader}
	for _, capacity := range []int{1, 3, 1000, 4096} {
		for _, wrap := range sources {
			r, w := NewPipe(capacity)
			go func() { _ = w.CloseWithError(pair(w.ReadFrom(wrap(bytes.NewReader(content)))).err) }()
			require.NoError(t, iotest.TestReader(r, content))
		}
	}
}

func TestPipeHoldsExactlyItsCapacity(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, capacity := range []int{1, 3, 1000} {
			r, w := NewPipe(capacity)
			full := strings.Repeat("a", capacity)
			require.Equal(t, pair(capacity, nil), pair(write(w, full)()))
			extra := start(write(w, "bc"))
			require.Equal(t, pair("a", nil), pair(read(r, 1)()))
			require.False(t, settled(extra))
			require.Equal(t, capacity, r.Buffered())
			require.Equal(t, pair(1, nil), pair(r.Discard(1)))
			require.Equal(t, pair(2, nil), <-extra)
			extra = start(write(w, "d"))
			require.NoError(t, pair(read(r, 1)()).err)
			require.Equal(t, pair(1, nil), <-extra)

			r, w = NewPipe(capacity)
			tooLong := start(write(w, full+"b"))
			require.NoError(t, w.CloseWithError(errBroken))
			require.Equal(t, pair(capacity, io.ErrClosedPipe), <-tooLong)
			require.Equal(t, pair([]byte(full), errBroken), pair(io.ReadAll(r)))
		}
	})
}

func TestPipeClosesAsIOPipeDoes(t *testing.T) {
	type closer interface{ CloseWithError(error) error }
	causes := []error{nil, errBroken, errors.New("other")}
	for script := range 6 * 6 * 6 {
		r, w := NewPipe(4)
		stdR, stdW := io.Pipe()
		for steps := script + 6*6*6; steps > 1; steps /= 6 {
			for _, end := range [][]closer{{r, stdR}, {w, stdW}}[steps%2] {
				require.NoError(t, end.CloseWithError(causes[steps%3]))
			}
			for _, n := range []int{0, 1} {
				require.Equal(t, pair(read(stdR, n)()), pair(read(r, n)()))
				require.Equal(t, pair(stdW.Write(make([]byte, n))), pair(w.Write(make([]byte, n))))
			}
		}
	}
}

func TestCloseEndsEveryWaitingCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, want := range []error{io.EOF, io.ErrClosedPipe} {
			r, w := NewPipe(4)
			calls := []chan result[string]{start(read(r, 1)), start(peek(r, 1)), start(read(r, 1))}
			require.NoError(t, map[error]io.Closer{io.EOF: w, io.ErrClosedPipe: r}[want].Close())
			for _, call := range calls {
				require.Equal(t, pair("", want), <-call)
			}
		}
		r, w := NewPipe(2)
		calls := []chan result[int]{start(write(w, "abc")), start(write(w, "d")), start(write(w, "e"))}
		require.NoError(t, r.CloseWithError(errBroken))
		for i, n := range []int{2, 0, 0} {
			require.Equal(t, pair(n, errBroken), <-calls[i])
		}
		require.Equal(t, pair("", io.ErrClosedPipe), pair(read(r, 1)()))
		source := strings.NewReader("unread")
		require.Equal(t, pair(int64(0), errBroken), pair(w.ReadFrom(iotest.HalfReader(source))))
		require.Equal(t, 6, source.Len())
	})
}

func TestAFloodingWriterDoesNotStarveAnother(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, w := NewPipe(2)
		flood := readerFunc(func(p []byte) (int, error) { return copy(p, "aaaa"), nil })
		start(func() (int64, error) { return io.Copy(w, flood) })
		start(write(w, "b"))
		got := make([]byte, 6)
		require.Equal(t, pair(6, nil), pair(io.ReadFull(r, got)))
		require.Contains(t, string(got)+pair(read(r, 2)()).value, "b")
		require.NoError(t, r.Close())
	})
}

func TestAWriteDoesNotOvertakeBufferedBytes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, w := NewPipe(4)
		waiting := start(read(r, 4))
		w.pipe.mu.Lock()
		w.pipe.buf.ring.extend([]byte("a")) // as fill does when a write's deadline is lifted
		w.pipe.mu.Unlock()
		require.Equal(t, pair(1, nil), pair(write(w, "b")()))
		require.Equal(t, pair("ab", nil), <-waiting)
	})
}

func TestEmptyPipeCallsDoNotWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, w := NewPipe(1)
		require.Equal(t, pair("", nil), pair(read(r, 0)()))
		waiting := start(read(r, 1))
		require.Equal(t, pair(0, nil), pair(w.Write(nil)))
		require.False(t, settled(waiting))
		require.Equal(t, pair(2, nil), pair(write(w, "ab")()))
		require.NoError(t, w.Close())
		require.Equal(t, pair("a", nil), <-waiting)
		require.Equal(t, pair("", nil), pair(read(r, 0)()), "the close is not reported before the last byte")
	})
}

func TestReadFromAnIdleSourceBlocksNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, w := NewPipe(8)
		source, feed := io.Pipe()
		copied := start(func() (int64, error) { return w.ReadFrom(source) })
		require.Equal(t, pair(3, nil), pair(write(feed, "abc")()))
		require.False(t, settled(copied))
		require.Equal(t, pair("abc", nil), pair(read(r, 8)()))
		require.Equal(t, pair(2, nil), pair(write(w, "de")()))
		require.Equal(t, pair("de", nil), pair(read(r, 8)()))
		require.NoError(t, feed.CloseWithError(errBroken))
		require.Equal(t, pair(int64(3), errBroken), <-copied)
	})
}

func TestWriteToASlowOrFailingSink(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, w := NewPipe(4)
		drain, sink := io.Pipe()
		copied := start(func() (int64, error) { return r.WriteTo(sink) })
		require.Equal(t, pair(2, nil), <-start(write(w, "ab")))
		require.Equal(t, pair(2, nil), <-start(write(w, "cd")), "a stalled sink does not hold up the writer")
		require.Equal(t, pair("a", nil), pair(read(drain, 1)()))
		require.NoError(t, drain.CloseWithError(errBroken))
		require.Equal(t, pair(int64(1), errBroken), <-copied)

		require.Panics(t, func() { _, _ = r.WriteTo(writerFunc(func([]byte) (int, error) { panic("sink") })) })
		cause := fmt.Errorf("cut short: %w", io.EOF)
		require.NoError(t, w.CloseWithError(cause))
		var rest strings.Builder
		require.Equal(t, pair(int64(3), cause), pair(r.WriteTo(&rest)))
		require.Equal(t, "bcd", rest.String())
	})
}

func TestPeekAndDiscard(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, w := NewPipe(4)
		peeked := start(peek(r, 3))
		require.Equal(t, pair(2, nil), pair(write(w, "ab")()))
		require.False(t, settled(peeked))
		written := start(write(w, "cdefghij"))
		require.Equal(t, pair("abc", nil), <-peeked)
		require.Equal(t, pair(5, nil), pair(r.Discard(5)))
		got, err := peek(r, 5)()
		require.Equal(t, "fghi", got)
		require.ErrorIs(t, err, ErrFull)
		require.Equal(t, pair(2, nil), pair(r.Discard(2)))
		require.Equal(t, pair(8, nil), <-written)
		require.NoError(t, w.Close())
		require.Equal(t, pair("hij", io.EOF), pair(peek(r, 4)()))
		require.Equal(t, pair(3, io.EOF), pair(r.Discard(9)))
	})
}

func TestPipeDeadlines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, w := NewPipe(2)
		began := time.Now()
		require.NoError(t, r.SetReadDeadline(began.Add(time.Second)))
		reads := []chan result[string]{start(read(r, 1)), start(peek(r, 1))}
		require.NoError(t, r.SetReadDeadline(began.Add(time.Minute)))
		for _, call := range reads {
			require.Equal(t, pair("", os.ErrDeadlineExceeded), <-call)
		}
		require.Equal(t, time.Minute, time.Since(began))

		require.NoError(t, w.SetWriteDeadline(began.Add(time.Hour)))
		require.Equal(t, pair(2, os.ErrDeadlineExceeded), pair(write(w, "abc")()))
		require.Equal(t, time.Hour, time.Since(began))
		require.Equal(t, pair("", os.ErrDeadlineExceeded), pair(read(r, 9)()), "even with bytes at hand")
		require.NoError(t, r.SetReadDeadline(time.Time{}))
		require.Equal(t, pair("ab", nil), pair(read(r, 9)()))
		require.Equal(t, pair(0, os.ErrDeadlineExceeded), pair(write(w, "c")()), "even with room")

		require.NoError(t, w.SetWriteDeadline(time.Time{}))
		written := start(write(w, "cdef"))
		require.NoError(t, w.SetWriteDeadline(began))
		require.Equal(t, pair("cd", nil), pair(read(r, 9)()))
		require.Equal(t, pair(2, os.ErrDeadlineExceeded), <-written)

		require.NoError(t, w.SetWriteDeadline(time.Now().Add(time.Hour)))
		require.NoError(t, w.Close())
		require.Nil(t, w.pipe.writer.deadline, "a closed pipe is not kept alive by a timer")
		require.Equal(t, io.ErrClosedPipe, w.SetWriteDeadline(began))
	})
}

func TestDeadlineReplacedAsItFires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, w := NewPipe(1)
		for range 200 {
			require.NoError(t, w.SetWriteDeadline(time.Now().Add(time.Second)))
			time.Sleep(time.Second)
			require.NoError(t, w.SetWriteDeadline(time.Time{}))
			synctest.Wait()
			require.Equal(t, pair(0, nil), pair(w.Write(nil)))
		}
	})
}

// readByEveryMethod returns the rest of the stream.
func readByEveryMethod(r *PipeReader, rng *rand.Rand, capacity int) ([]byte, error) {
	var got bytes.Buffer
	for err := error(nil); ; {
		switch b := make([]byte, rng.IntN(2*capacity+1)); rng.IntN(3) {
		case 0:
			var n int
			n, err = r.Read(b)
			got.Write(b[:n])
		case 1:
			first, second, _ := r.Peek(len(b))
			n, _ := got.Write(slices.Concat(first, second))
			_, err = r.Discard(n)
		case 2:
			_, err = r.WriteTo(writerFunc(func(p []byte) (int, error) { return got.Write(p[:min(len(p), len(b))]) }))
		}
		if err != nil && !errors.Is(err, io.ErrShortWrite) {
			return got.Bytes(), err
		}
	}
}

// Writers send frames that start with their number and length, until one closes the pipe.
func TestParallelWritesArriveWholeAndCounted(t *testing.T) {
	eachGOMAXPROCS(t, func(t *testing.T) {
		for seed := range scaled(150) {
			capacity := []int{1, 3, 64, 200}[seed%4]
			r, w := NewPipe(capacity)
			sent := make([][]byte, 1+seed%3)
			var wg sync.WaitGroup
			for id := range sent {
				wg.Go(func() {
					for rng := newRand(seed*4 + id); rng.IntN(20) > 0; {
						frame := append([]byte{byte(id), 0}, randomBytes(rng, rng.IntN(100))...)
						frame[1] = byte(len(frame))
						n, _ := w.Write(frame)
						sent[id] = append(sent[id], frame[:n]...)
					}
					assert.NoError(t, w.CloseWithError(errBroken))
				})
			}
			stream, err := readByEveryMethod(r, newRand(seed), capacity)
			require.Equal(t, errBroken, err)
			wg.Wait()
			for len(stream) > 0 {
				id, n := stream[0], len(stream)
				if n > 1 {
					n = min(n, int(stream[1]))
				}
				require.True(t, bytes.HasPrefix(sent[id], stream[:n]), "seed %d", seed)
				sent[id], stream = sent[id][n:], stream[n:]
			}
			require.Empty(t, slices.Concat(sent...), "seed %d", seed)
		}
	})
}

func TestParallelReadsShareTheStream(t *testing.T) {
	eachGOMAXPROCS(t, func(t *testing.T) {
		r, w := NewPipe(50)
		content, parts := randomBytes(newRand(1), scaled(100_000)), make([][]byte, 4)
		var wg sync.WaitGroup
		for i := range parts {
			wg.Go(func() { parts[i], _ = io.ReadAll(iotest.HalfReader(r)) })
		}
		for chunk := range slices.Chunk(content, 37) {
			require.Equal(t, pair(len(chunk), nil), pair(w.Write(chunk)))
		}
		require.NoError(t, w.Close())
		wg.Wait()
		got := slices.Concat(parts...)
		slices.Sort(got)
		slices.Sort(content)
		require.True(t, bytes.Equal(content, got))
	})
}
