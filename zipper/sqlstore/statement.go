package sqlstore

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"example.com/ashlar.git/zipper/internal/columns"
	"example.com/ashlar.git/zipper/internal/timeline"
)

// A fragment is SQL and the values bound in it.
type fragment struct {
	text string // with a marker for each value
	args []any
}

// marker stands for a placeholder. No name can hold it, unlike a question mark.
const marker = "\x00"

// sqlf is [fmt.Sprintf] for SQL. Strings among the parts are SQL text, so values must come in fragments.
func sqlf(format string, parts ...any) fragment {
	var args []any
	for i, part := range parts {
		if f, ok := part.(fragment); ok && args == nil {
			parts[i], args = f.text, slices.Clip(f.args) // a batch's are too many to copy
		} else if ok {
			parts[i], args = f.text, append(args, f.args...)
		}
	}
	return fragment{fmt.Sprintf(format, parts...), args}
}

func joinSQL(fragments []fragment, separator string) (joined fragment) {
	texts := make([]string, len(fragments))
	for i, f := range fragments {
		texts[i], joined.args = f.text, append(joined.args, f.args...)
	}
	joined.text = strings.Join(texts, separator)
	return joined
}

// render returns the text of f with the dialect's placeholders.
func (d *dialect) render(f fragment) string {
	if d.name != PostgreSQL {
		return strings.ReplaceAll(f.text, marker, "?")
	}
	parts := strings.Split(f.text, marker)
	for i := 1; i < len(parts); i++ {
		parts[i] = "$" + strconv.Itoa(i) + parts[i]
	}
	return strings.Join(parts, "")
}

func (d *dialect) bind(kind columns.Kind, cell columns.Cell) fragment {
	f := fragment{marker, []any{d.argument(kind, cell)}}
	if d.name == PostgreSQL {
		// The SELECT hides the value from the planner. Its statistics lag behind a history,
		// and if they promised no rows from some time on, it would choose a quadratic join.
		f.text = "(SELECT " + marker + "::" + d.types[kind] + ")"
	}
	return f
}

func (d *dialect) time(at timeline.Time) fragment { return d.bind(columns.Time, timeCell(at)) }
func (d *dialect) text(text string) fragment      { return d.bind(columns.Text, columns.TextCell(text)) }

// bindRows binds the leading cells of each row: as one array for each column in
// PostgreSQL, which parses that far faster, and elsewhere as (?, ?), (?, ?).
func (d *dialect) bindRows(cols []column, rows []row) fragment {
	if d.name == PostgreSQL {
		arrays := make([]fragment, len(cols))
		for i, c := range cols {
			arrays[i] = fragment{marker + "::" + d.types[c.Kind] + "[]", []any{arrayOf(c.Kind, rows, i)}}
		}
		return joinSQL(arrays, ", ")
	}
	args := make([]any, 0, len(cols)*len(rows))
	for _, r := range rows {
		for i := range cols {
			args = append(args, d.argument(cols[i].Kind, r[i]))
		}
	}
	one := "(" + marker + strings.Repeat(","+marker, len(cols)-1) + ")"
	return fragment{one + strings.Repeat(","+one, len(rows)-1), args}
}

// Limits of one statement, well inside those of every database.
const (
	batchCells = 32000
	batchBytes = 1 << 20
)

// rowsInBatch returns how many rows of this width one statement takes.
func (d *dialect) rowsInBatch(width int) int { return max(1, min(d.batchRows, batchCells/width)) }

func textBytes(r row) (n int) {
	for i := range r {
		n += len(r[i].Text)
	}
	return n
}

// batches splits rows as the limits of a statement demand, counting their first width cells.
func (d *dialect) batches(width int, rows []row) iter.Seq[[]row] {
	return func(yield func([]row) bool) {
		for len(rows) > 0 {
			n := 0
			for size, most := 0, min(len(rows), d.rowsInBatch(width)); n < most && size < batchBytes; n++ {
				size += textBytes(rows[n][:width])
			}
			if !yield(rows[:n]) {
				return
			}
			rows = rows[n:]
		}
	}
}

func (d *dialect) inserts(t table, rows []row) (statements []fragment) {
	for batch := range d.batches(len(t.columns), rows) {
		statements = append(statements, t.insert(sqlf(d.rows, d.bindRows(t.columns, batch))))
	}
	return statements
}

// among yields conditions that together select the rows whose cols are those of one of rows.
func (d *dialect) among(alias string, cols []column, rows []row) iter.Seq[fragment] {
	return func(yield func(fragment) bool) {
		for batch := range d.batches(len(cols), rows) {
			condition := d.equals(alias, cols, batch[0]) // MariaDB would scan the table to delete by a list of one
			if len(batch) > 1 {
				condition = sqlf("(%s) IN (%s)", list(alias, cols), sqlf(d.list, d.bindRows(cols, batch)))
			}
			if !yield(condition) {
				return
			}
		}
	}
}

// equals is the condition that cols hold cells.
func (d *dialect) equals(alias string, cols []column, cells row) fragment {
	terms := make([]fragment, len(cols))
	for i, c := range cols {
		terms[i] = sqlf("%s = %s", c.in(alias), d.bind(c.Kind, cells[i]))
	}
	return joinSQL(terms, " AND ")
}

// isOpen is the condition that the version h has no end.
var isOpen = fragment{text: "h.valid_to = '" + timeline.Forever.UTC().Format(timeLayout) + "'"}

// covers is the condition that the version h holds at this time.
func (d *dialect) covers(at timeline.Time) fragment {
	return sqlf("h.valid_to > %s AND h.valid_from <= %s", d.time(at), d.time(at))
}

// results is [list] for the columns that a query returns.
func (d *dialect) results(alias string, cols []column) string {
	return spell(cols, ", ", func(c column) string { return d.result(c.Kind, c.in(alias)) })
}

// result keeps MySQL's driver from reading a time in its own zone, where it may not exist.
func (d *dialect) result(kind columns.Kind, expression string) string {
	if kind == columns.Time && d.isMySQL() {
		return "CAST(" + expression + " AS CHAR)"
	}
	return expression
}

// list returns cols as in `h.a, h.b`.
func list(alias string, cols []column) string {
	return spell(cols, ", ", func(c column) string { return c.in(alias) })
}

// same is the condition that two tables agree in cols.
func same(a, b string, cols []column) string {
	return spell(cols, " AND ", func(c column) string { return c.in(a) + " = " + c.in(b) })
}

func spell(cols []column, separator string, one func(column) string) string {
	terms := make([]string, len(cols))
	for i, c := range cols {
		terms[i] = one(c)
	}
	return strings.Join(terms, separator)
}
