package hashring_test

import (
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/hashring"
	"example.com/ashlar.git/internal/simd/simdtest"
)

// These answers are stored data: users' keys live where they say. Never update them.
func TestGoldenPlacements(t *testing.T) {
	var nodes []node // cache-i has weight 1 + i%4, and is in zone i%3
	for i, name := range numbered("cache-", 12) {
		nodes = append(nodes, node{Name: name, Value: name[len("cache-"):], Weight: 1 + i%4, Zone: fmt.Sprint(i % 3)})
	}
	simdtest.EachLevel(t, func(t *testing.T) {
		for _, golden := range []struct {
			placement hashring.Placement
			replicas  string // of "user:42"
			digest    string // of every range of hashes with its holder
		}{
			{hashring.Balanced(1 << 5), "7 5 6 2 1 4 11 3 10 0 8 9", "fbb8427204ae9b39719908a2cdcfcfbf"},
			{hashring.Balanced(1 << 13), "1 11 6 10 3 8 7 5 9 2 0 4", "761fe218ecbe3bde96a2902582677625"},
			{hashring.Balanced(1 << 18), "11 7 3 10 9 1 4 6 5 0 2 8", "b736a87f0ecdb4a52f4c4b571b4e94c0"},
			{hashring.VirtualNodes(3), "1 3 5 6 0 9 2 7 4 10 11 8", "2d5d3466acab634af912da3fbdf63d23"},
			{hashring.VirtualNodes(160), "8 3 4 7 10 11 0 9 5 2 6 1", "d124419e839364d92079783f618202fe"},
		} {
			r := newRing(t, golden.placement, nodes...)
			require.Equal(t, golden.replicas, strings.Join(r.AppendReplicas(nil, "user:42", 12), " "), golden.placement)
			var ranges []byte
			for move := range planOf(t, new(ring), r).All() {
				ranges = append(append(strconv.AppendUint(ranges, move.First, 16), ' '), move.To+"\n"...)
			}
			require.Equal(t, golden.digest, fmt.Sprintf("%.16x", sha256.Sum256(ranges)), golden.placement)
		}
	})
}
