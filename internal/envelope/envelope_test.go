package envelope_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/internal/envelope"
	"example.com/ashlar.git/internal/envelope/envelopetest"
)

var format = envelope.Format{Package: "sample", Kind: envelope.DenseBitmap, Version: 1}

// sample has one field of each sort.
type sample struct {
	small  uint8
	medium uint32
	words  []uint64
	text   string
}

func newSample(words int) *sample {
	s := &sample{small: 1, medium: 2, words: make([]uint64, words), text: "three"}
	for i := range s.words {
		s.words[i] = uint64(i) + 1
	}
	return s
}

func emptySample() *sample { return new(sample) }

func (s *sample) encode(e *envelope.Encoder) error {
	e.Uint8(s.small)
	e.Uint32(s.medium)
	e.Uint64(uint64(len(s.words)))
	e.Words(s.words)
	e.Text(s.text)
	return nil
}

func (s *sample) decode(d *envelope.Decoder) (func(), error) {
	loaded := sample{d.Uint8(), d.Uint32(), d.Words(d.Uint64()), d.Text()}
	return func() { *s = loaded }, nil
}

func (s *sample) MarshalBinary() ([]byte, error)        { return s.AppendBinary(nil) }
func (s *sample) AppendBinary(b []byte) ([]byte, error) { return format.Append(b, s.encode) }
func (s *sample) UnmarshalBinary(data []byte) error     { return format.Unmarshal(data, s.decode) }
func (s *sample) WriteTo(w io.Writer) (int64, error)    { return format.Write(w, s.encode) }
func (s *sample) ReadFrom(r io.Reader) (int64, error)   { return format.Read(r, s.decode) }

func TestContract(t *testing.T) {
	for _, words := range []int{0, 3, 3000} {
		envelopetest.Check(t, newSample(words), emptySample)
	}
}

func TestLayout(t *testing.T) {
	want := "ASHL\x01\x00\x01\x00\x1b\x00\x00\x00\x00\x00\x00\x00" +
		"\x01" + "\x02\x00\x00\x00" + "\x01\x00\x00\x00\x00\x00\x00\x00" + "\x01\x00\x00\x00\x00\x00\x00\x00" + "\x05three"
	require.Equal(t, envelopetest.Reseal([]byte(want+"checksum")), envelopetest.Marshal(t, newSample(1)))
}

func TestErrorsNameTheCause(t *testing.T) {
	good := envelopetest.Marshal(t, newSample(1))
	with := func(offset int, value byte) []byte {
		data := bytes.Clone(good)
		data[offset] = value
		return data
	}
	for cause, data := range map[string][]byte{
		"not an Ashlar format":          []byte("PK"),
		"truncated after 20 of 51":      good[:20],
		"hold a sorted set":             with(4, byte(envelope.SortedSet)),
		"format version 2":              with(6, 2),
		"over the limit":                with(13, 1),
		"checksum mismatch":             with(16, 9),
		"1 trailing bytes":              append(bytes.Clone(good), 0),
		"claims 200 items of 8 bytes":   envelopetest.Reseal(with(21, 200)),
		"1 unused bytes in the payload": envelopetest.Reseal(with(37, 4)),
	} {
		var s sample
		err := s.UnmarshalBinary(data)
		require.ErrorIs(t, err, envelope.ErrCorrupt)
		require.ErrorContains(t, err, "sample: ")
		require.ErrorContains(t, err, cause)
		require.Zero(t, s)
	}
}

type fullDisk struct{ room int }

var errDisk = errors.New("disk failure")

func (d *fullDisk) Write(p []byte) (int, error) {
	n := min(len(p), d.room)
	if d.room -= n; n < len(p) {
		return n, errDisk
	}
	return n, nil
}

func TestIOErrorsPassThrough(t *testing.T) {
	n, err := newSample(3000).WriteTo(&fullDisk{room: 100})
	require.ErrorIs(t, err, errDisk)
	require.EqualValues(t, 100, n)

	start := bytes.NewReader(envelopetest.Marshal(t, newSample(3))[:30])
	n, err = emptySample().ReadFrom(io.MultiReader(start, iotest.ErrReader(errDisk)))
	require.ErrorIs(t, err, errDisk)
	require.NotErrorIs(t, err, envelope.ErrCorrupt)
	require.EqualValues(t, 30, n)
}

func TestReadsFilesInTurn(t *testing.T) {
	want, path := newSample(100_000), filepath.Join(t.TempDir(), "two")
	require.NoError(t, os.WriteFile(path, bytes.Repeat(envelopetest.Marshal(t, want), 2), 0o600))
	file, err := os.Open(path)
	require.NoError(t, err)
	defer func() { require.NoError(t, file.Close()) }()
	for range 2 {
		got := emptySample()
		_, err := got.ReadFrom(file)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
}

func FuzzLoad(f *testing.F) {
	envelopetest.Fuzz(f, emptySample, func(t *testing.T, s *sample) { require.NotNil(t, s.words) }, newSample(2), newSample(0))
}
