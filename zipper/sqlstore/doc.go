// Package sqlstore keeps a [zipper.Table]'s history in SQLite, PostgreSQL, MySQL or
// MariaDB, so that it outlives the process and outgrows memory. You bring the driver.
//
// The history is an ordinary table, which any SQL user can query: a column for each
// field of the key and the value, and valid_from, valid_to and version.
//
//	SELECT * FROM employees
//	WHERE valid_from <= '2014-06-01 00:00:00.000000' AND valid_to > '2014-06-01 00:00:00.000000'
//
// Three side tables hold the snapshot times, the facts that the versions do not
// imply, and the format and lock. Each load is one transaction that writes only
// what changed, so a killed process leaves all of it or none. With [Store.WithTx]
// it is part of yours.
//
// # Columns
//
// A struct has a column for each field, named in snake case or by the tag
// `zipper:"name"`; `zipper:"-"` leaves a field out. Nil pointers, nil slices and
// the sql.Null types are NULL. A type with MarshalText and UnmarshalText is text,
// and any other nested value is JSON. Times keep microseconds and come back in UTC.
// What the database would change is refused.
//
// A [zipper.Record] brings its own columns, and a [zipper.Tuple] is a key of
// columns that are chosen at run time. A new field or column is added to the table.
// A program that does not know a column can still read, but its loads are [ErrSchema].
package sqlstore
