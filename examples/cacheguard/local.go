package main

import (
	"context"
	"sync"
	"time"

	"example.com/ashlar.git/bloom"
	"example.com/ashlar.git/ring"
)

// An entry is a cached value. The zero entry has expired.
type entry struct {
	Value   string
	Expires time.Time
}

// A shard holds part of the cache. It returns the zero entry for a key it lacks.
type shard interface {
	get(ctx context.Context, key string) (entry, error)
	put(ctx context.Context, key string, e entry) error
}

// A filter knows which keys the store may have. A *redisfilter.Filter is one.
type filter interface {
	Add(ctx context.Context, key string) (bool, error)
	Contains(ctx context.Context, key string) (bool, error)
}

// A localShard holds a fixed number of keys, and evicts the oldest.
type localShard struct {
	mu      sync.Mutex
	entries map[string]entry
	arrival *ring.Buffer[string]
}

func newLocalShard(capacity int) *localShard {
	return &localShard{entries: map[string]entry{}, arrival: ring.NewBuffer[string](capacity)}
}

func (s *localShard) get(_ context.Context, key string) (entry, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.entries[key], nil
}

func (s *localShard) put(_ context.Context, key string, e entry) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, held := s.entries[key]; !held {
		if oldest, evicted := s.arrival.Overwrite(key); evicted {
			delete(s.entries, oldest)
		}
	}
	s.entries[key] = e
	return nil
}

type localFilter struct{ keys *bloom.Concurrent[string] }

func (f localFilter) Add(_ context.Context, key string) (bool, error) { return f.keys.Add(key), nil }

func (f localFilter) Contains(_ context.Context, key string) (bool, error) {
	return f.keys.Contains(key), nil
}
