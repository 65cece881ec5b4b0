// Report runs the benchmarks in interleaved rounds and prints, as Markdown, how
// many times as fast the library is as each peer. Progress goes to standard error.
//
//	go run ./bench/cmd/report [-bench REGEXP] [-write docs]
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

type options struct {
	pattern   string
	rounds    int
	benchtime time.Duration
	save      string
	load      string
	docs      string
}

func main() {
	var opts options
	flag.StringVar(&opts.pattern, "bench", ".", "run only the benchmarks that match this `regexp`, as for go test")
	flag.IntVar(&opts.rounds, "rounds", 3, "how many times to time each contender")
	flag.DurationVar(&opts.benchtime, "benchtime", 50*time.Millisecond, "the least time for one timing")
	flag.StringVar(&opts.save, "save", "", "also write the raw results to this `file`")
	flag.StringVar(&opts.load, "load", "", "run nothing, and report the raw results in this `file`")
	flag.StringVar(&opts.docs, "write", "", "also update performance.md and performance.svg in this `folder`")
	flag.Parse()
	if err := report(opts); err != nil {
		fmt.Fprintln(os.Stderr, "report:", err)
		os.Exit(1)
	}
}

func report(opts options) error {
	raw, err := rawResults(opts)
	if err != nil {
		return err
	}
	if opts.save != "" {
		if err := os.WriteFile(opts.save, raw, 0o644); err != nil {
			return err
		}
	}
	r, err := parse(bytes.NewReader(raw))
	if err != nil {
		return err
	}
	if len(r.groups) == 0 {
		return errors.New("there are no results: no benchmark ran")
	}
	tables := r.markdown()
	fmt.Print(tables)
	if opts.docs == "" {
		return nil
	}
	if err := replaceTables(filepath.Join(opts.docs, "performance.md"), tables); err != nil {
		return err
	}
	return r.drawChart(filepath.Join(opts.docs, "performance.svg"))
}

func rawResults(opts options) ([]byte, error) {
	if opts.load != "" {
		return os.ReadFile(opts.load)
	}
	if opts.rounds < 1 {
		return nil, fmt.Errorf("-rounds is %d; it must be at least 1", opts.rounds)
	}
	return runBenchmarks(opts, os.Stderr)
}

// replaceTables rewrites what follows the page's marker, and keeps the prose before it.
func replaceTables(path, tables string) error {
	const marker = "<!-- The report writes everything below. -->\n"
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	prose, _, found := bytes.Cut(page, []byte(marker))
	if !found {
		return fmt.Errorf("%s lacks the line %q", path, marker)
	}
	return os.WriteFile(path, fmt.Appendf(nil, "%s%s\n%s", prose, marker, tables), 0o644)
}
