package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"
)

func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir, tree := t.TempDir(), fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	require.NoError(t, os.CopyFS(dir, tree))
	return dir
}

func TestResultsComeFromTheInput(t *testing.T) {
	dir := folder(t, map[string]string{
		"a.txt":       "pear pear apple 42",
		"b/c.go":      "apple apple, apple; plum",
		"b/d.md":      "apple pear plum żółw",
		"image.png":   "apple\x00",
		".git/config": "pear pear pear pear",
	})
	var out strings.Builder
	require.NoError(t, tour(&out, dir))
	for _, want := range []string{
		"took 4 files", "3 hold words; 1 are",
		"ranked 4 distinct words", "1. apple               5", "2. pear                3",
		"1 have all of them, and 3 have any",
		"deduplicated 8 words from the files' vocabularies to 4",
		"and 0 from the others",
		"1 fired for words used once, 3 were stopped, and 0 are left",
		"as of day  1: pear apple\n", `history of "apple": #2 from day 1, #1 from day 2`,
	} {
		require.Contains(t, out.String(), want)
	}
}

func TestOneWordIsEnough(t *testing.T) {
	var out strings.Builder
	require.NoError(t, tour(&out, folder(t, map[string]string{"only": "word"})))
	require.Contains(t, out.String(), `history of "word": #1 from day 1`)
}

func TestUnusableFolders(t *testing.T) {
	var out strings.Builder
	dir := folder(t, map[string]string{"numbers": "1 2 3"})
	require.ErrorContains(t, tour(&out, filepath.Join(dir, "missing")), "cannot read the folder")
	require.ErrorContains(t, tour(&out, filepath.Join(dir, "numbers")), "cannot read the folder")
	require.ErrorContains(t, tour(&out, t.TempDir()), "holds no text files")
	require.ErrorContains(t, tour(&out, dir), "holds no text files")
	require.Empty(t, out.String())
}
