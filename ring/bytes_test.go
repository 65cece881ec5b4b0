package ring

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"
)

var errBroken = errors.New("broken")

func randomBytes(rng *rand.Rand, n int) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = byte(rng.Uint32())
	}
	return b
}

// writerFunc and readerFunc make streams that misbehave.
type (
	writerFunc func([]byte) (int, error)
	readerFunc func([]byte) (int, error)
)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }
func (f readerFunc) Read(p []byte) (int, error)  { return f(p) }

func errorIf(condition bool, err error) error {
	if condition {
		return err
	}
	return nil
}

func TestBytesAgainstASlice(t *testing.T) {
	for seed := range scaled(200) {
		rng := newRand(seed)
		capacity, keepLast := 1+rng.IntN(40), seed%2 == 1
		b := NewBytes(capacity)
		if keepLast {
			b = NewLastBytes(capacity)
		}
		var model []byte
		write := func(p []byte) (int, error) {
			n := len(p)
			if !keepLast {
				n = min(n, capacity-len(model))
			}
			model = append(model, p[:n]...)
			model = model[max(len(model)-capacity, 0):]
			return n, errorIf(n < len(p), ErrFull)
		}
		for range 200 {
			p := randomBytes(rng, rng.IntN(capacity+3))
			have := min(len(p), len(model))
			switch rng.IntN(11) {
			case 0, 1:
				if len(p)%3 == 0 {
					p, _ = b.Slices()
				}
				require.Equal(t, pair(write(p)), pair(b.Write(p)))
			case 2:
				require.Equal(t, pair(write(p)), pair(b.WriteString(string(p))))
			case 3:
				_, err := write([]byte{byte(len(p))})
				require.Equal(t, err, b.WriteByte(byte(len(p))))
			case 4:
				n, _ := write(p)
				source := bytes.NewReader(p)
				wantErr := errorIf(!keepLast && len(model) == capacity, ErrFull)
				require.Equal(t, pair(int64(n), wantErr), pair(b.ReadFrom(iotest.HalfReader(source))))
				require.Equal(t, len(p)-n, source.Len())
			case 5:
				require.Equal(t, pair(have, errorIf(have == 0 && len(p) > 0, io.EOF)), pair(b.Read(p)))
				equal(t, model[:have], p[:have])
				model = model[have:]
			case 6:
				want := pair(byte(0), io.EOF)
				if len(model) > 0 {
					want, model = pair(model[0], nil), model[1:]
				}
				require.Equal(t, want, pair(b.ReadByte()))
			case 7:
				equal(t, model[:have], slices.Concat(b.Peek(len(p))))
				require.Equal(t, have, b.Discard(len(p)))
				model = model[have:]
			case 8:
				var sink bytes.Buffer
				require.Equal(t, pair(int64(len(model)), nil), pair(b.WriteTo(&sink)))
				equal(t, model, sink.Bytes())
				model = nil
			case 9:
				original := b
				b = b.Clone()
				original.Clear()
				require.Equal(t, pair(capacity, nil), pair(original.Write(make([]byte, capacity))))
			}
			equal(t, model, b.AppendTo(nil))
			require.Equal(t, string(model), b.String())
			equal(t, []int{len(model), capacity, capacity - len(model)}, []int{b.Len(), b.Cap(), b.Available()})
		}
	}
}

type result[T any] struct {
	value T
	err   error
}

func pair[T any](v T, err error) result[T] { return result[T]{v, err} }

func TestBytesIsAWellBehavedReader(t *testing.T) {
	content := randomBytes(newRand(1), 1000)
	b := NewLastBytes(700)
	_, err := io.Copy(b, iotest.OneByteReader(bytes.NewReader(content)))
	require.NoError(t, err)
	require.NoError(t, iotest.TestReader(b, content[300:]))
}

func TestBytesLosesNothingToFailingStreams(t *testing.T) {
	b := NewBytes(10)
	source := iotest.DataErrReader(io.MultiReader(strings.NewReader("abcdef"), iotest.ErrReader(errBroken)))
	require.Equal(t, pair(int64(6), errBroken), pair(b.ReadFrom(source)))
	require.Equal(t, pair(int64(1), errBroken), pair(b.WriteTo(writerFunc(func([]byte) (int, error) { return 1, errBroken }))))
	require.Equal(t, pair(int64(2), io.ErrShortWrite), pair(b.WriteTo(writerFunc(func([]byte) (int, error) { return 2, nil }))))
	for _, claim := range []int{-1, 100} {
		lie := func([]byte) (int, error) { return claim, nil }
		require.ErrorContains(t, pair(b.WriteTo(writerFunc(lie))).err, "writer claims")
		require.ErrorContains(t, pair(b.ReadFrom(readerFunc(lie))).err, "reader claims")
	}
	require.Equal(t, "def", b.String())
}
