package zipper_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/zipper"
)

// record builds one from "name=text" and, for NULL, "name".
func record(t *testing.T, columns ...string) zipper.Record {
	var (
		names []string
		cells []zipper.Cell
	)
	for _, column := range columns {
		name, text, ok := strings.Cut(column, "=")
		names, cells = append(names, name), append(cells, zipper.Cell{Text: text, Null: !ok})
	}
	header, err := zipper.NewHeader(names...)
	require.NoError(t, err)
	return header.Record(cells...)
}

func TestRecordColumns(t *testing.T) {
	long := strings.Repeat("é", 400)
	r := record(t, "a", "B="+long, "c=", "d")
	for name, want := range map[string]zipper.Cell{"a": {Null: true}, "b": {Text: long}, "C": {}, "d": {Null: true}, "e": {Null: true}} {
		text, ok := r.Get(name)
		require.Equal(t, want, zipper.Cell{Text: text, Null: !ok}, name)
	}
	require.Equal(t, []string{"a", "B", "c", "d"}, r.Header().Names())
	require.Equal(t, `{a: NULL, c: ""}`, record(t, "a", "c=").String())
	require.Equal(t, "{}", zipper.Record{}.String())
	require.Panics(t, func() { zipper.Record{}.Header().Record(zipper.Cell{}) })

	_, err := zipper.NewRecord(map[string]string{"id": "", "ID": ""})
	require.ErrorContains(t, err, `columns 1 and 2 are both named "id"`)
	_, err = zipper.NewHeader("a", "")
	require.ErrorContains(t, err, "column 2 has no name")
}

func TestRecordEquality(t *testing.T) {
	groups := [][]zipper.Record{
		{{}, record(t, "a")},
		{record(t, "a="), record(t, "b", "A=")},
		{record(t, "b=")},
		{record(t, "a=x", "b=y"), record(t, "B=y", "c", "a=x")},
		{record(t, "a=X", "b=y")},
		{record(t, "a=xy", "b=")},
	}
	type holder struct{ row *zipper.Record }
	var tab zipper.Table[int, holder]
	day := 0
	for i, group := range groups {
		for n, a := range group {
			for j, others := range groups {
				for _, b := range others {
					require.Equal(t, i == j, a.Equal(b), "%v and %v", a, b)
				}
			}
			day++
			require.Equal(t, min(n, 1), merge(t, &tab, day, map[int]holder{0: {&a}}).Unchanged)
		}
	}
	except := zipper.EqualExcept("A")
	require.True(t, except(record(t, "a=x", "b=y"), record(t, "b=y", "a=z")))
	require.True(t, except(record(t, "b=y"), record(t, "b=y", "a=z")))
	require.False(t, except(record(t, "a=x"), record(t, "a=x", "b=y")))
}

func TestRecordAndTupleThroughJSON(t *testing.T) {
	row := zipper.Row[zipper.Tuple, zipper.Record]{Key: zipper.NewTuple("doc-7", ""), Value: record(t, "a", "b=", "c=007")}
	text, err := json.Marshal(row)
	require.NoError(t, err)
	require.Equal(t, `{"Key":["doc-7",""],"Value":{"a":null,"b":"","c":"007"}}`, string(text))
	var back zipper.Row[zipper.Tuple, zipper.Record]
	require.NoError(t, json.Unmarshal(text, &back))
	require.Equal(t, row, back)
	for _, bad := range []string{`{"Key":[1]}`, `{"Value":{"a":1}}`, `{"Value":{"a":"","A":""}}`} {
		require.Error(t, json.Unmarshal([]byte(bad), &back))
		require.Equal(t, row, back)
	}
}
