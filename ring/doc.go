// Package ring has circular queues: for the last N events, Redis-style lists,
// hand-off between goroutines, and byte streams.
//
// For one goroutine:
//
//   - [Buffer] has a fixed capacity, and refuses or overwrites when it is full.
//   - [Deque] grows and shrinks at both ends, and can be indexed and edited.
//   - [Bytes] is an [io.ReadWriter] of fixed capacity, or the end of a stream.
//
// Between goroutines:
//
//   - [Queue] does the work of a buffered channel, faster, with contexts, batches
//     and a Close that is safe from anywhere and loses nothing.
//   - [SPSC] is a Queue for one producer and one consumer, and faster still.
//   - [NewPipe] is [io.Pipe] with a buffer and deadlines.
//
// Every capacity is exact, and a removed item is no longer reachable.
package ring
