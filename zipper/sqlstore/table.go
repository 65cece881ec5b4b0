package sqlstore

import (
	"fmt"
	"slices"
	"strings"

	"example.com/ashlar.git/zipper/internal/columns"
)

// A column is one column of a table.
type column struct {
	columns.Column
	quoted string
	key    bool
	limit  int  // the length of the longest text or bytes, if there is one
	absent bool // the table lacks it so far, so it reads as NULL
}

// ownColumn returns one of the store's own columns, whose names need no quotes.
func ownColumn(name string, kind columns.Kind) column {
	return column{Column: columns.Column{Name: name, Kind: kind}, quoted: name}
}

func intColumn(name string) column { return ownColumn(name, columns.Int) }

var (
	validFrom   = ownColumn("valid_from", columns.Time)
	validTo     = ownColumn("valid_to", columns.Time)
	version     = intColumn("version")
	factKind    = intColumn("zipper_kind")
	factSeq     = intColumn("zipper_seq")
	deleted     = ownColumn("zipper_deleted", columns.Bool)
	rowNumber   = intColumn("zipper_row")
	note        = ownColumn("note", columns.Text)
	periodNames = []string{validFrom.Name, validTo.Name, version.Name}

	// The last six are PostgreSQL's.
	reserved = append([]string{
		factKind.Name, factSeq.Name, deleted.Name, rowNumber.Name, "tableoid", "xmin", "cmin", "xmax", "cmax", "ctid",
	}, periodNames...)
)

// storedName adds an underscore to a name that is reserved, or that such a name could become.
func storedName(name string) string {
	if isReserved(name) {
		return name + "_"
	}
	return name
}

// givenName undoes storedName.
func givenName(stored string) string {
	if isReserved(stored) {
		return strings.TrimSuffix(stored, "_")
	}
	return stored
}

func isReserved(name string) bool {
	return slices.Contains(reserved, strings.ToLower(strings.TrimRight(name, "_")))
}

// in returns how a query names c, in the table with this alias if any.
func (c column) in(alias string) string {
	switch {
	case c.absent:
		return "NULL"
	case alias == "":
		return c.quoted
	default:
		return alias + "." + c.quoted
	}
}

// A table is a name and columns, in the order of a row's cells.
type table struct {
	quoted  string
	columns []column
	primary int // how many of the leading columns are the primary key
}

// String returns the quoted name, for [sqlf].
func (t table) String() string { return t.quoted }

func (t table) insert(rows fragment) fragment {
	return sqlf("INSERT INTO %s (%s) %s", t, list("", t.columns), rows)
}

// asStored returns cols as a new table has them.
func asStored(cols []column) []column {
	cols = slices.Clone(cols)
	for i := range cols {
		cols[i].absent = false
	}
	return cols
}

// typeOf returns c's type as the catalog spells it.
func (d *dialect) typeOf(c column) string {
	switch {
	case c.limit == 0:
		return d.types[c.Kind]
	case c.Kind == columns.Text:
		return fmt.Sprintf("varchar(%d)", c.limit)
	default:
		return fmt.Sprintf("varbinary(%d)", c.limit)
	}
}

func (d *dialect) define(c column) string {
	definition := c.quoted + " " + d.typeOf(c)
	if c.key && c.Kind == columns.Text && d.name == PostgreSQL {
		definition += ` COLLATE "C"` // the order of the other databases, and the fastest
	}
	if c.key || c.quoted == c.Name { // the store's own columns are never NULL either
		definition += " NOT NULL"
	}
	return definition
}

// definition returns what follows CREATE TABLE, with the columns in this order.
func (d *dialect) definition(t table, order []column) string {
	body := spell(order, ", ", d.define)
	if t.primary > 0 {
		body += ", PRIMARY KEY (" + list("", t.columns[:t.primary]) + ")"
	}
	return t.quoted + " (" + body + ")" + d.tableOptions
}

// keyLimit returns how long each text or bytes column of a key may be. MySQL's
// index holds 3,072 bytes, at four to a character, and three columns besides the key.
func (d *dialect) keyLimit(key []columns.Column) int {
	if !d.isMySQL() {
		return 0
	}
	sized := 0
	for _, c := range key {
		if isSized(c) {
			sized++
		}
	}
	return (3072 - 8*(len(key)+3)) / 4 / max(sized, 1)
}

func isSized(c columns.Column) bool { return c.Kind == columns.Text || c.Kind == columns.Bytes }
