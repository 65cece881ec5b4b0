package sqlstore

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"example.com/ashlar.git/zipper/internal/columns"
)

// A Dialect is a kind of database.
type Dialect string

// The databases that a [Store] works with.
const (
	SQLite     Dialect = "SQLite"
	PostgreSQL Dialect = "PostgreSQL"
	MySQL      Dialect = "MySQL"
	MariaDB    Dialect = "MariaDB"
)

// A dialect is the SQL that differs between databases. A statement that is empty is not needed.
type dialect struct {
	name      Dialect
	quoteMark string
	types     [columns.Time + 1]string // by kind, as the catalog spells them
	describe  string                   // the names and types of the stored columns of the table %s

	tableOptions string
	serial       string // the type of a primary key that numbers rows as they are inserted
	dropTemp     string

	begin      string
	lockName   string // until the transaction ends, stands in for the lock row of a table that does not exist
	latest     string // makes a query see rows newer than its transaction's snapshot
	ddlCommits bool

	rows      string // a list of rows %s, to insert
	list      string // the same, for IN
	batchRows int
	alike     string // whether two rows are equal, where NULL equals NULL

}

var dialects = map[Dialect]*dialect{
	SQLite: {
		name:      SQLite,
		quoteMark: `"`,
		types: [...]string{
			columns.Text: "text", columns.Bytes: "blob", columns.Bool: "boolean", columns.Int: "integer",
			columns.Uint: "integer", columns.Float: "real", columns.Time: "text",
		},
		describe:     "SELECT name, lower(type) FROM pragma_table_info(%s) ORDER BY cid",
		tableOptions: " WITHOUT ROWID",
		serial:       "integer",
		dropTemp:     "DROP TABLE IF EXISTS ",
		begin:        "BEGIN IMMEDIATE", // a transaction that reads first cannot wait for the right to write
		rows:         "VALUES %s",
		list:         "SELECT * FROM (VALUES %s)", // without the SELECT, a list of rows uses no index
		batchRows:    250,
		alike:        "(%s) IS (%s)",
	},
	PostgreSQL: {
		name:      PostgreSQL,
		quoteMark: `"`,
		types: [...]string{
			columns.Text: "text", columns.Bytes: "bytea", columns.Bool: "boolean", columns.Int: "bigint",
			columns.Uint: "numeric(20,0)", columns.Float: "double precision", columns.Time: "timestamp without time zone",
		},
		describe: "SELECT attname::text, format_type(atttypid, atttypmod) FROM pg_attribute " +
			"WHERE attrelid = to_regclass(quote_ident(%s)) AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum",
		serial:    "bigint GENERATED ALWAYS AS IDENTITY",
		dropTemp:  "DROP TABLE IF EXISTS ",
		begin:     "BEGIN ISOLATION LEVEL READ COMMITTED",
		lockName:  "SELECT pg_advisory_xact_lock(hashtext('zipper'), hashtext(%s))",
		rows:      "SELECT * FROM unnest(%s)",
		list:      "SELECT * FROM unnest(%s)",
		batchRows: 4000,
		alike:     "(%s) IS NOT DISTINCT FROM (%s)",
	},
	MySQL:   mysqlDialect(MySQL, "utf8mb4_0900_bin"),
	MariaDB: mysqlDialect(MariaDB, "utf8mb4_nopad_bin"),
}

// mysqlDialect takes the collation under which letter case and trailing spaces count.
func mysqlDialect(name Dialect, collation string) *dialect {
	return &dialect{
		name:      name,
		quoteMark: "`",
		types: [...]string{
			columns.Text: "longtext", columns.Bytes: "longblob", columns.Bool: "tinyint", columns.Int: "bigint",
			columns.Uint: "bigint unsigned", columns.Float: "double", columns.Time: "datetime(6)",
		},
		describe: "SELECT column_name, IF(data_type LIKE '%%int', REGEXP_REPLACE(column_type, '[(][0-9]+[)]', ''), column_type) " +
			"FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = %s " +
			"AND extra NOT LIKE '%%L GENERATED%%' AND extra NOT LIKE '%%STORED GENERATED%%' ORDER BY ordinal_position",
		tableOptions: " ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=" + collation,
		serial:       "bigint AUTO_INCREMENT",
		dropTemp:     "DROP TEMPORARY TABLE IF EXISTS ",
		begin:        "START TRANSACTION",
		latest:       " LOCK IN SHARE MODE",
		ddlCommits:   true,
		rows:         "VALUES %s",
		list:         "%s",
		batchRows:    500,
		alike:        "(%s) <=> (%s)",
	}
}

func (d *dialect) isMySQL() bool { return d.name == MySQL || d.name == MariaDB }

func (d *dialect) quote(name string) string {
	return d.quoteMark + strings.ReplaceAll(name, d.quoteMark, d.quoteMark+d.quoteMark) + d.quoteMark
}

// checkName refuses a name that the database would cut short or reject.
func (d *dialect) checkName(name string) error {
	switch {
	case strings.ContainsRune(name, 0):
		return fmt.Errorf("sqlstore: the name %q holds a NUL", name)
	case d.name == PostgreSQL && len(name) > 63:
		return fmt.Errorf("sqlstore: the name %q is longer than PostgreSQL's 63 bytes", name)
	case d.isMySQL() && len([]rune(name)) > 64:
		return fmt.Errorf("sqlstore: the name %q is longer than %s's 64 characters", name, d.name)
	}
	return nil
}

// dialectOf returns the named dialect, or with no name asks the database.
func dialectOf(ctx context.Context, db *sql.DB, name Dialect) (*dialect, error) {
	if name == "" {
		var err error
		if name, err = detect(ctx, db); err != nil {
			return nil, fmt.Errorf("sqlstore: %w", err)
		}
	}
	d := dialects[name]
	if d == nil {
		return nil, fmt.Errorf("sqlstore: Dialect is %q, want SQLite, PostgreSQL, MySQL or MariaDB", name)
	}
	if d.isMySQL() {
		var charset string
		if err := db.QueryRowContext(ctx, "SELECT @@character_set_connection").Scan(&charset); err != nil {
			return nil, fmt.Errorf("sqlstore: %w", err)
		}
		if charset != "utf8mb4" {
			return nil, fmt.Errorf("sqlstore: the connection's character set is %s, which would change text; connect with utf8mb4", charset)
		}
	}
	return d, nil
}

func detect(ctx context.Context, db *sql.DB) (Dialect, error) {
	var version string
	switch err := db.QueryRowContext(ctx, "SELECT version()").Scan(&version); {
	case err != nil && (isBusy(err) || strings.Contains(err.Error(), "no such function")):
		return SQLite, nil
	case err != nil:
		return "", err
	case strings.HasPrefix(version, "PostgreSQL"):
		return PostgreSQL, nil
	case strings.Contains(version, "MariaDB"):
		return MariaDB, nil
	default:
		return MySQL, nil
	}
}

// isBusy recognises SQLite's refusal to wait for a lock, from any driver.
func isBusy(err error) bool { return strings.Contains(err.Error(), "database is locked") }
