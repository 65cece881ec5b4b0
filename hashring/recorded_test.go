package hashring_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/hashring"
	"example.com/ashlar.git/internal/dataset"
)

// A recording is what a real program did with some keys.
type recording struct {
	config hashring.Config
	nodes  []node // Value is the address
	down   []string
	rows   [][]string // key, address
}

func readRecording(t *testing.T, path string) recording {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	var rec recording
	switch program, _, _ := strings.Cut(filepath.Base(path), "_"); {
	case program == "nginx":
		rec.config.Placement = hashring.Nginx()
	case program == "libmemcached":
		rec.config.Placement = hashring.Libmemcached()
	case strings.Contains(string(text), "hash=md5"):
		rec.config.Placement = hashring.Twemproxy(hashring.MD5)
	default:
		rec.config.Placement = hashring.Twemproxy(hashring.FNV1a64)
	}
	rec.config.HashTags = strings.Contains(string(text), "hash_tag={}")
	for line := range strings.Lines(string(text)) {
		switch fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t"); {
		case fields[0] == "# server":
			n := node{Name: fields[1], Value: fields[1]}
			n.Weight, err = strconv.Atoi(fields[2])
			require.NoError(t, err)
			if alias, named := strings.CutPrefix(fields[3], "name="); named {
				n.Name = alias
			}
			if fields[3] == "down" {
				rec.down = append(rec.down, n.Name)
			}
			rec.nodes = append(rec.nodes, n)
		case !strings.HasPrefix(line, "# "):
			rec.rows = append(rec.rows, fields)
		}
	}
	return rec
}

func (rec recording) check(t *testing.T, r *ring) {
	for _, name := range rec.down {
		require.True(t, r.SetDown(name, true))
	}
	for _, row := range rec.rows {
		require.Equal(t, row[1], get(r, row[0]), "key %q", row[0])
	}
}

func checkRecordings(t *testing.T, dir string, leastRows int) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.tsv"))
	require.NoError(t, err)
	require.GreaterOrEqual(t, len(paths), 11)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			rec := readRecording(t, path)
			require.GreaterOrEqual(t, len(rec.rows), leastRows)
			r, err := hashring.New(rec.config, rec.nodes...)
			require.NoError(t, err)
			rec.check(t, r)

			// The same again by way of the opposite order, and then node by node.
			reversed := slices.Clone(rec.nodes)
			slices.Reverse(reversed)
			require.NoError(t, r.Replace(reversed...))
			require.NoError(t, r.Replace(rec.nodes...))
			rec.check(t, r)
			r.Clear()
			for _, n := range rec.nodes {
				require.NoError(t, r.Add(n))
			}
			rec.check(t, r)
		})
	}
}

func TestAgreesWithRecordedExtracts(t *testing.T) { checkRecordings(t, "testdata", 80) }

func TestAgreesWithEveryRecordedRow(t *testing.T) {
	checkRecordings(t, dataset.Path(t, "hashring"), 2000)
}

func TestTwemproxyIgnoresTheListedOrder(t *testing.T) {
	rec := readRecording(t, "testdata/twemproxy_collision_ab.tsv")
	rec.check(t, newRing(t, rec.config.Placement, rec.nodes[1], rec.nodes[0]))
}
