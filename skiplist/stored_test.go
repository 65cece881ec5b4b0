package skiplist_test

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"math"
	"net/netip"
	"net/url"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/internal/envelope"
	"example.com/ashlar.git/internal/envelope/envelopetest"
	"example.com/ashlar.git/skiplist"
)

type textSet = skiplist.SortedSet[string, float64]

func sampleSet(t testing.TB, cfg skiplist.Config, n int) *textSet {
	z := setOf(t, cfg, "lowest zero highest", -inf, math.Copysign(0, -1), inf)
	for i := range n {
		mustAdd(t, z, textMember(i*37%n), float64(i%5)/4)
	}
	return z
}

func TestLoaderContract(t *testing.T) {
	for _, cfg := range configs {
		for _, z := range []*textSet{skiplist.New[string, float64](cfg), sampleSet(t, cfg, 5), sampleSet(t, cfg, 150)} {
			envelopetest.Check(t, z, func() *textSet { return new(textSet) })
		}
	}
}

func TestGoldenFiles(t *testing.T) {
	for name, cfg := range map[string]skiplist.Config{"set-v1.bin": {}, "set-by-arrival-v1.bin": {Descending: true, ByArrival: true}} {
		z, loaded := sampleSet(t, cfg, 70), new(textSet)
		require.NoError(t, loaded.UnmarshalBinary(envelopetest.Golden(t, name, z)))
		require.Equal(t, cfg, loaded.Config())
		require.Equal(t, entriesOf(z), entriesOf(loaded))
	}
	z, loaded := numbered(t, skiplist.Config{}, 20, func(member int) int { return 1000 - member*member*member }), new(intSet)
	require.NoError(t, loaded.UnmarshalBinary(envelopetest.Golden(t, "set-of-integers-v1.bin", z)))
	require.Equal(t, entriesOf(z), entriesOf(loaded))
}

func requireRoundTrip[M comparable](t *testing.T, members ...M) {
	t.Helper()
	compare := func(a, b M) int { return slices.Index(members, a) - slices.Index(members, b) }
	fresh := func() *skiplist.SortedSet[M, uint8] { return skiplist.NewFunc[M, uint8](compare, skiplist.Config{}) }
	z, loaded := fresh(), fresh()
	for _, member := range members {
		mustAdd(t, z, member, 200)
	}
	require.NoError(t, loaded.UnmarshalBinary(envelopetest.Marshal(t, z)))
	require.Equal(t, members, keysOf(loaded.All()))
	require.Equal(t, entriesOf(z), readPages(t, z.Range(), 1))
}

func TestMemberTypesThatStore(t *testing.T) {
	type name string
	requireRoundTrip[name](t, "", "\xff", "b")
	requireRoundTrip[int64](t, math.MinInt64, -1, math.MaxInt64)
	requireRoundTrip[uint64](t, 0, math.MaxUint64)
	requireRoundTrip[float32](t, 0.1, float32(inf))
	requireRoundTrip(t, true, false)
	requireRoundTrip(t, 1+2i, 2+1i)
	requireRoundTrip(t, [16]byte{1}, [16]byte{15: 2})
	requireRoundTrip(t, netip.MustParseAddr("192.0.2.1"), netip.MustParseAddr("2001:db8::1"))
}

type unmarshalable struct{ id int }

var errRefused = errors.New("refused")

func (unmarshalable) MarshalBinary() ([]byte, error) { return nil, errRefused }
func (*unmarshalable) UnmarshalBinary([]byte) error  { return errRefused }

func TestMemberTypesThatDoNotStore(t *testing.T) {
	type point struct{ x int }
	for _, byArrival := range []bool{false, true} {
		z := skiplist.NewFunc[point, int](func(a, b point) int { return a.x - b.x }, skiplist.Config{ByArrival: byArrival})
		mustAdd(t, z, point{1}, 1)
		mustAdd(t, z, point{2}, 1)
		_, err := z.MarshalBinary()
		require.ErrorIs(t, err, skiplist.ErrUnsupportedMember)
		if _, _, err = z.Range().Page("", 1); byArrival {
			require.Len(t, readPages(t, z.Range(), 1), 2, "these cursors hold no member")
		} else {
			require.ErrorIs(t, err, skiplist.ErrUnsupportedMember)
		}
	}
	z := skiplist.NewFunc[unmarshalable, int](func(a, b unmarshalable) int { return a.id - b.id }, skiplist.Config{})
	mustAdd(t, z, unmarshalable{}, 1)
	_, err := z.MarshalBinary()
	require.ErrorIs(t, err, errRefused)
}

