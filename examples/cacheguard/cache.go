package main

import (
	"context"
	"slices"
	"sync"
	"time"

	"example.com/ashlar.git/hashing"
	"example.com/ashlar.git/hashring"
	"example.com/ashlar.git/timewheel"
)

// guards are the defences of the store, each of which the report turns off in turn.
type guards struct {
	filter  bool // turn away keys that the store does not have
	oneLoad bool // share one load among all readers of a key
	refresh bool // reload hot keys before they expire
}

// Each stripe refreshes at most hotPerStripe keys. With the shards' own limits
// and a filter of fixed size, that bounds the cache's memory.
const stripes, hotPerStripe = 64, 64

const entryTTL = 250 * time.Millisecond

// A cache reads through to a slow store. It is safe for concurrent use.
type cache struct {
	guards
	store     *store
	known     filter
	shards    *hashring.Ring[shard]
	scheduler *timewheel.Scheduler
	stripes   [stripes]stripe
}

// A stripe's lock puts its keys' invalidations and cache writes in one order.
type stripe struct {
	sync.Mutex
	loads []*load
	hot   map[string]int // hits, for each key that has a refresh timer
}

type load struct {
	key   string
	stale bool // the key changed after the store was asked
	done  chan struct{}
	value string
}

func newCache(g guards, db *store, f fleet) (*cache, error) {
	shards, err := hashring.New(hashring.Config{}, f.shards...)
	if err != nil {
		return nil, err
	}
	scheduler, err := timewheel.New(timewheel.Config{})
	return &cache{guards: g, store: db, known: f.known, shards: shards, scheduler: scheduler}, err
}

func (c *cache) stripe(key string) *stripe { return &c.stripes[hashing.String(key)%stripes] }

// get returns the value of key, or "" if the store has none, and whether it waited for the store.
func (c *cache) get(ctx context.Context, key string) (value string, waited bool) {
	// A filter that cannot be reached turns nobody away.
	if c.filter {
		if maybe, err := c.known.Contains(ctx, key); err == nil && !maybe {
			return "", false
		}
	}
	var cached entry
	c.onShard(ctx, key, func(s shard) (err error) {
		cached, err = s.get(ctx, key)
		return err
	})
	if !time.Now().Before(cached.Expires) {
		return c.load(ctx, key), true
	}
	if c.refresh {
		c.noteHit(ctx, key, cached.Expires)
	}
	return cached.Value, false
}

// put writes to the store and invalidates the key. No get that starts after it
// returns sees the old value.
func (c *cache) put(ctx context.Context, key, value string) error {
	// The filter learns first, so that it never denies a key that the store has.
	if _, err := c.known.Add(ctx, key); err != nil {
		return err
	}
	c.store.put(key, value)

	s := c.stripe(key)
	s.Lock()
	defer s.Unlock()
	for _, l := range s.loads {
		l.stale = l.stale || l.key == key
	}
	c.onShard(ctx, key, func(s shard) error { return s.put(ctx, key, entry{}) })
	return ctx.Err()
}

// load reads key from the store into the cache, or waits for the load under way.
func (c *cache) load(ctx context.Context, key string) string {
	s := c.stripe(key)
	s.Lock()
	if i := slices.IndexFunc(s.loads, func(l *load) bool { return l.key == key }); i >= 0 && c.oneLoad {
		running := s.loads[i]
		s.Unlock()
		<-running.done
		return running.value
	}

	l := &load{key: key, stale: true, done: make(chan struct{})}
	s.loads = append(s.loads, l)
	for l.stale { // an invalidation beats a load in flight, which starts again
		l.stale = false
		s.Unlock()
		l.value = c.store.get(key)
		s.Lock()
	}
	defer s.Unlock()
	if l.value != "" {
		c.onShard(ctx, key, func(s shard) error { return s.put(ctx, key, entry{l.value, time.Now().Add(entryTTL)}) })
	}
	s.loads = slices.DeleteFunc(s.loads, func(other *load) bool { return other == l })
	close(l.done)
	return l.value
}

// noteHit counts a hit, and on the first one sets a timer for shortly before the
// entry expires. If the key is hot by then, it is reloaded while readers keep the
// old value.
func (c *cache) noteHit(ctx context.Context, key string, expires time.Time) {
	const hotHits = 3
	s := c.stripe(key)
	s.Lock()
	defer s.Unlock()
	if s.hot == nil {
		s.hot = map[string]int{}
	}
	if s.hot[key] == 0 && len(s.hot) == hotPerStripe {
		return
	}
	if s.hot[key]++; s.hot[key] > 1 {
		return
	}
	c.scheduler.AfterFunc(time.Until(expires)-entryTTL/4, func() {
		s.Lock()
		hot := s.hot[key] >= hotHits
		s.Unlock()
		if hot {
			c.load(ctx, key)
		}
		s.Lock()
		delete(s.hot, key)
		s.Unlock()
	})
}

// onShard runs call on the key's shard. A shard that fails is marked down, and its
// keys spread over the others. It stays down, as it may have missed invalidations.
func (c *cache) onShard(ctx context.Context, key string, call func(shard) error) {
	for {
		node, ok := c.shards.GetNode(key)
		if !ok || call(node.Value) == nil || ctx.Err() != nil {
			return
		}
		c.shards.SetDown(node.Name, true)
	}
}
