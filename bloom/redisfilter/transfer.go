package redisfilter

import (
	"context"
	"encoding/binary"
	"fmt"
	"iter"
	"math/rand/v2"

	"example.com/ashlar.git/bloom"
	"example.com/ashlar.git/bloom/internal/layout"
	"example.com/ashlar.git/internal/envelope"
	"example.com/ashlar.git/internal/mem"
)

const (
	// pipelineBytes bounds the segments in one round trip, though it takes at least one.
	pipelineBytes = 4 << 20
	// uploadSeconds is how long an upload's temporary key outlives a crash.
	uploadSeconds = 600
)

// Upload adds every key of local, which must have the same configuration and
// hasher. Keys that are there stay, and so do those that others add meanwhile.
// After an error some of the keys may have been added; uploading again is safe.
func (f *Filter[K]) Upload(ctx context.Context, local *bloom.Filter[K]) error {
	return wrap(f.name, f.upload(ctx, local))
}

func (f *Filter[K]) upload(ctx context.Context, local *bloom.Filter[K]) error {
	stage, err := f.bitsOf(local)
	if err != nil {
		return err
	}
	if stage.Plan != f.plan {
		return fmt.Errorf("%w: the local filter has %d words, not %d", bloom.ErrIncompatible, stage.Words, f.plan.Words)
	}
	suffix := fmt.Sprintf(":upload:%x", rand.Uint64())
	for start, end := range f.pipelines() {
		var commands [][]any
		for i := start; i < end; i++ {
			key, temporary := f.keys[i], f.keys[i]+suffix
			commands = append(commands, []any{"SET", temporary, f.value(i, 0, stage.Bits()), "EX", uploadSeconds},
				[]any{"BITOP", "OR", key, key, temporary}, []any{"DEL", temporary}, f.readID(i))
		}
		replies, err := send(ctx, f.client, commands...)
		for i := start; i < end && err == nil; i++ {
			err = f.checkMerge(i, replies[4*(i-start):])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkMerge checks the replies to the four commands that upload a segment.
func (r *record) checkMerge(segment int, replies []any) error {
	deleted, err := asInteger(replies[2])
	if err != nil {
		return err
	}
	if deleted != 1 {
		return fmt.Errorf("the upload to %q was evicted before it was merged", r.keys[segment])
	}
	_, err = r.checkID(segment, replies[3], 0)
	return err
}

// Download returns a local copy with every key added before the call. Use it for
// fast lookups, for backups, and for Len and FalsePositiveRate.
func (f *Filter[K]) Download(ctx context.Context) (*bloom.Filter[K], error) {
	words := mem.Words(int(f.plan.Words))
	for start, end := range f.pipelines() {
		var commands [][]any
		for i := start; i < end; i++ {
			commands = append(commands, []any{"GETRANGE", f.keys[i], 0, f.size(i) - 1})
		}
		replies, err := send(ctx, f.client, commands...)
		for i := start; i < end && err == nil; i++ {
			err = f.readValue(i, replies[i-start], words)
		}
		if err != nil {
			return nil, wrap(f.name, err)
		}
	}
	local, err := f.localFilter(words)
	return local, wrap(f.name, err)
}

// Restore stores local under name in place of whatever is there, whole or not,
// and returns a handle on it. local must be Fixed and Blocked. Handles on the
// former filter give [ErrLost] until they are opened again, and keys that only it
// had are gone: to keep them, use [Filter.Upload]. A Restore that fails partway
// leaves a filter that gives ErrLost.
func Restore[K any](ctx context.Context, client Client, name string, local *bloom.Filter[K]) (*Filter[K], error) {
	f, err := newFilter(client, name, local.Hasher(), local.Config())
	if err == nil {
		err = f.restore(ctx, local)
	}
	if err != nil {
		return nil, wrap(name, err)
	}
	return f, nil
}

func (f *Filter[K]) restore(ctx context.Context, local *bloom.Filter[K]) error {
	stage, err := f.bitsOf(local)
	if err != nil {
		return err
	}
	// The record goes first: until the last segment is in, Open then finds a loss, and makes no empty filter.
	f.record = newRecord(f.name, f.config, stage.Plan)
	if _, err := send(ctx, f.client, []any{"SET", f.name, f.marshal(f.hasher.ID())}); err != nil {
		return err
	}
	if err := deleteSegments(ctx, f.client, f.name); err != nil {
		return err
	}
	for start, end := range f.pipelines() {
		var commands [][]any
		for i := start; i < end; i++ {
			commands = append(commands, []any{"SET", f.keys[i], f.value(i, f.ids[i], stage.Bits())})
		}
		if _, err := send(ctx, f.client, commands...); err != nil {
			return err
		}
	}
	return f.verify(ctx)
}

// pipelines yields the ranges of segments that travel in one round trip.
func (r *record) pipelines() iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		step := int(max(pipelineBytes/r.size(0), 1))
		for start := 0; start < len(r.keys); start += step {
			if !yield(start, min(start+step, len(r.keys))) {
				return
			}
		}
	}
}

// value returns a segment's Redis value, given all the filter's words.
func (r *record) value(segment int, id int64, words []uint64) []byte {
	value := binary.BigEndian.AppendUint64(make([]byte, 0, r.size(segment)), uint64(id))
	start, end := r.span(segment)
	for _, word := range words[start:end] {
		value = binary.LittleEndian.AppendUint64(value, word)
	}
	return value
}

// readValue is the reverse of value.
func (r *record) readValue(segment int, reply any, words []uint64) error {
	value, err := asBytes(reply)
	if err != nil {
		return err
	}
	if int64(len(value)) != r.size(segment) || int64(binary.BigEndian.Uint64(value)) != r.ids[segment] {
		return r.lost(segment)
	}
	start, end := r.span(segment)
	for i := range words[start:end] {
		words[start+uint64(i)] = binary.LittleEndian.Uint64(value[idSize+8*i:])
	}
	return nil
}

// A local filter's bits are not exported, so they travel through its stored form.

// bitsOf returns the one stage of local, having checked its configuration and hasher.
func (f *Filter[K]) bitsOf(local *bloom.Filter[K]) (*layout.Stage, error) {
	if local.Config() != f.Config() {
		return nil, fmt.Errorf("%w: the local filter has the configuration %+v, not %+v", bloom.ErrIncompatible, local.Config(), f.Config())
	}
	data, err := local.MarshalBinary()
	if err != nil {
		return nil, err
	}
	var stages layout.Stages
	return &stages.Newest, layout.Format.Unmarshal(data, func(d *envelope.Decoder) (_ func(), err error) {
		_, stages, err = layout.Decode(d, f.hasher, true, false)
		return func() {}, err
	})
}

func (f *Filter[K]) localFilter(words []uint64) (*bloom.Filter[K], error) {
	stages := layout.FromBits(f.config, f.plan, words)
	data, err := layout.Format.Append(nil, func(e *envelope.Encoder) error { return layout.Encode(e, f.hasher, &stages) })
	if err != nil {
		return nil, err
	}
	local, err := bloom.NewWith(f.hasher, bloom.Config{Capacity: 1}) // a receiver with the right hasher
	if err != nil {
		return nil, err
	}
	return local, local.UnmarshalBinary(data)
}