func TestLoadingIntoTheWrongSet(t *testing.T) {
	natural := envelopetest.Marshal(t, setOf(t, skiplist.Config{}, "a b", 300, 300))
	custom := skiplist.NewFunc[string, int](func(a, b string) int { return cmp.Compare(b, a) }, skiplist.Config{})
	mustAdd(t, custom, "a", 1)
	mustAdd(t, custom, "b", 1)
	customData := envelopetest.Marshal(t, custom)
	other := skiplist.NewFunc[string, int](cmp.Compare, skiplist.Config{})
	for want, err := range map[string]error{
		"members are strings, not int":            new(intSet).UnmarshalBinary(natural),
		"scores are signed integers, not float64": new(textSet).UnmarshalBinary(natural),
		"300 is no valid int8":                    new(skiplist.SortedSet[string, int8]).UnmarshalBinary(natural),
		"one from New":                            custom.UnmarshalBinary(natural),
		"one from NewFunc":                        new(skiplist.SortedSet[string, int]).UnmarshalBinary(customData),
		"another compare function":                other.UnmarshalBinary(customData),
	} {
		require.ErrorIs(t, err, skiplist.ErrCorrupt)
		require.ErrorContains(t, err, want)
	}
}

func TestByteArraysLoadAtTheirOwnLength(t *testing.T) {
	short := skiplist.NewFunc[[2]byte, int](func(a, b [2]byte) int { return bytes.Compare(a[:], b[:]) }, skiplist.Config{})
	long := skiplist.NewFunc[[3]byte, int](func(a, b [3]byte) int { return bytes.Compare(a[:], b[:]) }, skiplist.Config{})
	mustAdd(t, short, [2]byte{1, 2}, 1)
	require.ErrorContains(t, long.UnmarshalBinary(envelopetest.Marshal(t, short)), "2 bytes are no [3]uint8")
}

func TestLoaderChecksStructure(t *testing.T) {
	const byArrival, unsigned, signed = 2, 2, 1
	for want, payload := range map[string][]byte{
		"":               {0, unsigned, unsigned, 2, 5, 1, 5, 2},
		"comes twice":    {0, unsigned, unsigned, 2, 5, 1, 6, 1},
		"out of order":   {0, unsigned, unsigned, 2, 5, 2, 5, 1},
		"is out of":      {byArrival, unsigned, unsigned, 2, 9, 5, 1, 3, 5, 2, 3},
		"arrival 9 of 9": {byArrival, unsigned, unsigned, 1, 9, 5, 1, 9},
		"over the limit": {byArrival, unsigned, unsigned, 0, 255, 255, 255, 255, 255, 255, 255, 255, 255, 1},
		"claims 99":      {0, unsigned, unsigned, 99, 5, 1},
		"unknown flags":  {8, unsigned, unsigned, 0},
		"unknown form":   {0, 99, signed, 0},
	} {
		data, err := envelope.Format{Kind: envelope.SortedSet, Version: 1}.Append(nil, func(e *envelope.Encoder) error {
			e.Raw(payload)
			return nil
		})
		require.NoError(t, err)
		if err = new(skiplist.SortedSet[uint, uint]).UnmarshalBinary(data); want == "" {
			require.NoError(t, err)
		} else {
			require.ErrorIs(t, err, skiplist.ErrCorrupt)
			require.ErrorContains(t, err, want)
		}
	}

	data := envelopetest.Marshal(t, setOf(t, skiplist.Config{}, "a", inf))
	data = envelopetest.Reseal(bytes.Replace(data, []byte{0xf0, 0x7f}, []byte{0xf8, 0x7f}, 1))
	require.ErrorContains(t, new(textSet).UnmarshalBinary(data), "NaN")
}

