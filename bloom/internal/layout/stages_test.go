package layout

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// Lock-free lookups go on reading an earlier copy of a shared filter.
func TestCopiesOfASharedFilterSurviveGrowthAndClear(t *testing.T) {
	s := New(Config{Capacity: 1, Rate: 0.01}, true)
	s.Add(7)
	earlier := s
	for hash := range uint64(500) {
		s.Add(hash)
	}
	require.Greater(t, s.depth(), 2)
	s.Clear()
	require.False(t, s.Contains(7))
	require.True(t, earlier.Contains(7))
	require.Equal(t, 1, earlier.depth())
}
