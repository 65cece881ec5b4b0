// Package redisfilter shares one Bloom filter among many processes, in plain Redis
// 6 or later or Valkey, Cluster included. It needs no server module and no script,
// and any Redis client fits behind [Client] in a few lines.
//
// The filter has the bits of a Fixed, Blocked [bloom.Filter], cut into segments of
// one Redis key each. All the bits of a key lie in one segment, so an Add is one
// atomic command: of several processes that add a key, at most one is told that it
// was new.
//
// Redis reads a missing key as zeros, which would make an evicted or flushed
// segment say "absent" of keys that were added. So each segment starts with a
// random ID that every command reads back, and a wrong one is [ErrLost].
package redisfilter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/ashlar.git/bloom"
	"example.com/ashlar.git/bloom/internal/layout"
	"example.com/ashlar.git/hashing"
	"example.com/ashlar.git/internal/simd"
)

// ErrLost is wrapped by the error for a filter that was evicted, flushed, deleted
// or replaced, in whole or in part. [Restore] or [Delete] it, then open it again.
// Other errors wrap the client's, or those of package bloom.
var ErrLost = errors.New("data lost from Redis")

const (
	// maxOperations bounds the time for which one command holds the server.
	maxOperations = 1024
	// pipelineKeys bounds the memory of one round trip, on both sides.
	pipelineKeys = 2048
)

// A Filter is a handle on a filter in Redis, made by [Open] or [Restore]. It is
// safe for concurrent use if its client is.
type Filter[K any] struct {
	client Client
	hasher hashing.Hasher[K]
	record
}

// Add adds key, and reports whether it was certainly new. After an error the key
// may or may not have been added; adding it again is safe.
func (f *Filter[K]) Add(ctx context.Context, key K) (bool, error) {
	n, err := f.AddMany(ctx, []K{key}, nil)
	return n == 1, err
}

// Contains reports whether key is probably present. It only reads, so it works
// when Redis is at its memory limit. With an error it returns true, which is never wrong.
func (f *Filter[K]) Contains(ctx context.Context, key K) (bool, error) {
	var found [1]bool
	err := f.ContainsMany(ctx, []K{key}, found[:])
	return found[0], err
}

// AddMany is Add on each key in order, in one round trip for every 2,048. It returns
// how many keys were new and, unless added is nil, records which; after an error,
// as far as is known. It panics if added is not nil and is shorter than keys.
func (f *Filter[K]) AddMany(ctx context.Context, keys []K, added []bool) (count int, err error) {
	if added != nil {
		layout.CheckResults("redisfilter", len(keys), added)
		clear(added[:len(keys)])
	}
	err = f.probe(ctx, keys, true, func(i int) {
		count++
		if added != nil {
			added[i] = true
		}
	})
	return count, err
}

// ContainsMany sets found[i] to Contains(keys[i]), in one round trip for every
// 2,048 keys. It panics if found is shorter than keys.
func (f *Filter[K]) ContainsMany(ctx context.Context, keys []K, found []bool) error {
	layout.CheckResults("redisfilter", len(keys), found)
	for i := range keys {
		found[i] = true
	}
	return f.probe(ctx, keys, false, func(i int) { found[i] = false })
}

// Config returns the filter's configuration, with the defaults filled in.
func (f *Filter[K]) Config() bloom.Config {
	return bloom.Config{Capacity: f.config.Capacity, FalsePositiveRate: f.config.Rate, Fixed: true}
}

// SizeBytes returns the memory that the filter's bits take in Redis.
func (f *Filter[K]) SizeBytes() int { return 8 * int(f.plan.Words) }

// A target is where the bits of one key of a batch lie.
type target struct {
	index   int    // in the batch
	segment int    // which holds the key's group
	offset  uint64 // of the group in its segment, in bits
	pattern uint64
}

// probe reads or sets the bits of keys, and calls absent with the index of each that had a clear one.
func (f *Filter[K]) probe(ctx context.Context, keys []K, set bool, absent func(index int)) error {
	for start := 0; start < len(keys); start += pipelineKeys {
		runs := f.runs(keys, start)
		commands := make([][]any, len(runs))
		for i, run := range runs {
			commands[i] = f.command(run, set)
		}
		replies, err := send(ctx, f.client, commands...)
		if err != nil {
			return wrap(f.name, err)
		}
		for i, run := range runs { // all of them, so that a lost segment hides no other's new keys
			err = cmp.Or(err, f.readReply(run, replies[i], absent))
		}
		if err != nil {
			return wrap(f.name, err)
		}
	}
	return nil
}

// runs locates one round trip's keys, from start, and divides them into the runs
// that one command takes. The keys of a segment keep their order.
func (f *Filter[K]) runs(keys []K, start int) (runs [][]target) {
	targets := make([]target, min(len(keys)-start, pipelineKeys))
	for i := range targets {
		group, pattern := simd.BloomGroup(f.hasher.Sum(keys[start+i]), f.plan.Groups())
		word := group * uint64(f.plan.Probes)
		targets[i] = target{start + i, int(word / f.segmentWords), 8*idSize + 64*(word%f.segmentWords), pattern}
	}
	slices.SortFunc(targets, func(a, b target) int { return cmp.Or(a.segment-b.segment, a.index-b.index) })
	for len(targets) > 0 {
		n := 1
		for n < len(targets) && targets[n].segment == targets[0].segment && (n+1)*f.plan.Probes < maxOperations {
			n++
		}
		runs, targets = append(runs, targets[:n]), targets[n:]
	}
	return runs
}

func (r *record) command(run []target, set bool) []any {
	name := "BITFIELD_RO"
	if set {
		name = "BITFIELD"
	}
	command := append(make([]any, 0, 5+4*len(run)*r.plan.Probes), name, r.keys[run[0].segment], "GET", "i64", 0)
	for _, t := range run {
		for word := range uint(r.plan.Probes) {
			// Redis counts a byte's bits from the top, and little-endian words count them from the bottom.
			offset := int64(t.offset+64*uint64(word)+simd.PatternBit(t.pattern, word%simd.BloomBlockWords)) ^ 7
			if set {
				command = append(command, "SET", "u1", offset, 1)
			} else {
				command = append(command, "GET", "u1", offset)
			}
			if (word+1)%simd.BloomBlockWords == 0 {
				t.pattern = simd.NextPattern(t.pattern)
			}
		}
	}
	return command
}

// readReply checks the ID in the reply to a run's command, and reports the keys that had a clear bit.
func (r *record) readReply(run []target, reply any, absent func(index int)) error {
	bits, err := r.checkID(run[0].segment, reply, len(run)*r.plan.Probes)
	if err != nil {
		return err
	}
	for i, t := range run {
		all := int64(1)
		for _, value := range bits[i*r.plan.Probes:][:r.plan.Probes] {
			bit, err := asInteger(value)
			if err != nil {
				return err
			}
			all &= bit
		}
		if all == 0 {
			absent(t.index)
		}
	}
	return nil
}

func wrap(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("redisfilter: %q: %w", name, err)
}
