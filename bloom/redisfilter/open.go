package redisfilter

import (
	"cmp"
	"context"
	"fmt"

	"example.com/ashlar.git/bloom"
	"example.com/ashlar.git/bloom/internal/layout"
	"example.com/ashlar.git/hashing"
)

// Open returns the filter stored under name, and creates it if there is none. Any
// number of processes may do so at once. The filter's Redis keys all start with name.
//
// cfg must be Fixed and Blocked: a shared filter does not grow, so past Capacity
// its rate rises. A stored filter must have the same configuration and hasher
// ([bloom.ErrIncompatible]), and must be whole ([ErrLost]).
func Open[K any](ctx context.Context, client Client, name string, cfg bloom.Config) (*Filter[K], error) {
	return OpenWith(ctx, client, name, hashing.Hasher[K]{}, cfg)
}

// OpenWith is Open for a filter that hashes with h.
func OpenWith[K any](ctx context.Context, client Client, name string, h hashing.Hasher[K], cfg bloom.Config) (*Filter[K], error) {
	f, err := newFilter(client, name, h, cfg)
	if err == nil {
		err = f.open(ctx)
	}
	if err != nil {
		return nil, wrap(name, err)
	}
	return f, nil
}

// newFilter checks the arguments and returns a handle on a filter that is not yet in Redis.
func newFilter[K any](client Client, name string, h hashing.Hasher[K], cfg bloom.Config) (*Filter[K], error) {
	if !cfg.Fixed || cfg.Layout != bloom.Blocked {
		return nil, fmt.Errorf("%w: Fixed is %t and Layout is %v; a filter in Redis must be Fixed and Blocked",
			bloom.ErrConfig, cfg.Fixed, cfg.Layout)
	}
	config := layout.Config{Capacity: cfg.Capacity, Rate: cmp.Or(cfg.FalsePositiveRate, layout.DefaultRate), Fixed: true}
	h, err := layout.Resolve(h)
	if err := cmp.Or(err, checkName(name), config.Check()); err != nil {
		return nil, err
	}
	return &Filter[K]{client: client, hasher: h, record: newRecord(name, config, config.Plan(0))}, nil
}

func (f *Filter[K]) open(ctx context.Context) error {
	stored, err := f.fetchRecord(ctx)
	if err == nil && len(stored) == 0 {
		stored, err = f.create(ctx)
	}
	if err != nil {
		return err
	}
	if err := f.adopt(stored); err != nil {
		return err
	}
	return f.verify(ctx)
}

// fetchRecord returns the stored record, which is empty if there is none.
func (f *Filter[K]) fetchRecord(ctx context.Context) ([]byte, error) {
	const longest = 1 << 20 // in case the name holds something else
	replies, err := send(ctx, f.client, []any{"GETRANGE", f.name, 0, longest})
	if err != nil {
		return nil, err
	}
	return asBytes(replies[0])
}

// create makes the segments and then the record, and returns the record that won.
//
// Nobody waits for anybody: racing creators agree on each segment's first ID, and
// one that crashes leaves segments for the next to adopt. One so slow that it
// remakes a segment of a finished filter gives it an ID that the record lacks.
func (f *Filter[K]) create(ctx context.Context) ([]byte, error) {
	used, err := f.claim(ctx)
	if err == nil && !used {
		_, err = send(ctx, f.client, []any{"SETNX", f.name, f.marshal(f.hasher.ID())})
	}
	if err != nil {
		return nil, err
	}
	stored, err := f.fetchRecord(ctx)
	if err == nil && len(stored) == 0 {
		err = fmt.Errorf("%w: the filter's segments have been written to, but its record is gone", ErrLost)
	}
	return stored, err
}

// claim gives each segment its full size and, unless it has one, an ID. It takes
// on the IDs that are there, and reports whether any segment holds a key.
func (f *Filter[K]) claim(ctx context.Context) (used bool, err error) {
	var commands [][]any
	for i, key := range f.keys {
		// An ID is at least 2^62, so adding it to another overflows 63 bits, and fails.
		// Adding 0 to the last bit makes Redis allocate the whole value at once.
		commands = append(commands,
			[]any{"BITFIELD", key, "OVERFLOW", "FAIL", "INCRBY", "u63", 1, f.ids[i], "INCRBY", "u1", 8*f.size(i) - 1, 0, "GET", "i64", 0},
			[]any{"BITCOUNT", key, idSize, -1})
	}
	replies, err := send(ctx, f.client, commands...)
	if err != nil {
		return false, err
	}
	for i := range f.ids {
		values, err := asArray(replies[2*i], 3)
		if err != nil {
			return false, err
		}
		id, idErr := asInteger(values[2])
		set, err := asInteger(replies[2*i+1])
		if err := cmp.Or(idErr, err); err != nil {
			return false, err
		}
		f.ids[i], used = id, used || set > 0
	}
	return used, nil
}

// verify checks every segment's ID.
func (f *Filter[K]) verify(ctx context.Context) error {
	commands := make([][]any, len(f.keys))
	for i := range commands {
		commands[i] = f.readID(i)
	}
	replies, err := send(ctx, f.client, commands...)
	for i := 0; i < len(replies) && err == nil; i++ {
		_, err = f.checkID(i, replies[i], 0)
	}
	return err
}

// Delete removes the filter stored under name, or what is left of it. Handles on
// it then give [ErrLost].
func Delete(ctx context.Context, client Client, name string) error {
	err := checkName(name)
	if err == nil {
		err = deleteSegments(ctx, client, name)
	}
	if err == nil { // last, so that an interrupted deletion reads as a loss and not as an empty filter
		_, err = send(ctx, client, []any{"DEL", name})
	}
	return wrap(name, err)
}

func deleteSegments(ctx context.Context, client Client, name string) error {
	commands := make([][]any, maxSegments)
	for i := range commands {
		commands[i] = []any{"DEL", segmentKey(name, i)}
	}
	_, err := send(ctx, client, commands...)
	return err
}
