package bitmap

import (
	"iter"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/exp/constraints"
)

func TestChangingDuringIteration(t *testing.T) {
	t.Run("Dense", func(t *testing.T) { checkChangeDuringIteration(t, DenseOf) })
	t.Run("Sparse[uint32]", func(t *testing.T) { checkChangeDuringIteration(t, SparseOf[uint32]) })
	t.Run("Sparse[int64]", func(t *testing.T) { checkChangeDuringIteration(t, SparseOf[int64]) })
}

func checkChangeDuringIteration[T uint32 | int64, S set[T, S]](t *testing.T, of func(...T) S) {
	for _, start := range [][]T{stepped[T](1<<16-2000, 1<<16+2000, 4), stepped[T](1<<16, 1<<21, 14000)} {
		for name, change := range map[string]func(s S, x T){
			"remove this one": func(s S, x T) { s.Remove(x) },
			"add neighbours":  func(s S, x T) { s.Add(x + 1); s.Add(x - 1) },
			"flip others":     func(s S, x T) { s.Xor(of(x|1, (x+70000)|1)) },
		} {
			for _, backward := range []bool{false, true} {
				s, order := of(start...), S.All
				if backward {
					order = S.Backward
				}
				var seen []T
				for x := range order(s) {
					seen = append(seen, x)
					if len(seen) > 200*len(start) {
						t.Fatalf("%s: the loop does not end", name)
					}
					change(s, x)
				}
				if backward {
					slices.Reverse(seen)
				}
				require.True(t, isAscending(seen), name)
				require.True(t, of(start...).IsSubset(of(seen...)), name)
			}
		}
		s, visited := of(start...), 0
		for range s.All() {
			s.Clear()
			visited++
		}
		require.LessOrEqual(t, visited, len(start))
		for _, members := range []iter.Seq[T]{of(start...).All(), of(start...).Backward(), of(start...).From(start[9])} {
			for range members { // Go panics if an iterator goes on after a break
				break
			}
		}
	}
}

func TestReadingNeverWrites(t *testing.T) {
	sparse, dense := mixed[int64](true), DenseOf(1, 5000)
	dense.Remove(5000)
	var readers sync.WaitGroup
	for range 2 {
		readers.Go(func() { // the race detector is the judge
			readEverything(t, sparse)
			readEverything(t, dense)
		})
	}
	readers.Wait()
}

func readEverything[T constraints.Integer, S set[T, S]](t *testing.T, s S) {
	c := s.Clone()
	c.Or(s, s, s)
	c.Xor(s.Union(s.Clone()), s.Intersection(s), s)
	_, err := s.MarshalBinary()
	if err != nil || !c.IsEmpty() || s.XorCount(c, c) != uint64(len(slices.Collect(s.Backward()))) {
		t.Errorf("wrong results for %v: %v", s, err)
	}
}
