package csvio_test

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/csvio"
)

var byID = csvio.Config{Key: []string{"id"}}

func collect[T any](items iter.Seq2[T, error]) (all []T, err error) {
	for item, err := range items {
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, nil
}

// records reads a file, and returns each row's cells that are not NULL by their names in lower case.
func records(in io.Reader, cfg csvio.Config) (map[string]map[string]string, error) {
	rows, err := collect(csvio.ReadRows[string, zipper.Record](in, cfg))
	byKey := map[string]map[string]string{}
	for _, row := range rows {
		byKey[row.Key] = cellsOf(row.Value)
	}
	return byKey, err
}

func cellsOf(record zipper.Record) map[string]string {
	cells := map[string]string{}
	for name, cell := range record.All() {
		if !cell.Null {
			cells[strings.ToLower(name)] = cell.Text
		}
	}
	return cells
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "id,name,land\n007,\"Lee, Ann\",NA\n8, Bö ,\n"
	want := map[string]map[string]string{"007": {"name": "Lee, Ann", "land": "NA"}, "8": {"name": " Bö "}}
	for name, file := range map[string]string{
		"clean":             clean,
		"byte-order mark":   "\ufeff" + clean,
		"CRLF":              strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                strings.ReplaceAll(clean, "\n", "\r"),
		"CR CR LF":          strings.ReplaceAll(clean, "\n", "\r\r\n"),
		"CR, and LF last":   strings.ReplaceAll(clean, "\n", "\r") + "\n",
		"quotes, CR CR LF":  "id,name,\"land\"\r\r\n007,\"Lee, Ann\",\"NA\"\r\r\n8,\" Bö \",\r\r\n",
		"spaced and padded": "id, name, land,\n007, \"Lee, Ann\", NA,\n8,  \" Bö \", ,\n",
		"dated title":       "Exported,Monday,,\nid,name,land,note\n007,\"Lee, Ann\",NA,\n8, Bö ,,\n",
		"no last line end":  strings.TrimSuffix(clean, "\n"),
		"semicolons":        "id;name;land\n007;Lee, Ann;NA\n8; Bö ;\n",
		"Excel's hint":      "sep=;\nid;name;land\n007;Lee, Ann;NA\n8; Bö ;\n",
		"tabs":              "id\tname\tland\n007\tLee, Ann\tNA\n8\t Bö \t\n",
		"bars":              "id|name|land\n007|Lee, Ann|NA\n8| Bö |\n",
		"blank rows":        "\n,,\nid,name,land\n\n \n007,\"Lee, Ann\",NA\n,,\n8, Bö ,\n,,,,\n\n",
		"reordered":         "land,id,name\nNA,007,\"Lee, Ann\"\n,8, Bö \n",
		"letter case":       " ID , Name,LAND\n007,\"Lee, Ann\",NA\n8, Bö ,\n",
		"spaced":            "id, name, land\n007, \"Lee, Ann\", NA\n8,  \" Bö \", \n",
		"title":             "Staff,,\nAs of Monday\n\n" + clean,
		"title with inches": "5\" disks\n" + clean,
		"empty columns":     ",id,name,land,,\n,007,\"Lee, Ann\",NA,,\n,8, Bö ,\n",
		"all quoted":        "\ufeff\"id\",\"name\",\"land\"\n\"007\",\"Lee, Ann\",\"NA\"\n\"\",\"\",\"\"\n\"8\",\" Bö \",\"\"\n",
	} {
		t.Run(name, func(t *testing.T) {
			got, err := records(iotest.OneByteReader(strings.NewReader(file)), byID)
			require.NoError(t, err)
			require.Equal(t, want, got)
		})
	}
}

func TestTextStaysAsWritten(t *testing.T) {
	got, err := records(strings.NewReader("id,\"two\nlines\",b\r\n\r\n1,\"a\r\n\"\"b\"\"\n\",\"\"\r\n2,null,1.50\r\n"), byID)
	require.NoError(t, err)
	require.Equal(t, map[string]map[string]string{
		"1": {"two\nlines": "a\r\n\"b\"\n", "b": ""},
		"2": {"two\nlines": "null", "b": "1.50"},
	}, got)
}

func TestLineBreaksInQuotesSurviveAnyLineEnd(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r", "\r\r\n"} {
		file := strings.Join([]string{"a,id", "\"w\nx\",1", "\"y\rz\r\r\n\",2", ""}, end)
		got, err := records(strings.NewReader(file), byID)
		require.NoError(t, err, "%q", end)
		require.Equal(t, map[string]map[string]string{"1": {"a": "w\nx"}, "2": {"a": "y\rz\r\r\n"}}, got, "%q", end)
	}
}

