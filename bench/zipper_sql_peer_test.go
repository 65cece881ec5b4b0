package bench

import (
	"database/sql"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/zipper/sqlstore"
)

// zipperSQLByHand is a history kept by hand-written SQL, for facts that come in order.
// It stages with COPY in PostgreSQL, and elsewhere with a prepared INSERT of many rows.
type zipperSQLByHand struct {
	db      *sql.DB
	dialect sqlstore.Dialect
	table   string
}

const zipperSQLForever = "'9999-12-31 00:00:00.000000'"

func zipperSQLTime(day int) string { return zipperSQLDay(day).Format("2006-01-02 15:04:05.000000") }

func (h zipperSQLByHand) pick(sqlite, postgres, mysql string) string {
	switch h.dialect {
	case sqlstore.SQLite:
		return sqlite
	case sqlstore.PostgreSQL:
		return postgres
	default:
		return mysql
	}
}

// definition has the store's column types, so that both compare text exactly.
func (h zipperSQLByHand) definition(more string) string {
	text := h.pick("text", "text", "longtext COLLATE utf8mb4_bin")
	return fmt.Sprintf("(id %s, name %s, title %[2]s, salary bigint, score double precision, %s)%s",
		h.pick("integer", "bigint", "bigint"), text, more, h.pick(" WITHOUT ROWID", "", ""))
}

func (h zipperSQLByHand) create(b *testing.B) {
	_, err := h.db.Exec("CREATE TABLE " + h.table + h.definition(fmt.Sprintf(
		"valid_from %s, valid_to %[1]s, version bigint, PRIMARY KEY (id, valid_to)", h.pick("text", "timestamp", "datetime(6)"))))
	require.NoError(b, err)
}

var zipperSQLPlaceholder = regexp.MustCompile(`\?`)

// sql fills in the table's name, and numbers the placeholders for PostgreSQL.
func (h zipperSQLByHand) sql(text string) string {
	n := 0
	return zipperSQLPlaceholder.ReplaceAllStringFunc(strings.ReplaceAll(text, "HISTORY", h.table), func(string) string {
		n++
		return h.pick("?", "$"+strconv.Itoa(n), "?")
	})
}

// merge returns how many versions it opened.
func (h zipperSQLByHand) merge(b *testing.B, day int, rows []zipperSQLRow) int {
	conn, err := h.db.Conn(b.Context())
	require.NoError(b, err)
	defer func() { require.NoError(b, conn.Close()) }()
	exec := func(text string) int {
		result, err := conn.ExecContext(b.Context(), h.sql(text))
		require.NoError(b, err)
		n, err := result.RowsAffected()
		require.NoError(b, err)
		return int(n)
	}
	at := "'" + zipperSQLTime(day) + "'"
	exec("BEGIN")
	exec("CREATE TEMPORARY TABLE stage " + h.definition("PRIMARY KEY (id)")) // which refuses a repeated key
	h.stage(b, conn, rows)
	var opened int
	if day == 0 {
		opened = exec("INSERT INTO HISTORY SELECT s.*, " + at + ", " + zipperSQLForever + ", 1 FROM stage s")
	} else {
		if h.dialect == sqlstore.PostgreSQL {
			exec("ANALYZE stage (id)")
			exec("SET LOCAL jit = off")
		}
		exec("UPDATE HISTORY SET valid_to = " + at + " WHERE valid_to = " + zipperSQLForever +
			" AND NOT EXISTS (SELECT 1 FROM stage s WHERE s.id = HISTORY.id" +
			" AND s.name = HISTORY.name AND s.title = HISTORY.title AND s.salary = HISTORY.salary AND s.score = HISTORY.score)")
		opened = exec("INSERT INTO HISTORY SELECT s.*, " + at + ", " + zipperSQLForever +
			", 1 + COALESCE((SELECT MAX(p.version) FROM HISTORY p WHERE p.id = s.id), 0) FROM stage s" +
			" WHERE NOT EXISTS (SELECT 1 FROM HISTORY h WHERE h.id = s.id AND h.valid_to = " + zipperSQLForever + ")")
	}
	exec(h.pick("DROP TABLE stage", "DROP TABLE stage", "DROP TEMPORARY TABLE stage"))
	exec("COMMIT")
	return opened
}

func (h zipperSQLByHand) stage(b *testing.B, conn *sql.Conn, rows []zipperSQLRow) {
	appendRow := func(args []any, r zipperSQLRow) []any {
		return append(args, r.Key, r.Value.Name, r.Value.Title, r.Value.Salary, r.Value.Score)
	}
	var args []any
	if h.dialect == sqlstore.PostgreSQL {
		require.NoError(b, conn.Raw(func(raw any) error {
			names := []string{"id", "name", "title", "salary", "score"}
			_, err := raw.(*stdlib.Conn).Conn().CopyFrom(b.Context(), pgx.Identifier{"stage"}, names,
				pgx.CopyFromSlice(len(rows), func(i int) ([]any, error) { args = appendRow(args[:0], rows[i]); return args, nil }))
			return err
		}))
		return
	}
	const batch = 500 // divides every size of snapshot here
	insert, err := conn.PrepareContext(b.Context(), "INSERT INTO stage VALUES (?,?,?,?,?)"+strings.Repeat(",(?,?,?,?,?)", batch-1))
	require.NoError(b, err)
	for i, r := range rows {
		if args = appendRow(args, r); (i+1)%batch == 0 {
			_, err := insert.Exec(args...)
			require.NoError(b, err)
			args = args[:0]
		}
	}
	require.NoError(b, insert.Close())
}

// apply closes a version and opens the next for each event, in one transaction.
func (h zipperSQLByHand) apply(b *testing.B, events []zipperSQLEvent) {
	tx, err := h.db.Begin()
	require.NoError(b, err)
	closeOld, err := tx.Prepare(h.sql("UPDATE HISTORY SET valid_to = ? WHERE id = ? AND valid_to = " + zipperSQLForever))
	require.NoError(b, err)
	openNew, err := tx.Prepare(h.sql("INSERT INTO HISTORY SELECT ?, ?, ?, ?, ?, ?, " + zipperSQLForever +
		", 1 + COALESCE(MAX(version), 0) FROM HISTORY WHERE id = ?"))
	require.NoError(b, err)
	for _, e := range events {
		at := e.At.Format("2006-01-02 15:04:05.000000")
		_, err := closeOld.Exec(at, e.Key)
		require.NoError(b, err)
		_, err = openNew.Exec(e.Key, e.Value.Name, e.Value.Title, e.Value.Salary, e.Value.Score, at, e.Key)
		require.NoError(b, err)
	}
	require.NoError(b, tx.Commit())
}

// sum adds up the salaries of the rows that a query returns.
func (h zipperSQLByHand) sum(b *testing.B, query string, args ...any) (sum int64) {
	rows, err := h.db.Query(query, args...)
	require.NoError(b, err)
	for rows.Next() {
		var r zipperSQLRow
		if err := rows.Scan(&r.Key, &r.Value.Name, &r.Value.Title, &r.Value.Salary, &r.Value.Score); err != nil {
			b.Fatal(err)
		}
		sum += r.Value.Salary
	}
	require.NoError(b, rows.Err())
	return sum
}
