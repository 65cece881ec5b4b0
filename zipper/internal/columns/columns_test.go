package columns

import (
	"database/sql"
	"math"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/zipper"
)

type (
	day   time.Time
	audit struct{ ChangedBy string }
	every struct {
		audit
		HomeURLPath string
		Renamed     int8 `zipper:"Level"`
		Skipped     int  `zipper:"-"`
		Small       uint16
		Large       uint64
		Share       float32
		Active      bool
		Hired       time.Time
		Left        *day
		Nick        sql.NullString
		Photo       []byte
		Digest      [2]byte
		Host        netip.Addr
		GroupIDs    []int
		secret      int
	}
)

func throughText[T any](t *testing.T, l *Layout[T], value T) (back T, texts []string) {
	t.Helper()
	cells := make([]Cell, len(l.Columns))
	require.NoError(t, l.Split(&value, cells))
	for i, column := range l.Columns {
		text := "NULL"
		if cells[i].Valid {
			var err error
			text = column.Format(cells[i])
			cells[i], err = column.Parse(text)
			require.NoError(t, err)
		}
		texts = append(texts, text)
	}
	require.NoError(t, l.Join(&back, cells))
	return back, texts
}

func TestStruct(t *testing.T) {
	l, err := For[every]()
	require.NoError(t, err)
	require.Equal(t, []string{
		"changed_by", "home_url_path", "Level", "small", "large", "share", "active", "hired", "left",
		"nick", "photo", "digest", "host", "group_ids",
	}, l.Names())
	require.Equal(t, []string{"secret"}, l.Hidden)

	left := day(time.Date(2020, 2, 29, 0, 0, 0, 0, time.UTC))
	full := every{
		audit{"ann"}, " x ", -8, 0, 7, math.MaxUint64, 0.1, true, time.Date(2001, 2, 3, 4, 5, 6, 7, time.UTC), &left,
		sql.NullString{Valid: true}, []byte{0, 255}, [2]byte{1, 2}, netip.MustParseAddr("::1"), []int{}, 0,
	}
	back, texts := throughText(t, l, full)
	require.Equal(t, full, back)
	require.Equal(t, []string{
		"ann", " x ", "-8", "7", "18446744073709551615", "0.1", "true", "2001-02-03T04:05:06.000000007Z", "2020-02-29",
		"", "AP8=", "AQI=", "::1", "[]",
	}, texts)

	for _, value := range []every{{}, {Share: math.MaxFloat32}} {
		back, _ = throughText(t, l, value)
		require.Equal(t, value, back)
	}
}

func TestTupleAndRecord(t *testing.T) {
	keys, err := ForKey[zipper.Tuple]("doc", "page")
	require.NoError(t, err)
	key, _ := throughText(t, keys, zipper.NewTuple("doc-7", ""))
	require.Equal(t, zipper.NewTuple("doc-7", ""), key)
	require.ErrorContains(t, keys.Split(new(zipper.NewTuple("a")), make([]Cell, 2)), "one part for each")

	values, err := For[zipper.Record]("Title", "Name")
	require.NoError(t, err)
	record, err := zipper.NewRecord(map[string]string{"name": "Ann"})
	require.NoError(t, err)
	back, texts := throughText(t, values, record)
	require.True(t, record.Equal(back))
	require.Equal(t, []string{"NULL", "Ann"}, texts)
	record, err = zipper.NewRecord(map[string]string{"age": "3"})
	require.NoError(t, err)
	require.ErrorContains(t, values.Split(&record, make([]Cell, 2)), `"age"`)
}

func TestRefusedTypes(t *testing.T) {
	_, err := For[struct{ F func() }]()
	require.ErrorContains(t, err, `column "f"`)
	_, err = For[audit]("a", "b")
	require.ErrorContains(t, err, "has 1 columns")
	_, err = For[struct {
		A int
		B int `zipper:"A"`
	}]()
	require.ErrorContains(t, err, "both named")
	_, err = ForKey[zipper.Tuple]()
	require.ErrorContains(t, err, "needs key columns")
}

func splitError[T any](t *testing.T, value T) error {
	l, err := For[T]()
	require.NoError(t, err)
	return l.Split(&value, make([]Cell, 1))
}

func joinError[T any](t *testing.T, cell Cell) error {
	l, err := For[T]()
	require.NoError(t, err)
	return l.Join(new(T), []Cell{cell})
}

func TestNothingChangesSilently(t *testing.T) {
	require.ErrorContains(t, splitError(t, map[string]any{"n": 1}), "would not come back")
	require.ErrorContains(t, splitError(t, []string{"\xff"}), "would not come back")
	require.ErrorContains(t, splitError(t, new([]byte)), "come back as nil")
	require.ErrorContains(t, joinError[int8](t, IntCell(128)), "128 does not fit in int8")
	require.ErrorContains(t, joinError[uint32](t, IntCell(-1)), "-1 does not fit in uint32")
	require.ErrorContains(t, joinError[float32](t, FloatCell(1e300)), "does not fit")
	require.ErrorContains(t, joinError[[2]byte](t, TextCell("abc")), "3 bytes")
}

func TestParse(t *testing.T) {
	want := time.Date(2024, 3, 4, 0, 0, 0, 0, time.UTC)
	for _, text := range []string{
		"2024-03-04", " 2024/3/4 ", "20240304", "4 Mar 2024", "04-mar-2024", "March 4, 2024", "2024-03-04 00:00",
		"2024-03-04t08:00:00+08:00", "2024-03-03 19:00:00.000-05", "2024-03-04 00:00:00 UTC",
	} {
		got, err := ParseTime(text)
		require.NoError(t, err)
		require.Equal(t, want, got, text)
	}
	for kind, text := range map[Kind]string{Time: "03/04/2024", Int: "1,234", Uint: "-1", Float: "1,5", Bool: "maybe", Bytes: "?"} {
		_, err := Column{Kind: kind}.Parse(text)
		require.ErrorContains(t, err, text)
		cell, err := Column{Kind: kind}.Parse(" ")
		require.NoError(t, err)
		require.Zero(t, cell)
	}
	require.Equal(t, Fold("hire_date"), Fold("Hire Date"))
}
