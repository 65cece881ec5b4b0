// Package ashlar is a library of the structures inside caches, databases and
// schedulers. It has no code of its own; import the package you need:
//
//   - [example.com/ashlar.git/bitmap]: sets of integers, dense or scattered, with
//     bitmap indexes, Redis bit commands, flags and check-in calendars.
//   - [example.com/ashlar.git/bloom]: filters whose false-positive rate holds, for
//     one goroutine, many, or many processes; also cuckoo and Guava filters.
//   - [example.com/ashlar.git/skiplist]: Redis's sorted set, and an ordered map with ranks.
//   - [example.com/ashlar.git/ring]: circular buffers, a deque, concurrent queues and a buffered pipe.
//   - [example.com/ashlar.git/timewheel]: millions of timers, periodic jobs and a delay queue.
//   - [example.com/ashlar.git/hashring]: consistent hashing with weights, replicas and zones.
//   - [example.com/ashlar.git/zipper]: history tables (SCD2), in memory, CSV or SQL.
//   - [example.com/ashlar.git/hashing]: the stable hash under them all.
//
// The seven structure packages are independent and share one vocabulary. Sets
// have Add, Remove and Contains; maps have Set, Get and Delete; batches end in
// Many; iterators are All and Backward. The zero fields of a Config mean the
// defaults. Bad configuration, data or bytes give an error and change nothing.
package ashlar
