package main

import (
	"fmt"
	"io"
	"iter"
	"os"
	"time"

	"golang.org/x/term"

	"example.com/ashlar.git/zipper"
)

type rows = iter.Seq2[zipper.Row[zipper.Tuple, zipper.Record], error]

// A progress reads a file, and keeps one line of a terminal up to date about it.
type progress struct {
	in         io.Reader
	out        io.Writer // discards, unless it is a terminal
	read, size int64
	width      int // of the line that is showing
}

func newProgress(out io.Writer, in io.Reader) *progress {
	p := &progress{in: in, out: io.Discard}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.out = out
	}
	if file, ok := in.(*os.File); ok {
		if info, err := file.Stat(); err == nil {
			p.size = info.Size()
		}
	}
	return p
}

func (p *progress) Read(buffer []byte) (int, error) {
	n, err := p.in.Read(buffer)
	p.read += int64(n)
	return n, err
}

// watch passes the rows on.
func (p *progress) watch(source rows) rows {
	p.show("waiting for the database")
	return func(yield func(zipper.Row[zipper.Tuple, zipper.Record], error) bool) {
		var (
			n    int
			next time.Time
		)
		for row, err := range source {
			if n%1024 == 0 && time.Now().After(next) {
				line := fmt.Sprintf("read %d rows", n)
				if p.size > 0 {
					line += fmt.Sprintf(" (%d%%)", 100*p.read/p.size)
				}
				p.show(line)
				next = time.Now().Add(100 * time.Millisecond)
			}
			if n++; !yield(row, err) {
				return
			}
		}
		p.show(fmt.Sprintf("comparing %d rows with the history", n))
	}
}

func (p *progress) show(line string) {
	fmt.Fprintf(p.out, "\r%-*s", p.width, line)
	p.width = len(line)
}

func (p *progress) clear() {
	p.show("")
	fmt.Fprint(p.out, "\r")
}
