package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/bloom"
)

var small = bloom.Config{Capacity: 10, FalsePositiveRate: 1e-9}

func dedupe(t *testing.T, opts options, input string) (stdout, stderr string) {
	t.Helper()
	var out, log strings.Builder
	require.NoError(t, run(opts, strings.NewReader(input), &out, &log))
	return out.String(), log.String()
}

func TestDropsRepeatsAcrossFilesAndLineEnds(t *testing.T) {
	file, long := filepath.Join(t.TempDir(), "windows.txt"), strings.Repeat("x", 1<<20)
	require.NoError(t, os.WriteFile(file, []byte("\ufeffa\r\nc\r\nlast"), 0o600))
	out, log := dedupe(t, options{filter: small, files: []string{"-", file}}, "a\n\nb\n\n"+long+"\na\n"+long)
	require.Equal(t, "a\n\nb\n"+long+"\nc\r\nlast\n", out)
	require.Regexp(t, `kept 6 of 10 lines; error rate \S+ .*at most 1e-09`, log)
}

func TestGrowsPastTheExpectedLines(t *testing.T) {
	var input strings.Builder
	for i := range 20_000 {
		fmt.Fprintln(&input, i)
	}
	out, _ := dedupe(t, options{filter: small}, input.String()+input.String())
	require.Equal(t, input.String(), out)
}

func TestStateLastsOnlyFromSuccessfulRuns(t *testing.T) {
	opts := options{filter: small, state: filepath.Join(t.TempDir(), "seen")}
	dedupe(t, opts, "a\nb\n")

	failing := opts
	failing.files = []string{"-", opts.state + ".missing"}
	require.ErrorIs(t, run(failing, strings.NewReader("c\n"), io.Discard, io.Discard), os.ErrNotExist)

	out, _ := dedupe(t, opts, "b\nc\na\n")
	require.Equal(t, "c\n", out)
}

func TestAForeignStateFileIsLeftAlone(t *testing.T) {
	opts := options{filter: small, state: filepath.Join(t.TempDir(), "notes.txt")}
	require.NoError(t, os.WriteFile(opts.state, []byte("not a filter, but somebody's notes"), 0o600))
	require.ErrorIs(t, run(opts, strings.NewReader("a\n"), io.Discard, io.Discard), bloom.ErrCorrupt)
	notes, err := os.ReadFile(opts.state)
	require.NoError(t, err)
	require.Equal(t, "not a filter, but somebody's notes", string(notes))
}
