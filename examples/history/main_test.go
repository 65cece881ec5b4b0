package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"example.com/ashlar.git/zipper"
)

// A desk is a folder with a SQLite history in it.
type desk struct {
	*testing.T
	db string
}

func newDesk(t *testing.T) desk { return desk{t, filepath.Join(t.TempDir(), "a #1 100%.db")} }

// try runs a command line, with input on standard input.
func (d desk) try(line, input string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	args := strings.Fields(line)
	status = run(d.Context(), append([]string{args[0], "--db", d.db}, args[1:]...), strings.NewReader(input), &out, &errs)
	return status, out.String(), errs.String()
}

func (d desk) run(line, input string) string {
	d.Helper()
	status, stdout, stderr := d.try(line, input)
	require.Zero(d, status, stderr)
	return stdout
}

const (
	january  = "name,id,title\nAnn,1,manager\nBob,2,clerk\n"
	february = "id,name,role,version\n1,Ann,director,7\n3,\"Cat, Jr\",,\n"
)

func TestCommands(t *testing.T) {
	d := newDesk(t)
	file := filepath.Join(t.TempDir(), "february.csv")
	require.NoError(t, os.WriteFile(file, []byte(february), 0o600))
	require.Equal(t, "2 inserted, 0 updated, 0 deleted, 0 unchanged\n", d.run("merge --key ID --at 2024-01-01 -", january))

	var stdout, stderr strings.Builder
	require.Zero(t, run(t.Context(), []string{"merge", file, "--db", d.db, "--at", "2024-02-01T08:00:00+08:00"}, nil, &stdout, &stderr))
	require.Equal(t, "1 inserted, 1 updated, 1 deleted, 0 unchanged\n", stdout.String())
	require.Equal(t, "history: new columns: role, version\nhistory: columns that are gone, and so NULL: title\n", stderr.String())

	for line, want := range map[string]string{
		"asof --at 2023-01-01":               "name,id,title\n",
		"asof --at 2024-01-31":               january,
		"asof --at 2024-02-01":               february,
		"asof":                               february,
		"asof --at 2024-01-01 --all-columns": "id,name,title,role,version\n1,Ann,manager,,\n2,Bob,clerk,,\n",
		"snapshots":                          "at,file\n2024-01-01T00:00:00Z,standard input\n2024-02-01T00:00:00Z,february.csv\n",
		"show 2": "id,name,title,role,version,valid_from,valid_to,history_version\n" +
			"2,Bob,clerk,,,2024-01-01,2024-02-01,1\n",
		"export --inclusive-end --empty-open-end": `id,name,title,role,version,valid_from,valid_to,history_version
1,Ann,manager,,,2024-01-01,2024-01-31,1
1,Ann,,director,7,2024-02-01,,2
2,Bob,clerk,,,2024-01-01,2024-01-31,1
3,"Cat, Jr",,,,2024-02-01,,1
`,
		"diff --from 2024-01-01": `id,change,column,before,after
1,updated,title,manager,
1,updated,role,,director
1,updated,version,,7
2,deleted,name,Bob,
2,deleted,title,clerk,
3,inserted,name,,"Cat, Jr"
`,
	} {
		require.Equal(t, want, d.run(line, ""), line)
	}
	d.run("withdraw --at 2024-02-01", "")
	require.Equal(t, january, d.run("asof", ""))
}

