package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"
)

const benchPackage = "example.com/ashlar.git/bench"

// runBenchmarks returns the output of the benchmarks. Each runs in a process of
// its own, so that none inherits another's heap.
func runBenchmarks(opts options, progress io.Writer) ([]byte, error) {
	dir, err := os.MkdirTemp("", "ashlar-report")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()

	fmt.Fprintln(progress, "building the benchmarks")
	binary := filepath.Join(dir, "bench.exe")
	if _, err := output("go", "test", "-c", "-o", binary, benchPackage); err != nil {
		return nil, err
	}
	top, below, _ := strings.Cut(opts.pattern, "/")
	list, err := output(binary, "-test.list", top)
	if err != nil {
		return nil, err
	}
	names := regexp.MustCompile(`(?m)^Benchmark\w+`).FindAllString(string(list), -1)

	raw := fmt.Appendf(nil, "date: %s\ngo: %s\ncores: %d\nrounds: %d\nbenchtime: %v\n",
		time.Now().Format(time.DateOnly), runtime.Version(), runtime.GOMAXPROCS(0), opts.rounds, opts.benchtime)
	for i, name := range names {
		fmt.Fprintf(progress, "[%d/%d] %s ", i+1, len(names), strings.TrimPrefix(name, "Benchmark"))
		start := time.Now()
		lines, err := output(binary, "-test.run", "^$", "-test.bench", "^"+name+"$/"+below,
			"-test.benchtime", opts.benchtime.String(), "-rounds", strconv.Itoa(opts.rounds))
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(progress, "%.1fs\n", time.Since(start).Seconds())
		raw = append(raw, lines...)
	}
	return raw, nil
}

func output(program string, args ...string) ([]byte, error) {
	cmd := exec.Command(program, args...)
	text, err := cmd.CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("%v: %w\n%s", cmd, err, text)
	}
	return text, nil
}
