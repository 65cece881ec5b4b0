// Package bitindex answers queries on the columns of a table with bitmaps of row numbers.
//
// [Equality] finds the rows that have a value. [Sliced] compares, sums and ranks a
// column of integers. [Dictionary] gives row numbers to keys such as 64-bit IDs, and
// turns rows back into keys.
//
// A query returns a new [bitmap.Dense], to combine with others or to pass on as a
// filter. A method that takes filters looks only at the rows that are in all of them:
// with none that is every row, and a nil filter is the empty set. Memory follows the
// largest row number, so number rows from 0 without large gaps.
//
// The types are not safe for concurrent use, but their reading methods never write.
// Their zero values are empty and ready to use.
package bitindex
