package csvio_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/internal/dataset"
	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/csvio"
)

type snapshotFile struct {
	at   time.Time
	data []byte
}

func (f snapshotFile) merge(table *zipper.Table[string, zipper.Record], pad bool) error {
	rows := csvio.ReadRows[string, zipper.Record](bytes.NewReader(f.data), csvio.Config{Key: []string{"Symbol"}, PadShortRows: pad})
	_, err := table.Merge(f.at, rows, zipper.MergeOptions{MaxDeleted: 1})
	return err
}

// cells reads the file with encoding/csv alone.
func (f snapshotFile) cells(t *testing.T) map[string]map[string]string {
	parser := csv.NewReader(bytes.NewReader(f.data))
	parser.FieldsPerRecord = -1
	lines, err := parser.ReadAll()
	require.NoError(t, err)
	rows := map[string]map[string]string{}
	for _, line := range lines[1:] {
		rows[line[0]] = map[string]string{}
		for i, text := range line[1:] {
			if text != "" {
				rows[line[0]][strings.ToLower(lines[0][i+1])] = text
			}
		}
	}
	return rows
}

func sp500(t *testing.T) map[string]snapshotFile {
	paths, err := filepath.Glob(filepath.Join(dataset.Path(t, "zipper/sp500"), "*.csv"))
	require.NoError(t, err)
	require.Len(t, paths, 40)
	files := map[string]snapshotFile{}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".csv")
		at, err := time.Parse("2006-01-02T150405Z", name)
		require.NoError(t, err)
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		files[name] = snapshotFile{at, data}
	}
	return files
}

const longRows = "2012-12-27T201758Z"

func TestRealRaggedSnapshots(t *testing.T) {
	files, table := sp500(t), new(zipper.Table[string, zipper.Record])
	for name, line := range map[string]int{longRows: 135, "2013-05-05T144319Z": 4, "2013-05-05T150238Z": 282} {
		require.ErrorContains(t, files[name].merge(table, false), fmt.Sprintf("line %d,", line))
	}
	require.ErrorIs(t, files[longRows].merge(table, true), csvio.ErrLongRow)
	require.Empty(t, table.Snapshots())
}

func TestRealSnapshotsInAnyOrder(t *testing.T) {
	files := sp500(t)
	delete(files, longRows)
	names, rng := slices.Sorted(maps.Keys(files)), rand.New(rand.NewPCG(1, 2))
	var first []string
	for round := range 3 {
		table := new(zipper.Table[string, zipper.Record])
		for _, name := range names {
			require.NoError(t, files[name].merge(table, true))
		}
		var history []string
		for v := range table.All() {
			history = append(history, fmt.Sprint(v.Key, v.Number, v.From.Unix(), v.To.Unix(), cellsOf(v.Value)))
		}
		if slices.Sort(history); round == 0 {
			first = history
			slices.Reverse(names)
			continue
		}
		require.Equal(t, first, history)
		for name, file := range files {
			got := map[string]map[string]string{}
			for symbol, record := range table.AsOf(file.at) {
				got[symbol] = cellsOf(record)
			}
			require.Equal(t, file.cells(t), got, name)
		}
		rng.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	}
}
