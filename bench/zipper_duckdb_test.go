package bench

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/ashlar.git/zipper"
)

// A zipperDuck is DuckDB's command-line program with a database in memory. It
// starts on first use, and ends with the benchmark that made it.
type zipperDuck struct {
	owner *testing.B
	in    io.Writer
	out   *bufio.Scanner
}

// start reports whether this is the first use. It skips b if duckdb is not installed.
func (d *zipperDuck) start(b *testing.B) bool {
	if d.in != nil {
		return false
	}
	path, err := exec.LookPath("duckdb")
	if err != nil {
		b.Skip("duckdb is not on the PATH")
	}
	cmd := exec.Command(path, "-batch", "-bail", "-csv", "-noheader")
	cmd.Stderr = os.Stderr
	in, err := cmd.StdinPipe()
	zipperMust(b, err)
	out, err := cmd.StdoutPipe()
	zipperMust(b, err)
	zipperMust(b, cmd.Start())
	d.owner.Cleanup(func() {
		zipperMust(d.owner, in.Close())
		zipperMust(d.owner, cmd.Wait())
	})
	d.in, d.out = in, bufio.NewScanner(out)
	d.run(b, "SET threads = 2;")
	return true
}

func zipperMust(b *testing.B, err error) {
	if err != nil {
		b.Fatal(err)
	}
}

// run returns what the statements print.
func (d *zipperDuck) run(b *testing.B, format string, args ...any) string {
	_, err := fmt.Fprintf(d.in, format+"\nSELECT 'done';\n", args...)
	zipperMust(b, err)
	var lines []string
	for d.out.Scan() {
		if d.out.Text() == "done" {
			return strings.Join(lines, "\n")
		}
		lines = append(lines, d.out.Text())
	}
	b.Fatal("duckdb ended early")
	return ""
}

// load makes a table of CSV text.
func (d *zipperDuck) load(b *testing.B, table, columns string, text []byte) {
	path := filepath.Join(b.TempDir(), table+".csv")
	zipperMust(b, os.WriteFile(path, text, 0o600))
	d.run(b, "CREATE TABLE %s (%s); COPY %[1]s FROM '%[3]s' (HEADER false, AUTO_DETECT false);", table, columns, path)
}

// loadSource makes the table edits, of which day 0 is the first snapshot.
func (d *zipperDuck) loadSource(b *testing.B, s *zipperSource[int64, zipperValue]) {
	var text bytes.Buffer
	add := func(day, place int, row zipper.Row[int64, zipperValue]) {
		v := row.Value
		fmt.Fprintf(&text, "%d,%d,%d,%s,%s,%d,%d\n", day, place, row.Key, v.Name, v.City, v.Salary, v.Level)
	}
	for place, row := range s.first {
		add(0, place, row)
	}
	for day, edits := range s.edits {
		for place, row := range edits {
			add(day, place, row)
		}
	}
	d.load(b, "edits", "day INT, place INT, id BIGINT, name VARCHAR, city VARCHAR, salary BIGINT, level BIGINT", text.Bytes())
}

// prepare brings the table snapshot to a day, starting both it and the table history on day 0.
func (d *zipperDuck) prepare(b *testing.B, day int, shuffled bool) {
	if day > 0 {
		d.run(b, `UPDATE snapshot s SET id = e.id, salary = e.salary FROM edits e WHERE e.day = %d AND e.place = s.place;
			CREATE OR REPLACE TABLE tonight AS SELECT * EXCLUDE (place) FROM snapshot;`, day)
		return
	}
	order := ""
	if shuffled {
		order = "ORDER BY hash(place)"
	}
	d.run(b, `CREATE OR REPLACE TABLE snapshot AS SELECT * EXCLUDE (day) FROM edits WHERE day = 0 %s;
		CREATE OR REPLACE TABLE history AS SELECT * EXCLUDE (day, place),
			TIMESTAMP '2024-01-01' AS valid_from, TIMESTAMP '9999-12-31' AS valid_to FROM edits WHERE day = 0;`, order)
}

// merge needs one join, and does not look for duplicate keys.
func (d *zipperDuck) merge(b *testing.B, day int) (changes zipper.Changes) {
	counts := d.run(b, `CREATE OR REPLACE TEMP TABLE delta AS
			SELECT h.at_row, s.* FROM tonight s
			FULL JOIN (SELECT rowid AS at_row, * FROM history WHERE valid_to = '9999-12-31') h ON s.id = h.id
			WHERE s.id IS NULL OR h.id IS NULL OR s.name <> h.name OR s.city <> h.city OR s.salary <> h.salary OR s.level <> h.level;
		UPDATE history SET valid_to = '%s' WHERE rowid IN (SELECT at_row FROM delta);
		INSERT INTO history SELECT * EXCLUDE (at_row), '%[1]s', '9999-12-31' FROM delta WHERE id IS NOT NULL;
		SELECT count(*) - count(at_row), count(id + at_row), count(*) - count(id), (SELECT count(*) FROM tonight) - count(id) FROM delta;`,
		zipperDay(day).Format("2006-01-02"))
	_, err := fmt.Sscanf(counts, "%d,%d,%d,%d", &changes.Inserted, &changes.Updated, &changes.Deleted, &changes.Unchanged)
	zipperMust(b, err)
	return changes
}
