package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"example.com/ashlar.git/ring"
)

// maxFileSize keeps a stray archive or database from being read into memory.
const maxFileSize = 64 << 20

// A file is the words of one file, each with the number of its uses.
type file map[string]int

// readFolder hands the files under dir to workers through a ring.Queue, and
// returns those that hold words, in order of path.
func readFolder(out io.Writer, dir string) ([]file, error) {
	paths, err := listFiles(dir)
	if err != nil {
		return nil, err
	}

	ctx := context.Background()
	files, workers := make([]file, len(paths)), runtime.GOMAXPROCS(0)
	queue := ring.NewQueue[int](64)
	var wg sync.WaitGroup
	for range workers {
		wg.Go(func() {
			// Pop fails once the queue is both closed and drained.
			for i, err := queue.Pop(ctx); err == nil; i, err = queue.Pop(ctx) {
				files[i] = readWords(paths[i])
			}
		})
	}
	for i := 0; i < len(paths) && err == nil; i++ {
		err = queue.Push(ctx, i)
	}
	queue.Close()
	wg.Wait()
	if err != nil {
		return nil, err
	}

	files = slices.DeleteFunc(files, func(f file) bool { return len(f) == 0 })
	if len(files) == 0 {
		return nil, fmt.Errorf("the folder %s holds no text files with words in them", dir)
	}
	fmt.Fprintf(out, "ring: %d workers took %d files in %s from a queue\n", workers, len(paths), dir)
	fmt.Fprintf(out, "  %d hold words; %d are empty, binary, unreadable or over %d MiB\n", len(files), len(paths)-len(files), maxFileSize>>20)
	return files, nil
}

// listFiles returns the regular files under dir, apart from those in hidden folders.
func listFiles(dir string) ([]string, error) {
	if _, err := os.ReadDir(dir); err != nil {
		return nil, fmt.Errorf("cannot read the folder: %w", err)
	}
	var paths []string
	// The trailing separator makes the walk follow dir if it is a link.
	root := dir + string(filepath.Separator)
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.Type().IsRegular():
			paths = append(paths, path) // what cannot be read is counted with the other skipped files
		case entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		}
		return nil
	})
	return paths, err
}

// readWords returns the identifiers in a text file, and nothing for any other file.
func readWords(path string) file {
	if info, err := os.Stat(path); err != nil || info.Size() > maxFileSize {
		return nil
	}
	text, err := os.ReadFile(path)
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return nil
	}
	words := file{}
	for word := range strings.FieldsFuncSeq(string(text), isSeparator) {
		word, _, _ = strings.Cut(word, `\`) // an escape such as \x00 is no word
		if first, _ := utf8.DecodeRuneInString(word); unicode.IsLetter(first) {
			words[word]++
		}
	}
	return words
}

func isSeparator(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '\\'
}
