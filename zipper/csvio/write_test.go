package csvio_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/csvio"
)

func january(day int) time.Time { return time.Date(2024, 1, day, 0, 0, 0, 0, time.UTC) }

// staff has a column that comes later, a NULL that becomes "", and a deletion.
func staff(t *testing.T) *zipper.Table[string, zipper.Record] {
	table := new(zipper.Table[string, zipper.Record])
	for i, file := range []string{"id,name\n1,Ann\n2,\"B,\"\"o\"\"\"\n", "ID,Note,NAME\n1,,Ann\n", "id,name,note\n1,Ann,\"\"\n"} {
		_, err := table.Merge(january(1+10*i), csvio.ReadRows[string, zipper.Record](strings.NewReader(file), byID), zipper.MergeOptions{})
		require.NoError(t, err)
	}
	return table
}

func TestHistoryRoundTrip(t *testing.T) {
	for want, cfg := range map[string]csvio.Config{
		`id,name,note,valid_from,valid_to,version
1,Ann,,2024-01-01,2024-01-21,1
1,Ann,"",2024-01-21,9999-12-31,2
2,"B,""o""",,2024-01-01,2024-01-11,1
`: {},
		`note;id;name;start;end;n
\N;1;Ann;2024-01-01;2024-01-20;1
;1;Ann;2024-01-21;;2
\N;2;"B,""o""";2024-01-01;2024-01-10;1
`: {
			Separator: ';', Null: `\N`, Columns: []string{"note", "id", "name"}, EmptyOpenEnd: true, InclusiveEnd: true,
			FromColumn: "start", ToColumn: "end", NumberColumn: "n",
		},
	} {
		cfg.Key = byID.Key
		var out strings.Builder
		table, back := staff(t), new(zipper.Table[string, zipper.Record])
		require.NoError(t, csvio.WriteHistory(&out, table, cfg))
		require.Equal(t, want, out.String())
		require.NoError(t, back.Import(csvio.ReadVersions[string, zipper.Record](strings.NewReader(want), cfg)))
		same := func(a, b zipper.Version[string, zipper.Record]) bool {
			return a.Key == b.Key && a.Value.Equal(b.Value) && a.From.Equal(b.From) && a.To.Equal(b.To) && a.Number == b.Number
		}
		require.True(t, slices.EqualFunc(slices.Collect(table.All()), slices.Collect(back.All()), same))
	}
}

func TestOpenEndIsForeverInAnyZone(t *testing.T) {
	for _, end := range []string{
		"", "9999-12-31", "9999/12/31", "9999-12-31 23:59:59.999", "9999-12-31T00:00:00+08:00", "9999-12-30T16:00:00-08:00",
	} {
		file := "key,value,valid_from,valid_to\n1,x,2024-01-01T08:00:00+08:00," + end
		versions, err := collect(csvio.ReadVersions[int, string](strings.NewReader(file), csvio.Config{InclusiveEnd: true}))
		require.NoError(t, err)
		require.Equal(t, []zipper.Version[int, string]{{Key: 1, Value: "x", From: january(1), To: zipper.Forever}}, versions)
	}
}

func TestFaultyHistories(t *testing.T) {
	const header = "key,value,valid_from,valid_to,version\n"
	for file, message := range map[string]string{
		"key,value,valid_to\n":                      `line 1: there is no column "valid_from"; set FromColumn`,
		header + "1,x,01/02/2024,,1":                "line 2, column 3 (valid_from)",
		header + "1,x,2024-01-05,2024-01-03,1":      "line 2, column 4 (valid_to): zipper: the period",
		header + "1,x,2024-01-05,2024-01-06 12:00,": "is not a date, as InclusiveEnd needs",
		header + "1,x,2024-01-05,,0":                "line 2, column 5 (version)",
	} {
		_, err := collect(csvio.ReadVersions[int, string](strings.NewReader(file), csvio.Config{InclusiveEnd: true}))
		require.ErrorContains(t, err, message)
	}
}

