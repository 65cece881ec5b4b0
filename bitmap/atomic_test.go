package bitmap

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// together runs work on several goroutines.
func together(work func()) {
	var group sync.WaitGroup
	for range 4 {
		group.Go(work)
	}
	group.Wait()
}

func TestAtomicTellsExactlyOneCaller(t *testing.T) {
	const size = 200_003
	a := NewAtomic(size)
	for i, change := range []func(uint32) bool{a.Add, a.Remove} {
		var firsts atomic.Int64
		together(func() {
			for x := range uint32(size) {
				if change(x) {
					firsts.Add(1)
				}
			}
		})
		require.Equal(t, int64(size), firsts.Load())
		require.Equal(t, uint64(size*(1-i)), a.Count())
	}
}

func TestAtomicClaimHandsOutEachSlotOnce(t *testing.T) {
	a := NewAtomic(130)
	for x := range uint32(126) {
		a.Add(x + 2) // leaves one slot for each goroutine, at both ends
	}
	var owners [130]atomic.Int32
	together(func() {
		for range 20000 {
			if x, ok := a.Claim(); ok {
				if owners[x].Add(1) != 1 {
					t.Errorf("slot %d has two owners", x)
				}
				owners[x].Add(-1)
				a.Remove(x)
			}
		}
	})
	require.Equal(t, uint64(126), a.Count())
}

func TestAtomicAlone(t *testing.T) {
	for _, size := range []uint32{1, 63, 64, 65, 200} {
		a := NewAtomic(uint64(size))
		for x := range size {
			require.Equal(t, fmt.Sprint(x, true), fmt.Sprint(a.Claim()))
		}
		require.Equal(t, "0 false", fmt.Sprint(a.Claim()))
		require.Equal(t, stepped(0, size, 1), slices.Collect(a.All()))
		require.True(t, a.Remove(size-1) && !a.Remove(size) && !a.Contains(size) && !a.Contains(1<<31))
		a.Remove(0)
		require.Equal(t, "0 true", fmt.Sprint(a.Claim()), "the smallest comes first")
		require.Equal(t, slices.Collect(a.All()), a.ToDense().AppendTo(nil))
		require.Panics(t, func() { a.Add(size) })
		a.Clear()
		require.Equal(t, "0 true", fmt.Sprint(a.Claim()))
		require.Equal(t, uint64(1), a.Count())
	}
	require.Panics(t, func() { NewAtomic(0) })
	require.Panics(t, func() { NewAtomic(1<<32 + 1) })

	a := NewAtomic(128)
	a.hint.Store(1) // as a racing Remove can leave it
	for x := range uint32(64) {
		a.Add(64 + x)
	}
	require.Equal(t, "0 true", fmt.Sprint(a.Claim()))
}
