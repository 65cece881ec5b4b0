// Package timewheel keeps millions of timeouts, delayed jobs and periodic tasks
// on a hierarchical timing wheel, where adding, resetting and cancelling a timer
// take constant time. A timer is never early, never lost and never fired twice.
// In exchange for the speed, deadlines are rounded up to a tick.
//
// There are three ways to use it:
//
//   - A [Scheduler] calls functions. Its AfterFunc replaces [time.AfterFunc], and
//     it also runs periodic and cron-style jobs.
//   - A [DelayQueue] holds values under keys until they are due, for consumers to
//     pop: unpaid orders, retries, expiring sessions.
//   - A [Wheel] is the bare structure, with no clock, lock or goroutine, for event
//     loops and simulations.
//
// Delays are measured on the monotonic clock, and any [time.Duration] is legal.
// All three work inside a [testing/synctest] bubble, use no CPU while nothing is
// due, and give memory back after a burst.
package timewheel
