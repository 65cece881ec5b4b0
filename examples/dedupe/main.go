// Dedupe copies lines from files or standard input and drops those it has seen
// before. It remembers a line in a few bytes, however long the line is, and can
// keep that memory between runs.
//
//	go run ./examples/dedupe [-state FILE] [-rate P] [FILE...]
package main

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"

	"example.com/ashlar.git/bloom"
	"example.com/ashlar.git/examples/internal/atomicfile"
)

type options struct {
	filter bloom.Config
	state  string
	files  []string
}

func main() {
	var opts options
	flag.Float64Var(&opts.filter.FalsePositiveRate, "rate", 1e-9, "the greatest `chance` that a new line is dropped as a repeat")
	flag.IntVar(&opts.filter.Capacity, "lines", 100_000, "the expected `number` of distinct lines; the filter grows past it")
	flag.StringVar(&opts.state, "state", "", "keep the filter in this `file` between runs; it keeps its first -rate and -lines")
	flag.Usage = func() {
		fmt.Fprintln(flag.CommandLine.Output(), "usage: dedupe [flags] [FILE...]\n\n"+
			"Prints each line the first time it is seen. With no FILE, or with -, it reads standard input.")
		flag.PrintDefaults()
	}
	flag.Parse()
	opts.files = flag.Args()
	if err := run(opts, os.Stdin, os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "dedupe:", err)
		os.Exit(1)
	}
}

// run saves the state only if all went well, so that no later run drops a line
// that this one failed to deliver.
func run(opts options, stdin io.Reader, stdout, stderr io.Writer) error {
	seen, err := bloom.New[[]byte](opts.filter)
	if err == nil && opts.state != "" {
		err = atomicfile.Load(opts.state, seen)
	}
	if err != nil {
		return err
	}

	d := deduper{seen: seen, out: bufio.NewWriter(stdout)}
	if len(opts.files) == 0 {
		opts.files = []string{"-"}
	}
	for _, name := range opts.files {
		if err := d.copyFile(name, stdin); err != nil {
			return err
		}
	}
	if opts.state != "" {
		if err := atomicfile.Save(opts.state, seen); err != nil {
			return err
		}
	}
	fmt.Fprintf(stderr, "dedupe: kept %d of %d lines; error rate %.2g (the chance that a new line is dropped; at most %g)\n",
		d.kept, d.read, seen.FalsePositiveRate(), seen.Config().FalsePositiveRate)
	return nil
}

type deduper struct {
	seen       *bloom.Filter[[]byte]
	out        *bufio.Writer
	read, kept int
}

func (d *deduper) copyFile(name string, stdin io.Reader) error {
	if name == "-" {
		return d.copyLines(stdin)
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	return errors.Join(d.copyLines(file), file.Close())
}

// copyLines writes new lines as they were written. A line is the same line
// whether it ends in LF, CRLF or nothing, and after a byte-order mark.
func (d *deduper) copyLines(in io.Reader) error {
	lines := bufio.NewScanner(flushingReader{in, d.out})
	lines.Buffer(make([]byte, 64<<10), math.MaxInt)
	lines.Split(scanLinesWithCR)
	for lines.Scan() {
		d.read++
		line := lines.Bytes()
		if d.seen.Add(bytes.TrimPrefix(bytes.TrimSuffix(line, []byte("\r")), []byte("\ufeff"))) {
			d.kept++
			// A bufio.Writer keeps its first error for Flush.
			_, _ = d.out.Write(line)
			_ = d.out.WriteByte('\n')
		}
	}
	return cmp.Or(lines.Err(), d.out.Flush())
}

// scanLinesWithCR is bufio.ScanLines, but leaves a carriage return on its line.
func scanLinesWithCR(data []byte, atEOF bool) (size int, line []byte, err error) {
	if size, line, err = bufio.ScanLines(data, atEOF); size > 0 {
		line = bytes.TrimSuffix(data[:size], []byte("\n"))
	}
	return size, line, err
}

// flushingReader flushes the output before it waits for input, so that a slow
// stream's lines are not held back.
type flushingReader struct {
	in  io.Reader
	out *bufio.Writer
}

func (r flushingReader) Read(p []byte) (int, error) {
	if err := r.out.Flush(); err != nil {
		return 0, err
	}
	return r.in.Read(p)
}
