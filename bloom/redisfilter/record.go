package redisfilter

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"example.com/ashlar.git/bloom"
	"example.com/ashlar.git/bloom/internal/layout"
	"example.com/ashlar.git/hashing"
	"example.com/ashlar.git/internal/envelope"
)

const (
	idSize = 8

	// segmentSize leaves room for the ID and Redis's own header in a 128 KiB allocation.
	segmentSize = 128<<10 - 64
	// maxSegments lets Delete find every segment without the record. Past it, segments get larger.
	maxSegments = 1024
)

var recordFormat = envelope.Format{Package: "its record", Kind: envelope.RedisFilter, Version: 1}

// A record describes a filter in Redis, and is stored there under the filter's name.
type record struct {
	name         string
	config       layout.Config
	plan         layout.Plan
	segmentWords uint64   // in each segment but the last, which may have fewer
	keys         []string // of the segments
	ids          []int64  // of the segments
}

// newRecord divides a filter into segments, and gives each a new ID.
func newRecord(name string, config layout.Config, plan layout.Plan) record {
	groupWords := uint64(plan.Probes)
	groups := max(segmentSize/8/groupWords, (plan.Groups()+maxSegments-1)/maxSegments)
	r := record{name: name, config: config, plan: plan, segmentWords: groups * groupWords}
	for i := range int((plan.Groups() + groups - 1) / groups) {
		// See claim for the high bit.
		r.keys, r.ids = append(r.keys, segmentKey(name, i)), append(r.ids, rand.Int64()|1<<62)
	}
	return r
}

// segmentKey has a hash tag, so that Upload can put a key beside it in a cluster.
// The name's hash in the tag spreads the first segments of many small filters.
func segmentKey(name string, segment int) string {
	return fmt.Sprintf("%s:{%04x:%d}", name, hashing.String(name)>>48, segment)
}

// span returns the words of the filter that a segment holds.
func (r *record) span(segment int) (start, end uint64) {
	start = uint64(segment) * r.segmentWords
	return start, min(start+r.segmentWords, r.plan.Words)
}

// size returns the length of a segment's value.
func (r *record) size(segment int) int64 {
	start, end := r.span(segment)
	return idSize + 8*int64(end-start)
}

func (r *record) readID(segment int) []any {
	return []any{"BITFIELD_RO", r.keys[segment], "GET", "i64", 0}
}

// checkID checks a reply that is a segment's ID and n more values, and returns those.
func (r *record) checkID(segment int, reply any, n int) ([]any, error) {
	values, err := asArray(reply, 1+n)
	if err != nil {
		return nil, err
	}
	id, err := asInteger(values[0])
	if err == nil && id != r.ids[segment] {
		err = r.lost(segment)
	}
	return values[1:], err
}

func (r *record) lost(segment int) error {
	return fmt.Errorf("%w: the segment %q was evicted, flushed, deleted or replaced", ErrLost, r.keys[segment])
}

func (r *record) marshal(hasher hashing.ID) []byte {
	data, _ := recordFormat.Append(nil, func(e *envelope.Encoder) error { // fails only if this function does
		layout.EncodeHasher(e, hasher)
		r.config.Encode(e)
		r.plan.Encode(e)
		for _, id := range r.ids {
			e.Uint64(uint64(id))
		}
		return nil
	})
	return data
}

// adopt replaces f's record with a stored one, which must have f's hasher and configuration.
func (f *Filter[K]) adopt(data []byte) error {
	return recordFormat.Unmarshal(data, func(d *envelope.Decoder) (func(), error) {
		if _, err := layout.DecodeHasher(d, f.hasher, true); err != nil {
			return nil, err
		}
		config, err := layout.DecodeConfig(d)
		if err != nil {
			return nil, err
		}
		if config != f.config {
			return nil, fmt.Errorf("%w: the stored configuration is %v, not %v", bloom.ErrIncompatible, config, f.config)
		}
		plan, err := config.DecodePlan(d, 0)
		if err != nil {
			return nil, err
		}
		stored := newRecord(f.name, config, plan)
		for i := range stored.ids {
			if stored.ids[i] = int64(d.Uint64()); stored.ids[i] == 0 {
				return nil, envelope.Corrupt("segment %d has the ID 0", i)
			}
		}
		return func() { f.record = stored }, nil
	})
}

func checkName(name string) error {
	// Redis ignores a key's later hash tags if its first is empty.
	if _, after, _ := strings.Cut(name, "{"); name == "" || strings.HasPrefix(after, "}") {
		return fmt.Errorf("%w: the name must not be empty or have an empty hash tag", bloom.ErrConfig)
	}
	return nil
}