func TestCompositeKey(t *testing.T) {
	d := newDesk(t)
	d.run("merge --key doc_id,page --at 2024-01-01 -", "Page,Doc ID\n12,doc-7\n2,doc-71\n")
	counts := d.run("merge --key page,docid --at 2024-01-02 -", "doc-id,PAGE\ndoc-7,12\n")
	require.Equal(t, "0 inserted, 0 updated, 1 deleted, 1 unchanged\n", counts)
	require.Equal(t, "Doc ID,PAGE\ndoc-7,12\n", d.run("asof", ""))
	require.Equal(t, "Doc ID,Page,change,column,before,after\ndoc-71,2,deleted,,,\n", d.run("diff --from 2024-01-01", ""))
	require.Contains(t, d.run("show -- doc-71 2", ""), "2024-01-02")
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	d := newDesk(t)
	d.run("merge --key id --at 2024-01-01 -", "id,name\n007,Zoë\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("id\tname\r\n007\tZoë\r\n")
	require.NoError(t, err)
	for flags, file := range map[string]string{
		"":                           "\ufeffStaff list\r\n\r\nNAME;ID\r\nZoë;007\r\n;\r\n",
		"--separator tab":            utf16,
		"--encoding windows-1252":    "id,name\n007,Zo\xeb\n",
		"--ignore exported":          "id,name,exported\n007,Zoë,today\n",
		"--pad-short-rows":           "id,name,extra\n007,Zoë\n",
		"--null NA":                  "id,name,extra\n007,Zoë,NA\n",
		"--skip-lines 1 --key id":    "id,report\nid,name\n007,Zoë\n",
		"--max-deleted 25% --key id": "id,name\n007,Zoë",
	} {
		require.Equal(t, "0 inserted, 0 updated, 0 deleted, 1 unchanged\n", d.run("merge --at 2024-01-02 - "+flags, file), flags)
	}
}

func TestRefusalsChangeNothing(t *testing.T) {
	d, rows := newDesk(t), "id,name\n"
	for i := range 200 {
		rows += fmt.Sprintf("%03d,x\n", i)
	}
	d.run("merge --key id --at 2024-01-01 -", rows)
	before, err := os.ReadFile(d.db)
	require.NoError(t, err)
	const merge = "merge --at 2024-01-02 - "
	for _, c := range []struct {
		line, input string
		status      int
		want        string
	}{
		{merge, "id,other\n001,x\n", 1, "199 of 200 keys.*raise --max-deleted"},
		{merge + "--max-deleted 0", rows[:len(rows)-11*6], 1, "11 of 200"},
		{merge, "id,name\n", 1, "empty.*--max-deleted 1"},
		{merge, "", 1, "the file is empty"},
		{merge, rows + "007,y\n", 1, `row 201 .*"007".*remove one`},
		{merge, rows + "200\n", 1, "line 202.*--pad-short-rows"},
		{merge, rows + "200,a,b\n", 1, "line 202.*quoted"},
		{merge, rows + "200,\xe9\n", 1, "line 202.*--encoding"},
		{merge + "--encoding utf-8", "\ufeff" + rows + "200,\xe9\n", 1, "line 202.*--encoding"},
		{merge + "--key name", rows, 1, `key is "id"`},
		{merge + "--table other", rows, 2, "needs --key"},
		{merge + "--table other --key name", rows, 1, "duplicate key"},
		{merge + "--max-deleted 25", rows, 2, "from 0 to 1"},
		{merge + "--dry-run", "id,new\n" + rows[8:], 0, "new columns: new"},
		{"merge -", rows, 2, "--at is missing"},
		{"merge --at 01/02/2024 -", rows, 2, "2024-12-31"},
		{"asof --table other", "", 1, "no history"},
		{"asof 2024-01-01", "", 2, "only flags"},
		{"asof --db oracle://x", "", 2, "postgres://"},
		{"show 7", "", 1, `no key \("7"\)`},
		{"withdraw --at 2024-01-02", "", 1, "history snapshots"},
		{"frobnicate", "", 2, "usage"},
	} {
		status, _, stderr := d.try(c.line, c.input)
		require.Equal(t, c.status, status, c.line)
		require.Regexp(t, c.want, stderr, c.line)
	}
	after, err := os.ReadFile(d.db)
	require.NoError(t, err)
	require.Equal(t, before, after)
}

func TestOnlyAMergeCreatesTheFile(t *testing.T) {
	d := newDesk(t)
	require.Contains(t, d.run("merge --key id --at 2024-01-01 --dry-run -", january), "2 inserted")
	for _, line := range []string{"asof", "merge --key missing --at 2024-01-01 -"} {
		status, _, _ := d.try(line, january)
		require.Equal(t, 1, status)
	}
	require.NoFileExists(t, d.db)
}

func TestProgress(t *testing.T) {
	var terminal strings.Builder
	p := &progress{out: &terminal, read: 5, size: 10}
	for _, err := range p.watch(zipper.Rows(make([]zipper.Row[zipper.Tuple, zipper.Record], 3))) {
		require.NoError(t, err)
		require.Contains(t, terminal.String(), "\rread 0 rows (50%)")
	}
	p.clear()
	require.Regexp(t, "\rcomparing 3 rows with the history\r +\r$", terminal.String())
}