func TestWriteAsOf(t *testing.T) {
	var out strings.Builder
	require.NoError(t, csvio.WriteAsOf(&out, staff(t), january(25), csvio.Config{Key: byID.Key, Ignore: []string{"name"}}))
	require.Equal(t, "id,note\n1,\"\"\n", out.String())
	out.Reset()
	require.NoError(t, csvio.WriteAsOf(&out, staff(t), january(-5), byID))
	require.Equal(t, "id\n", out.String())
}

func TestStructRoundTrip(t *testing.T) {
	rows := []zipper.Row[int, employee]{
		{Key: 1, Value: employee{1, "a\r\nb", -1, january(1).Add(time.Nanosecond), new("")}},
		{Key: 2, Value: employee{2, "", 0, january(2), nil}},
	}
	cfg := csvio.Config{Key: []string{"ID"}, Columns: []string{"Hire Date"}}
	var out strings.Builder
	require.NoError(t, csvio.WriteRows(&out, zipper.Rows(rows), cfg))
	require.Equal(t, "ID,Hire Date,name,grade,email\n1,2024-01-01T00:00:00.000000001Z,\"a\r\nb\",-1,\"\"\n2,2024-01-02,,0,\n", out.String())
	back, err := collect(csvio.ReadRows[int, employee](strings.NewReader(out.String()), cfg))
	require.NoError(t, err)
	require.Equal(t, rows, back)
}

type failingWriter struct{ err error }

func (w failingWriter) Write([]byte) (int, error) { return 0, w.err }

func TestWritingLosesNothingSilently(t *testing.T) {
	failure := errors.New("disk full")
	require.ErrorIs(t, csvio.WriteHistory(failingWriter{failure}, staff(t), byID), failure)
	require.ErrorIs(t, csvio.WriteRows(io.Discard, func(yield func(zipper.Row[int, zipper.Record], error) bool) {
		yield(zipper.Row[int, zipper.Record]{}, failure)
	}, byID), failure)
	require.ErrorIs(t, csvio.WriteRows(io.Discard, zipper.Rows([]zipper.Row[int, string]{{Value: "\xff"}}), byID), csvio.ErrEncoding)

	require.ErrorContains(t, csvio.WriteHistory(io.Discard, staff(t), csvio.Config{Columns: []string{"name"}}), `"note" is not among`)
	require.ErrorContains(t, csvio.WriteHistory(io.Discard, staff(t), csvio.Config{ToColumn: "Note"}), "both named")
	rows := zipper.Rows([]zipper.Row[int, employee]{{Key: 1, Value: employee{ID: 2}}})
	require.ErrorContains(t, csvio.WriteRows(io.Discard, rows, byID), "in both the key and the value")
	require.ErrorContains(t, csvio.WriteRows(io.Discard, rows, csvio.Config{Columns: []string{"age"}}), `Columns has "age"`)

	table := staff(t)
	require.NoError(t, table.DeletePortion("1", january(25).Add(time.Hour), zipper.Forever))
	require.ErrorContains(t, csvio.WriteHistory(io.Discard, table, csvio.Config{InclusiveEnd: true}), `whole days in UTC (key "1")`)
}

func TestLongOutput(t *testing.T) {
	rows := make([]zipper.Row[int, string], 5000)
	for i := range rows {
		rows[i] = zipper.Row[int, string]{Key: i, Value: fmt.Sprint("value § ", i)}
	}
	var out strings.Builder
	cfg := csvio.Config{Separator: '§'}
	require.NoError(t, csvio.WriteRows(&out, zipper.Rows(rows), cfg))
	back, err := collect(csvio.ReadRows[int, string](strings.NewReader(out.String()), cfg))
	require.NoError(t, err)
	require.Equal(t, rows, back)
}

func TestCellsThatNeedQuotes(t *testing.T) {
	rows := []zipper.Row[string, *int]{{Key: "", Value: nil}, {Key: " ", Value: new(-1)}, {Key: "-1", Value: new(0)}}
	for _, cfg := range []csvio.Config{{}, {Null: "-1"}, {Separator: '-'}} {
		var out strings.Builder
		require.NoError(t, csvio.WriteRows(&out, zipper.Rows(rows), cfg))
		back, err := collect(csvio.ReadRows[string, *int](strings.NewReader(out.String()), cfg))
		require.NoError(t, err)
		require.Equal(t, rows, back)
	}
}
