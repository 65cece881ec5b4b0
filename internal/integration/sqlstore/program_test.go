package sqlstore

import (
	"encoding/csv"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/internal/dataset"
	"example.com/ashlar.git/zipper/sqlstore"
)

// A program is examples/history, built, and the database that it uses.
type program struct{ path, db string }

var programDir string // holds the program, once a test has built it

func buildProgram(t *testing.T, e *engine) program {
	if programDir == "" {
		var err error
		programDir, err = os.MkdirTemp("", "history")
		require.NoError(t, err)
		output, err := exec.Command("go", "build", "-C", "../../../examples", "-o", programDir, "./history").CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	p := program{filepath.Join(programDir, "history"), e.source}
	if e.dialect == sqlstore.SQLite {
		p.db = filepath.Join(t.TempDir(), "history.db")
	} else if e.isMySQL() {
		p.db = "mysql://" + strings.NewReplacer("tcp(", "", ")", "").Replace(e.source)
	}
	return p
}

func (p program) run(t *testing.T, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(p.path, append(args, "--db", p.db)...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	require.NoError(t, err, "%s", &stderr)
	return string(output)
}

// realSnapshots merges the lists of the S&P 500 in a random order, and asks for each back.
func realSnapshots(t *testing.T, e *engine) {
	paths, err := filepath.Glob(filepath.Join(dataset.Path(t, "zipper/sp500"), "*.csv"))
	require.NoError(t, err)
	require.Len(t, paths, 40)
	rand.New(rand.NewPCG(uint64(len(e.dialect)), 0)).Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
	if e.isMySQL() {
		paths = paths[:8]
	}
	p, files := buildProgram(t, e), map[string][][]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		if rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll(); err == nil { // three files are ragged
			at := strings.TrimSuffix(filepath.Base(path), ".csv")
			p.run(t, "merge", "--table", "sp500", "--key", "Symbol", "--at", at, "--max-deleted", "1", path)
			files[at] = rows
		}
	}
	require.GreaterOrEqual(t, len(files), len(paths)-3)
	for at, want := range files {
		got, err := csv.NewReader(strings.NewReader(p.run(t, "asof", "--table", "sp500", "--at", at))).ReadAll()
		require.NoError(t, err)
		slices.SortFunc(want[1:], slices.Compare)
		require.Equal(t, want, got, at)
	}
}
