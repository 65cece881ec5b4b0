// Tour puts all seven structures to work on a folder of text files, by default
// the Go installation's own source.
//
//	go run ./examples/tour [DIR]
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	flag.Usage = func() {
		fmt.Fprintln(flag.CommandLine.Output(), "usage: tour [DIR]\n\n"+
			"Runs Ashlar's seven structures on the text files under DIR, by default Go's own source.")
	}
	flag.Parse()
	if flag.NArg() > 1 {
		flag.Usage()
		os.Exit(2)
	}
	if err := tour(os.Stdout, flag.Arg(0)); err != nil {
		fmt.Fprintln(os.Stderr, "tour:", err)
		os.Exit(1)
	}
}

func tour(out io.Writer, dir string) error {
	if dir == "" {
		root, err := exec.Command("go", "env", "GOROOT").Output()
		if err != nil {
			return fmt.Errorf("cannot find Go's source, so name a folder: %w", err)
		}
		dir = filepath.Join(strings.TrimSpace(string(root)), "src")
	}
	files, err := readFolder(out, dir)
	if err != nil {
		return err
	}
	ranking, err := rank(out, files)
	if err != nil {
		return err
	}
	intersect(out, files, ranking)
	return errors.Join(dedupe(out, files, ranking.Len()), shard(out, ranking), expire(out, ranking), remember(out, files))
}
