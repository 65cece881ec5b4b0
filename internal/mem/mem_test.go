package mem

import (
	"encoding/binary"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestWordsAreAlignedAndZero(t *testing.T) {
	require.Empty(t, Words(0))
	for _, n := range []int{1, 7, 8, 9, 24, 40, 100, 1000, 4097, 1<<20 + 3} {
		words := Words(n)
		require.Equal(t, make([]uint64, n), words)
		require.Equal(t, n, cap(words))
		require.Zero(t, padding(Bytes(words), CacheLine), "%d words", n)
	}
}

func TestBytesSharesMemory(t *testing.T) {
	values := []uint32{1, 2}
	view := Bytes(values)
	require.Len(t, view, 8)
	binary.NativeEndian.PutUint32(view[4:], 7)
	require.Equal(t, []uint32{1, 7}, values)
}
