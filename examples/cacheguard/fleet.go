package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/bradfitz/gomemcache/memcache"
	"github.com/redis/go-redis/v9"

	"example.com/ashlar.git/bloom"
	"example.com/ashlar.git/bloom/redisfilter"
	"example.com/ashlar.git/hashring"
)

// A fleet is where a cache keeps its entries and its filter.
type fleet struct {
	shards  []hashring.Node[shard]
	known   filter
	closers []func() error
}

// servers are the addresses of real servers. With none, everything is in process.
type servers struct{ redis, memcached []string }

// open connects to the servers and builds a filter of keys. The filter is
// shared through the first Redis server, if there is one, under name. Close the
// fleet after an error too.
func (f *fleet) open(ctx context.Context, at servers, name string, keys []string) error {
	var shared redisfilter.Client
	for _, addr := range at.redis {
		client := redis.NewClient(&redis.Options{Addr: addr, PoolSize: readers})
		if err := f.add(addr, redisShard{client}, client.Close, client.Ping(ctx).Err()); err != nil {
			return err
		}
		if shared == nil {
			shared = pipelined(client)
		}
	}
	for _, addr := range at.memcached {
		client := memcache.New(addr)
		client.MaxIdleConns, client.Timeout = readers, 5*time.Second
		if err := f.add(addr, memcachedShard{client}, client.Close, client.Ping()); err != nil {
			return err
		}
	}
	if len(f.shards) == 0 {
		for _, name := range []string{"a", "b", "c", "d"} {
			f.shards = append(f.shards, hashring.Node[shard]{Name: name, Value: newLocalShard(500)})
		}
	}

	local, err := bloom.NewConcurrent[string](bloom.Config{Capacity: len(keys), Fixed: true})
	if err != nil {
		return err
	}
	local.AddMany(keys, nil)
	f.known = localFilter{local}
	if shared != nil {
		f.closers = append(f.closers, func() error { return redisfilter.Delete(ctx, shared, name) })
		f.known, err = redisfilter.Restore(ctx, shared, name, local.Snapshot())
	}
	return err
}

func (f *fleet) add(addr string, s shard, closer func() error, ping error) error {
	f.shards, f.closers = append(f.shards, hashring.Node[shard]{Name: addr, Value: s}), append(f.closers, closer)
	if ping != nil {
		return fmt.Errorf("cannot reach %s: %w", addr, ping)
	}
	return nil
}

func (f *fleet) close() (err error) {
	for _, closer := range slices.Backward(f.closers) {
		err = errors.Join(err, closer())
	}
	return err
}
