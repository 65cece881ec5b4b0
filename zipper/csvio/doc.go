// Package csvio reads snapshots from CSV files, and reads and writes histories.
//
//	rows := csvio.ReadRows[string, zipper.Record](file, csvio.Config{Key: []string{"id"}})
//	changes, err := table.Merge(today, rows, zipper.MergeOptions{})
//
// # Columns
//
// Columns match by name, in any order and letter case. A [zipper.Record] takes every
// column but the key's, and a [zipper.Tuple] the key columns. A struct has a column
// for each exported field, named in snake case or by the tag `zipper:"name"`, and
// matched without regard to spaces, hyphens and underscores. Any other type is one column.
//
// # Files
//
// Input is UTF-8. A byte-order mark, any line ending, blank rows, empty columns, a
// title above the header and another separator make no difference. Text stays exactly
// as written. Whatever is ambiguous is an [*Error] that gives the line.
//
// # NULL
//
// An empty cell is NULL, or the cell that [Config].Null gives. As in PostgreSQL, it
// is text when quoted, so that NULL and "" both survive a round trip; but where the
// whole header is quoted, as by a program that quotes everything, "" is NULL too.
// Records, pointers and sql.Null types hold NULL. A plain string takes an empty cell
// as "", and any other NULL is an error.
package csvio