func TestCursorsSurviveChanges(t *testing.T) {
	rng := newRand()
	for round := range 8 {
		const n = 300
		z := numbered(t, configs[round%4], n, func(int) int { return rng.IntN(4) })
		everything := func() skiplist.Range[int, int] {
			return []skiplist.Range[int, int]{z.Range(), z.Range().Reverse()}[round/4]
		}
		due, moved := keysOf(everything().All()), map[int]bool{}
		var seen []int
		for cursor := ""; ; {
			page, next, err := everything().Page(cursor, 7)
			require.NoError(t, err)
			for _, e := range page {
				seen = append(seen, e.Member)
			}
			if cursor = next; cursor == "" {
				break
			}
			require.Equal(t, cursor, url.QueryEscape(cursor))
			for _, member := range []int{page[6].Member, rng.IntN(2 * n)} {
				moved[member] = true
				if z.Remove(member); rng.IntN(2) == 0 {
					mustAdd(t, z, member, rng.IntN(4))
				}
			}
			data := envelopetest.Marshal(t, z)
			z = new(intSet)
			require.NoError(t, z.UnmarshalBinary(data))
		}
		isMoved := func(member int) bool { return moved[member] }
		require.Equal(t, slices.DeleteFunc(due, isMoved), slices.DeleteFunc(seen, isMoved))
	}
}

func TestCursorFormatIsStable(t *testing.T) {
	const cursor = "QVNITCEAAQANAAAAAAAAAAAEAwAAAAAAAABAAWINUb2CID51jg"
	z := setOf(t, skiplist.Config{}, "a b c", 1.0, 2, 3)
	_, next, err := z.Range().Page("", 2)
	require.NoError(t, err)
	require.Equal(t, cursor, next)
}

func TestBadCursors(t *testing.T) {
	z := setOf(t, skiplist.Config{}, "a b c", 1.0, 2, 3)
	_, good, err := z.Range().Page("", 1)
	require.NoError(t, err)
	_, otherOrder, _ := setOf(t, skiplist.Config{Descending: true}, "a b", 1.0, 2).Range().Page("", 1)
	_, otherType, _ := setOf(t, skiplist.Config{}, "a b", 1, 2).Range().Page("", 1)
	for _, cursor := range []string{"?", "0", good[:len(good)-4], good + "AAAA", otherOrder, otherType} {
		_, _, err := z.Range().Page(cursor, 1)
		require.ErrorIs(t, err, skiplist.ErrCorrupt, cursor)
	}
	_, _, err = z.Range().Page("", 0)
	require.ErrorContains(t, err, "page size is 0")
}

func fuzzSets[M comparable, S skiplist.Score](f *testing.F, samples ...*skiplist.SortedSet[M, S]) {
	envelopetest.Fuzz(f, func() *skiplist.SortedSet[M, S] { return new(skiplist.SortedSet[M, S]) },
		func(t *testing.T, z *skiplist.SortedSet[M, S]) {
			require.NoError(t, z.CheckInvariants())
			mustAdd(t, z, *new(M), 1)
			z.PopLast()
			require.NoError(t, z.CheckInvariants())
			require.Len(t, readPages(t, z.Range(), 9), z.Len())
		}, samples...)
}

func FuzzLoadStrings(f *testing.F) {
	fuzzSets(f, sampleSet(f, configs[0], 2), sampleSet(f, configs[3], 20))
}

func FuzzLoadIntegers(f *testing.F) {
	fuzzSets(f, numbered(f, configs[1], 3, itself), numbered(f, configs[2], 70, func(member int) int { return member % 3 }))
}

func FuzzCursor(f *testing.F) {
	sets := []*textSet{sampleSet(f, configs[0], 100), sampleSet(f, configs[3], 100)}
	for _, z := range sets {
		_, cursor, _ := z.Range().Page("", 9)
		data, err := base64.RawURLEncoding.DecodeString(cursor)
		require.NoError(f, err)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, z := range sets {
			page, _, err := z.Range().Page(base64.RawURLEncoding.EncodeToString(envelopetest.Reseal(data)), z.Len())
			if err != nil {
				require.ErrorIs(t, err, skiplist.ErrCorrupt)
			}
			requireSame(t, entriesOf(z)[z.Len()-len(page):], page)
		}
	})
}
