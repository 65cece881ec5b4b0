package skiplist_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/skiplist"
)

// TestTallList reaches several levels of upper blocks, where a slice is too slow a model.
func TestTallList(t *testing.T) {
	n := scaled(150_000)
	for name, order := range map[string]func(i int) int{
		"rising":    func(i int) int { return i },
		"falling":   func(i int) int { return n - 1 - i },
		"scattered": func(i int) int { return int(int64(i) * 7919 % int64(n)) },
	} {
		t.Run(name, func(t *testing.T) {
			z, present := new(skiplist.SortedSet[int, int]), make([]bool, n)
			audit := func() {
				require.NoError(t, z.CheckInvariants())
				rank := 0
				for member := range present {
					if !present[member] {
						continue
					}
					got, _ := z.Rank(member)
					if at, _, _ := z.At(rank); got != rank || at != member {
						require.Fail(t, fmt.Sprintf("member %d has rank %d, and rank %d has member %d", member, got, rank, at))
					}
					rank++
				}
				require.Equal(t, rank, z.Len())
			}
			for i := range n {
				present[order(i)], _ = z.Add(order(i), order(i)/1000)
			}
			_, height := z.Shape()
			require.GreaterOrEqual(t, height, 2)
			z = z.Clone()
			audit()
			require.Equal(t, n/5, z.ByRank(n/5, 2*n/5-1).Remove())
			clear(present[n/5 : 2*n/5])
			for i := range n {
				present[order(i)] = present[order(i)] && !z.Remove(order(i))
				if left := n - 1 - i; left == n/3 || left == n/20 || left == 300 || left == 30 || left == 0 {
					audit()
				}
			}
		})
	}
}