func TestOptions(t *testing.T) {
	cfg := csvio.Config{Key: byID.Key, Ignore: []string{"loaded_at", ""}, Separator: '§', Null: "NA", PadShortRows: true, SkipLines: 1}
	got, err := records(strings.NewReader("a§b§c§d§e\n§id§Loaded At§a§b\n0§NA§x§NA§\"NA\"\n1§2§x§\n"), cfg)
	require.NoError(t, err)
	require.Equal(t, map[string]map[string]string{"NA": {"b": "NA"}, "2": {"a": ""}}, got)

	for field, cfg := range map[string]csvio.Config{
		"Separator": {Separator: '"'}, "Null": {Null: "a,b"}, "SkipLines": {SkipLines: -1},
		"Key": {Key: []string{"a", "b"}}, "Ignore": {Ignore: []string{"KEY"}},
	} {
		_, err := records(strings.NewReader("key\n1\n"), cfg)
		require.ErrorContains(t, err, field)
	}
}

func TestFaultsNameTheirPlace(t *testing.T) {
	for _, c := range []struct {
		file, message string
		cause         error
	}{
		{"", "line 1: the file is empty", nil},
		{"\nname,land\nAnn,NA\n", `line 2: found no header with the key columns ["id"]; the file starts "name,land"`, nil},
		{"Title\n\nid,a,b\n1,\"x\ny\",2\n2,x\n", "line 6, column 3 (b): the row is shorter", csvio.ErrShortRow},
		{"id,a,b\n1,\"x\ny\",\xff\n", "line 3, column 3 (b)", csvio.ErrEncoding},
		{"id,a\n1,x,\n", "line 2, column 3: the row is longer", csvio.ErrLongRow},
		{"id,a\n1,x\n2,B\xf6\n", "line 3, column 2 (a): the text is not UTF-8", csvio.ErrEncoding},
		{"\xff\xfei\x00d\x00\n\x00", "line 1: the text is not UTF-8", csvio.ErrEncoding},
		{"id,a;id\n", "line 1: the separator is ambiguous", csvio.ErrSeparator},
		{"id,a\n1,\"open\n2,x\n", "line 2, column 2 (a): extraneous or missing", nil},
		{"id,a,A\n", "line 1, column 3 (A): column 2 has this name too", nil},
		{"i_d,I-D\n", `line 1, column 1 (i_d): both this and column 2 may be "id"`, nil},
		{",id\n0,1\n", `line 2, column 1: "0" is in a column that has no name`, nil},
		{"1,x\nid,a\n", "line 1: this may be a row, but the header is on line 2", nil},
		{"id,a\n1,x\nid,a\n", "line 3: the header comes again", nil},
		{"id,a\n1,x\n\ufeffid,a\n2,y\n", "line 3: the header comes again", nil},
		{"id ,a \n1,x\nid ,a \n", "line 3: the header comes again", nil},
		{"1,x,\n2,y,\nid,a,b\nk,z,\n", "line 1: this may be a row, but the header is on line 3", nil},
		{"id,a\n1,x\n,total\n", "line 3, column 1 (id): the key is empty", nil},
	} {
		t.Run(c.message, func(t *testing.T) {
			_, err := records(strings.NewReader(c.file), byID)
			require.ErrorContains(t, err, c.message)
			require.ErrorAs(t, err, new(*csvio.Error))
			if c.cause != nil {
				require.ErrorIs(t, err, c.cause)
			}
		})
	}
}

func TestFailingSource(t *testing.T) {
	for _, failure := range []error{errors.New("disk"), fmt.Errorf("link lost: %w", io.EOF)} {
		for _, start := range []string{"", "id,", "id,a\n1,x\n", "id,a\n1,x"} {
			_, err := records(io.MultiReader(strings.NewReader(start), iotest.ErrReader(failure)), byID)
			require.ErrorIs(t, err, failure)
		}
	}
}

