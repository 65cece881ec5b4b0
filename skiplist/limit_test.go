package skiplist

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAFullSetTakesOnlyUpdates(t *testing.T) {
	var z SortedSet[int, int]
	for member := range 100 {
		_, err := z.Add(member, member)
		require.NoError(t, err)
	}
	const pretended = MaxLen - 100
	z.list.len += pretended
	_, err := z.Add(100, 0)
	require.ErrorIs(t, err, ErrFull)
	_, err = z.Increment(100, 0)
	require.ErrorIs(t, err, ErrFull)
	_, err = z.AddMany([]int{100}, []int{0})
	require.ErrorIs(t, err, ErrFull)
	_, err = z.Add(5, 50)
	require.NoError(t, err)
	z.list.len -= pretended
	require.NoError(t, z.CheckInvariants())
}
