package skiplist_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/skiplist"
)

func TestBatches(t *testing.T) {
	n := 40_000 // enough for the batches to prefetch
	members, z := newRand().Perm(n), new(skiplist.SortedSet[int, int])
	_, err := z.AddMany(members, members[1:])
	require.ErrorContains(t, err, "40000 members but 39999 scores")
	added, err := z.AddMany(append(members, 7), append(members, -7))
	require.NoError(t, err)
	require.Equal(t, n, added)
	require.Equal(t, n/2, z.RemoveMany(members[:n/2]))
	scores, found := slices.Repeat([]int{1}, n), make([]bool, n)
	z.ScoreMany(members, scores, found)
	for i, member := range members {
		if score, ok := z.Score(member); score != scores[i] || ok != found[i] || ok != (i >= n/2) {
			t.Fatalf("ScoreMany gives %d, %v for %d", scores[i], found[i], member)
		}
	}
	require.Panics(t, func() { z.ScoreMany(members, scores, found[1:]) })
	for z.Len() > 0 {
		z.PopFirst()
		z.PopLast()
		if z.Len() == 16_000 {
			require.NoError(t, z.CheckInvariants())
		}
	}
	require.Zero(t, z.RemoveMany(members))
}

func TestSortedInputTakesLinearTime(t *testing.T) {
	const n = 20_000
	comparisons := 0
	z := skiplist.NewFunc[int, int](func(a, b int) int { comparisons++; return cmp.Compare(a, b) }, skiplist.Config{})
	members := slices.Sorted(slices.Values(newRand().Perm(n)))
	_, err := z.AddMany(members, make([]int, n))
	require.NoError(t, err)
	require.Less(t, comparisons, 2*n)
}

func TestConditions(t *testing.T) {
	// The outcomes of writing 4, 5 and 6 over a score of 5, and then of a new member.
	for cond, want := range map[skiplist.Condition]string{
		0:                                       "[updated unchanged updated added]",
		skiplist.IfAbsent:                       "[skipped skipped skipped added]",
		skiplist.IfPresent:                      "[updated unchanged updated skipped]",
		skiplist.IfGreater:                      "[skipped skipped updated added]",
		skiplist.IfLess:                         "[updated skipped skipped added]",
		skiplist.IfPresent | skiplist.IfGreater: "[skipped skipped updated skipped]",
		skiplist.IfPresent | skiplist.IfLess:    "[updated skipped skipped skipped]",
	} {
		var outcomes []skiplist.Outcome
		for i, member := range []string{"a", "a", "a", "new"} {
			added, incremented := setOf(t, skiplist.Config{}, "a", 5), setOf(t, skiplist.Config{}, "a", 5)
			old, _ := added.Score(member)
			outcome, err := added.AddIf(member, 4+i, cond)
			require.NoError(t, err)
			sum, same, err := incremented.IncrementIf(member, 4+i-old, cond)
			require.NoError(t, err)
			score, _ := added.Score(member)
			require.Equal(t, []any{outcome, score, entriesOf(added)}, []any{same, sum, entriesOf(incremented)})
			require.Equal(t, outcome.Changed(), score != old)
			outcomes = append(outcomes, outcome)
		}
		require.Equal(t, want, fmt.Sprintf("%v", outcomes))
	}
	z := setOf(t, skiplist.Config{}, "a", 5)
	for _, cond := range []skiplist.Condition{skiplist.IfAbsent | skiplist.IfPresent, skiplist.IfGreater | skiplist.IfLess, 16} {
		_, addErr := z.AddIf("a", 6, cond)
		_, _, incrementErr := z.IncrementIf("a", 1, cond)
		_, _, manyErr := z.AddManyIf(nil, nil, cond)
		for _, err := range []error{addErr, incrementErr, manyErr} {
			require.ErrorContains(t, err, "bad Condition")
		}
	}
}

func TestNegativeZeroEqualsZeroAndKeepsItsSign(t *testing.T) {
	z := setOf(t, skiplist.Config{}, "b a c b", math.Copysign(0, -1), 0, 0, 0)
	require.Equal(t, "a b c", words(z.Range().AtLeast(0).AtMost(math.Copysign(0, -1)).All()))
	score, _ := z.Score("b")
	require.True(t, math.Signbit(score))
}