func TestReaderReadsOnce(t *testing.T) {
	cfg := csvio.Config{Key: []string{"page", "doc"}, Ignore: []string{"b"}}
	r, err := csvio.NewReader[zipper.Tuple, zipper.Record](strings.NewReader("a,Doc,b,Page\nx,doc-7,,12\ny,doc-71,,\n"), cfg)
	require.NoError(t, err)
	require.Equal(t, []string{"a", "Doc", "Page"}, r.Header())
	rows, err := collect(r.Rows())
	require.NoError(t, err)
	require.Equal(t, `[{("12", "doc-7") {a: "x"}} {("", "doc-71") {a: "y"}}]`, fmt.Sprint(rows))
	_, err = collect(r.Rows())
	require.ErrorContains(t, err, "read already")
}

type employee struct {
	ID       int
	Name     string
	Level    int8 `zipper:"grade"`
	HireDate time.Time
	Email    *string
}

func TestStructs(t *testing.T) {
	read := func(file string) ([]zipper.Row[int, employee], error) {
		return collect(csvio.ReadRows[int, employee](strings.NewReader(file), byID))
	}
	rows, err := read("Hire Date;GRADE;name;id\n4 Mar 2024; 3;;007\n")
	require.NoError(t, err)
	hired := time.Date(2024, 3, 4, 0, 0, 0, 0, time.UTC)
	require.Equal(t, []zipper.Row[int, employee]{{Key: 7, Value: employee{7, "", 3, hired, nil}}}, rows)

	more, err := read("id, name, grade, hire_date, email, remarks\n7, , 3, 2024-03-04, , not a field\n")
	require.NoError(t, err)
	require.Equal(t, rows, more)

	const header = "id,name,grade,hire_date\n"
	for file, message := range map[string]string{
		header + "x,Ann,3,2024-03-04\n":   `line 2, column 1 (id): "x" is not a 64-bit whole number`,
		header + "1,Ann,300,2024-03-04\n": "line 2, column 3 (grade): 300 does not fit in int8",
		header + "1,Ann,,2024-03-04\n":    "line 2, column 3 (grade): the cell is empty",
		header + "1,Ann,3,03/04/2024\n":   `line 2, column 4 (hire_date): "03/04/2024" is not a time`,
		"id,name,grade,hire_date,mail\n":  `line 1: there is no column "email", unless it is one of ["mail"]`,
		"id,grade,hire_date\n":            `line 1: there is no column "name"`,
	} {
		_, err := read(file)
		require.ErrorContains(t, err, message)
	}
}

func TestStructKeyAndPlainValue(t *testing.T) {
	type page struct{ Doc, Page string }
	rows, err := collect(csvio.ReadRows[page, float64](strings.NewReader("page,price,doc\n12,1.5,doc-7\n"), csvio.Config{}))
	require.NoError(t, err)
	require.Equal(t, []zipper.Row[page, float64]{{Key: page{"doc-7", "12"}, Value: 1.5}}, rows)
}

func FuzzRead(f *testing.F) {
	f.Add("id,a\n1,\"x\r\n\"\"\"\n\"\",\"\"\n", false)
	f.Add("\ufeffTitle\r\n\"id\";b;\r\n\r\n1;\"\";\r\n2", true)
	f.Add("id\tvalid_from\tvalid_to\tversion\r1\t2020-01-01\t\t2\r", true)
	f.Fuzz(func(t *testing.T, file string, pad bool) {
		cfg := csvio.Config{Key: []string{"id"}, PadShortRows: pad}
		var table zipper.Table[string, zipper.Record]
		if table.Import(csvio.ReadVersions[string, zipper.Record](strings.NewReader(file), cfg)) != nil {
			require.Zero(t, table.Horizon())
		}
		rows, err := collect(csvio.ReadRows[string, zipper.Record](strings.NewReader(file), cfg))
		if err != nil {
			require.ErrorAs(t, err, new(*csvio.Error))
			return
		}
		var out strings.Builder
		require.NoError(t, csvio.WriteRows(&out, zipper.Rows(rows), cfg))
		cfg.Separator = ','
		back, err := collect(csvio.ReadRows[string, zipper.Record](strings.NewReader(out.String()), cfg))
		require.NoError(t, err, out.String())
		require.Equal(t, fmt.Sprint(rows), fmt.Sprint(back))
	})
}
