// Package envelopetest holds every stored type to the same loader contract.
package envelopetest

import (
	"bytes"
	"encoding"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/cespare/xxhash/v2"
	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/internal/envelope"
)

// Stored is the five stored-bytes methods.
type Stored interface {
	encoding.BinaryMarshaler
	encoding.BinaryAppender
	encoding.BinaryUnmarshaler
	io.WriterTo
	io.ReaderFrom
}

// Marshal returns the stored bytes of value.
func Marshal(t testing.TB, value Stored) []byte {
	t.Helper()
	data, err := value.MarshalBinary()
	require.NoError(t, err)
	return data
}

// Check tests the contract on sample, which should store as a few kilobytes at
// most. fresh returns an empty receiver for it.
func Check[S Stored](t *testing.T, sample S, fresh func() S) {
	t.Helper()
	data := Marshal(t, sample)

	appended, err := sample.AppendBinary([]byte("before"))
	require.NoError(t, err)
	require.Equal(t, append([]byte("before"), data...), appended)

	var stream bytes.Buffer
	for range 2 {
		n, err := sample.WriteTo(&stream)
		require.NoError(t, err)
		require.Equal(t, int64(len(data)), n)
	}
	loaded := fresh()
	for _, r := range []io.Reader{iotest.OneByteReader(&stream), &stream} {
		n, err := loaded.ReadFrom(r)
		require.NoError(t, err)
		require.Equal(t, int64(len(data)), n, "a loader takes only its own bytes")
		require.Equal(t, data, Marshal(t, loaded), "a loader replaces the contents")
	}
	_, err = loaded.ReadFrom(&stream)
	require.ErrorIs(t, err, io.EOF)

	input := slices.Clone(data)
	loaded = fresh()
	require.NoError(t, loaded.UnmarshalBinary(input))
	clear(input)
	require.Equal(t, data, Marshal(t, loaded), "a loader keeps no reference to its input")

	checkRefusals(t, loaded, data)
	require.Equal(t, data, Marshal(t, loaded), "a failed load changes nothing")
}

func checkRefusals(t *testing.T, receiver Stored, data []byte) {
	t.Helper()
	refuse := func(bad []byte) {
		require.ErrorIs(t, receiver.UnmarshalBinary(bad), envelope.ErrCorrupt)
		_, err := receiver.ReadFrom(iotest.HalfReader(bytes.NewReader(bad)))
		require.ErrorIs(t, err, envelope.ErrCorrupt)
	}
	for i := 0; i < len(data); i += 1 + i/64 {
		refuse(data[:i])
		flipped := slices.Clone(data)
		flipped[i] ^= 1 << (i % 8)
		refuse(flipped)
	}
	require.ErrorIs(t, receiver.UnmarshalBinary(append(slices.Clone(data), 0)), envelope.ErrCorrupt)

	for _, claim := range []uint64{1 << 28, 1 << 38, 1 << 40, 1<<64 - 1} {
		boastful := slices.Clone(data)
		binary.LittleEndian.PutUint64(boastful[8:], claim)
		require.Less(t, allocatedBy(func() { refuse(boastful) }), allowance(data))
	}
}

// Reseal returns a copy of data with its length and checksum repaired, so that
// a damaged payload reaches the structure checks.
func Reseal(data []byte) []byte {
	data = slices.Clone(data)
	if end := len(data) - envelope.ChecksumSize; end >= envelope.HeaderSize {
		binary.LittleEndian.PutUint64(data[8:], uint64(end-envelope.HeaderSize))
		binary.LittleEndian.PutUint64(data[end:], xxhash.Sum64(data[:end]))
	}
	return data
}

// Fuzz mutates the samples' bytes and loads them, as they are and resealed. A
// load must allocate in proportion to its input, and either change nothing or
// give a value that loads again and passes exercise.
func Fuzz[S Stored](f *testing.F, fresh func() S, exercise func(*testing.T, S), samples ...S) {
	for _, sample := range samples {
		f.Add(Marshal(f, sample))
	}
	before := Marshal(f, samples[0])
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, input := range [][]byte{data, Reseal(data)} {
			value := fresh()
			require.NoError(t, value.UnmarshalBinary(before))
			var err error
			require.Less(t, allocatedBy(func() { err = value.UnmarshalBinary(input) }), allowance(input))
			if err != nil {
				require.Equal(t, before, Marshal(t, value), "a failed load changes nothing")
				continue
			}
			require.NoError(t, fresh().UnmarshalBinary(Marshal(t, value)))
			exercise(t, value)
		}
	})
}

// Golden returns the bytes of testdata/name, having checked that value still
// stores as them. A golden file is never rewritten: a missing one is created,
// and fails that run.
func Golden(t *testing.T, name string, value Stored) []byte {
	t.Helper()
	path, data := filepath.Join("testdata", name), Marshal(t, value)
	golden, err := os.ReadFile(path)
	if os.IsNotExist(err) {
		require.NoError(t, os.MkdirAll("testdata", 0o755))
		require.NoError(t, os.WriteFile(path, data, 0o644))
		t.Fatalf("created %s; commit it", path)
	}
	require.NoError(t, err)
	require.Equal(t, golden, data)
	return golden
}

// allowance is the most that loading data may allocate.
func allowance(data []byte) uint64 { return 4<<20 + 256*uint64(len(data)) }

func allocatedBy(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}
