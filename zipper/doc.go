// Package zipper keeps every version of every row, with the period in which it
// held: a zipper table, or slowly changing dimension of type 2. A change closes the
// open version and opens the next, which ends [Forever].
//
// A [Table] takes two kinds of fact: full snapshots, by [Table.Merge], in which a
// key left out is absent, and change events, by [Table.Apply]. A key's state at any
// time is that of the latest fact at or before it; at one instant, an event outranks
// a snapshot. So the history depends on the facts and not on the order in which
// they arrived. A load that fails changes nothing.
//
// Corrections do apply in call order: merging again at a snapshot's time,
// [Table.Withdraw], [Table.SetPortion], [Table.DeletePortion] and [Table.Erase].
//
// [Table.Get] and [Table.AsOf] read a key or the table as it was at a time, and
// [Table.History] lists a key's versions. Times are truncated to microseconds and
// come back in UTC. Those of facts lie strictly between the zero time and Forever.
//
// [Record] and [Tuple] are a value and a key whose columns are known only at run
// time. Package csvio reads and writes CSV files, and package sqlstore keeps a
// history in a database.
package zipper
