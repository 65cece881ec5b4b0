package bench

import (
	"bytes"
	"fmt"
	"io"
	"testing"

	"github.com/smallnest/ringbuffer"

	"example.com/ashlar.git/ring"
)

type ringOpenPipe func(capacity int) (io.Reader, io.WriteCloser)

func ringOurPipe(capacity int) (io.Reader, io.WriteCloser) { return ring.NewPipe(capacity) }
func ringStdPipe(int) (io.Reader, io.WriteCloser)          { return io.Pipe() }

// The peer's own Pipe waits for every write to be read, so this is its fastest form.
func ringSmallnestPipe(capacity int) (io.Reader, io.WriteCloser) {
	buf := ringbuffer.New(capacity).SetBlocking(true)
	return buf, buf.WriteCloser()
}

// ringPiped times one write of size bytes, with a reader that reads as many at a time.
func ringPiped(open ringOpenPipe, capacity, size int) func(*testing.B) {
	return func(b *testing.B) {
		r, w := open(capacity)
		src, dst := bytes.Repeat([]byte{7}, size), make([]byte, size)
		b.ResetTimer()
		go func() {
			for range b.N {
				_, _ = w.Write(src)
			}
			_ = w.Close()
		}()
		var total int64
		for n, err := 0, error(nil); err == nil; total += int64(n) {
			n, err = r.Read(dst)
		}
		if total != int64(b.N)*int64(size) || dst[0] != src[0] {
			b.Fatalf("read %d bytes of %d writes", total, b.N)
		}
	}
}

func BenchmarkRingPipe(b *testing.B) {
	for _, c := range []struct {
		capacity, size int
		target         float64
	}{{64 << 10, 64, 2}, {64 << 10, 32 << 10, 1}, {64 << 10, 1500, 0}, {1 << 20, 32 << 10, 0}, {4 << 10, 256 << 10, 0}} {
		compare(b, fmt.Sprintf("capacity=%dKiB/write=%d", c.capacity>>10, c.size),
			ours(ringPiped(ringOurPipe, c.capacity, c.size)),
			peer("smallnest", ringPiped(ringSmallnestPipe, c.capacity, c.size)).beatBy(c.target),
			peer("io.Pipe", ringPiped(ringStdPipe, c.capacity, c.size)).beatBy(c.target))
	}
}

// ringSource is an endless reader that copies, as a file or socket would.
type ringSource []byte

func (s ringSource) Read(p []byte) (int, error) { return copy(p, s), nil }

// ringSink is a writer that copies likewise.
type ringSink []byte

func (s ringSink) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		rest = rest[copy(s, rest):]
	}
	return len(p), nil
}

// BenchmarkRingPipeCopy times 32 KiB through io.Copy at both ends.
func BenchmarkRingPipeCopy(b *testing.B) {
	const size = 32 << 10
	copied := func(open ringOpenPipe) func(*testing.B) {
		return func(b *testing.B) {
			r, w := open(2 * size)
			go func() {
				_, _ = io.Copy(w, io.LimitReader(make(ringSource, size), int64(b.N)*size))
				_ = w.Close()
			}()
			if n, err := io.Copy(make(ringSink, size), r); n != int64(b.N)*size {
				b.Fatal(n, err)
			}
		}
	}
	compare(b, "capacity=64KiB", ours(copied(ringOurPipe)),
		peer("smallnest", copied(ringSmallnestPipe)), peer("io.Pipe", copied(ringStdPipe)))
}

// BenchmarkRingBytes times a write and a read in one goroutine, on a ring that is never empty.
func BenchmarkRingBytes(b *testing.B) {
	const capacity = 60_000
	for _, size := range []int{16, 1500} {
		through := func(open func() io.ReadWriter) func(*testing.B) {
			return func(b *testing.B) {
				rw, p := open(), make([]byte, size)
				_, _ = rw.Write(make([]byte, capacity/2))
				for b.Loop() {
					written, _ := rw.Write(p)
					if read, _ := rw.Read(p); written+read != 2*size {
						b.Fatal(written, read)
					}
				}
			}
		}
		compare(b, fmt.Sprint("write=", size),
			ours(through(func() io.ReadWriter { return ring.NewBytes(capacity) })),
			peer("smallnest", through(func() io.ReadWriter { return ringbuffer.New(capacity) })),
			peer("bytes.Buffer", through(func() io.ReadWriter { return new(bytes.Buffer) })))
	}
}

func BenchmarkRingLastBytes(b *testing.B) {
	into := func(open func() io.Writer) func(*testing.B) {
		return func(b *testing.B) {
			w, line := open(), make([]byte, 80)
			for b.Loop() {
				if n, err := w.Write(line); n != len(line) {
					b.Fatal(n, err)
				}
			}
		}
	}
	compare(b, "write=80",
		ours(into(func() io.Writer { return ring.NewLastBytes(10_000) })),
		peer("smallnest", into(func() io.Writer { return ringbuffer.New(10_000).SetOverwrite(true) })))
}
