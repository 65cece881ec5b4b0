// Package bitmap holds sets of integers.
//
// [Dense] keeps one bit for every uint32 up to its largest member. Pick it for row
// numbers and other values that fill a good part of their range: its logic and
// counts run on vector instructions, and membership is one memory access.
//
// [Sparse] is compressed and takes any integer type. Pick it for scattered or
// clustered values, for negative ones and for 64-bit IDs. It reads and writes the
// portable Roaring formats.
//
// Both have the same methods. Ranges include both ends. And, Or, Xor and AndNot
// change the receiver and take any number of operands; AndCount and its like give
// the size of that result and change nothing; Union and Intersection return a new set.
//
// [Atomic] is a fixed-size set that goroutines share without a lock. [RankIndex]
// answers "how many members are below x" and "which is the i-th" on a frozen set.
// [SortUnique] sorts and deduplicates a slice of integers.
//
// The subpackages build on these: bitindex has bitmap indexes, redisbits has Redis's
// bit commands, flags names the bits of one integer, and calendar counts check-ins.
package bitmap
