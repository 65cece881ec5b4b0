package sqlstore

import (
	"encoding/json"
	"fmt"
	"slices"

	"example.com/ashlar.git/zipper/internal/columns"
	"example.com/ashlar.git/zipper/internal/timeline"
)

// format is the version of the tables, which docs/formats.md specifies.
const format = 1

// The side tables are named after the history table.
const (
	factsSuffix     = "_facts"
	snapshotsSuffix = "_snapshots"
	metaSuffix      = "_meta"
)

// A catalog is what the database says about a history table.
type catalog struct {
	stored   []storedColumn // none if the table does not exist
	keyNames []string
	horizon  timeline.Time
	width    int // how many columns the table had at its last load
}

type storedColumn struct{ name, sqlType string }

func (c *catalog) exists() bool { return len(c.stored) > 0 }

func (s *session) storedColumns(name string) (stored []storedColumn, err error) {
	err = s.each(sqlf(s.describe, s.text(name)), []column{note, note}, func(r row) error {
		stored = append(stored, storedColumn{r[0].Text, r[1].Text})
		return nil
	})
	return stored, err
}

func (d *dialect) metaTable(name string) table {
	return table{d.quote(name + metaSuffix), []column{
		intColumn("format"), ownColumn("key_columns", columns.Text), ownColumn("horizon", columns.Time),
		intColumn("width"), intColumn("loads"),
	}, 1}
}

// readCatalog ends its query of the meta table with suffix.
func (s *session) readCatalog(name, suffix string) (c catalog, err error) {
	if c.stored, err = s.storedColumns(name); !c.exists() {
		return c, err
	}
	meta := s.metaTable(name)
	rows, err := s.all(sqlf("SELECT %s FROM %s m%s", s.results("m", meta.columns), meta, suffix), meta.columns...)
	switch {
	case err != nil:
		return c, fmt.Errorf("%w (is %q a history table?)", err, name)
	case len(rows) != 1 || json.Unmarshal([]byte(rows[0][1].Text), &c.keyNames) != nil:
		return c, fmt.Errorf("sqlstore: table %s is damaged: it should have one row that lists the key columns", meta)
	case rows[0][0].Int() != format:
		return c, fmt.Errorf("sqlstore: table %q has format %d, and this version knows format %d", name, rows[0][0].Int(), format)
	}
	c.horizon, c.width = timeOf(rows[0][2]), int(rows[0][3].Int())
	return c, nil
}

// A schema is the tables of one store, with the columns that the program knows.
type schema struct {
	catalog
	tableName    string
	keys, values []column
	unknown      []string // stored columns that the program does not know

	history, facts, snapshots, meta table
}

// A row of the history or the facts has the key, these columns, and the value.
var (
	periodColumns = []column{validTo, validFrom, version}
	factColumns   = []column{validFrom, factKind, factSeq, deleted}
)

func (s *schema) setTables(d *dialect) {
	// With valid_to in the primary key, the versions that reach a time are one range of it.
	s.history = table{d.quote(s.tableName), slices.Concat(s.keys, periodColumns, s.values), len(s.keys) + 1}
	s.facts = table{d.quote(s.tableName + factsSuffix), slices.Concat(s.keys, factColumns, s.values), len(s.keys) + 3}
	s.snapshots = table{d.quote(s.tableName + snapshotsSuffix), []column{validFrom, note}, 1}
	s.meta = d.metaTable(s.tableName)
}

// complete reports whether the database has the tables, and all the program's columns.
func (s *schema) complete() bool {
	return s.exists() && !slices.ContainsFunc(s.values, func(c column) bool { return c.absent })
}

// install creates the tables and columns that are missing. In MySQL each step
// commits, so the history table, by which the others are judged, comes last.
func (s *session) install(schema *schema) error {
	keys, values := asStored(schema.keys), asStored(schema.values)
	if !schema.exists() {
		if err := s.claim(schema); err != nil {
			return err
		}
	}
	if err := s.extend(schema.tableName+snapshotsSuffix, schema.snapshots, schema.snapshots.columns); err != nil {
		return err
	}
	if err := s.extend(schema.tableName+factsSuffix, schema.facts, slices.Concat(keys, factColumns, values)); err != nil {
		return err
	}
	return s.extend(schema.tableName, schema.history, slices.Concat(keys, values, []column{validFrom, validTo, version}))
}

// claim creates the meta table, unless the names are taken or a dropped history has left its side tables.
func (s *session) claim(schema *schema) error {
	meta, err := s.storedColumns(schema.tableName + metaSuffix)
	if err != nil {
		return err
	}
	if meta == nil {
		for _, name := range []string{schema.tableName + factsSuffix, schema.tableName + snapshotsSuffix} {
			if stored, err := s.storedColumns(name); err != nil {
				return err
			} else if stored != nil {
				return fmt.Errorf("sqlstore: table %q is in the way of the history %q", name, schema.tableName)
			}
		}
		if err := s.run("CREATE TABLE " + s.definition(schema.meta, schema.meta.columns)); err != nil {
			return err
		}
	}
	if loads, err := s.integer(sqlf("SELECT m.loads FROM %s m", schema.meta)); err != nil {
		return err
	} else if loads > 0 {
		return fmt.Errorf("sqlstore: table %q is gone; to start again, drop %s, %s and %s too",
			schema.tableName, schema.facts, schema.snapshots, schema.meta)
	}
	var keyNames []string
	for _, c := range schema.keys {
		keyNames = append(keyNames, c.Name)
	}
	encoded, _ := json.Marshal(keyNames) // strings always encode
	if err := s.exec(sqlf("DELETE FROM %s", schema.meta)); err != nil {
		return err
	}
	return s.insert(schema.meta, []row{{
		columns.IntCell(format), columns.TextCell(string(encoded)), timeCell(timeline.Never), columns.IntCell(0), columns.IntCell(0),
	}})
}

// extend creates t with cols, or adds those of them that it lacks.
func (s *session) extend(name string, t table, cols []column) error {
	stored, err := s.storedColumns(name)
	if err != nil {
		return err
	}
	if stored == nil {
		return s.run("CREATE TABLE " + s.definition(t, cols))
	}
	has := map[string]bool{}
	for _, c := range stored {
		has[s.quote(c.name)], has[c.name] = true, true
	}
	for _, c := range cols {
		if !has[c.quoted] {
			if err := s.exec(sqlf("ALTER TABLE %s ADD COLUMN %s", t, s.define(c))); err != nil {
				return err
			}
		}
	}
	return nil
}
