package main

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/bradfitz/gomemcache/memcache"
	"github.com/redis/go-redis/v9"

	"example.com/ashlar.git/bloom/redisfilter"
)

// serverTTL only tidies the servers. Entries carry their own expiry, because
// memcached counts in whole seconds.
const serverTTL = time.Minute

type redisShard struct{ client *redis.Client }

func (s redisShard) get(ctx context.Context, key string) (e entry, err error) {
	text, err := s.client.Get(ctx, key).Bytes()
	if errors.Is(err, redis.Nil) {
		return e, nil
	}
	if err == nil {
		err = json.Unmarshal(text, &e)
	}
	return e, err
}

func (s redisShard) put(ctx context.Context, key string, e entry) error {
	text, err := json.Marshal(e)
	if err != nil {
		return err
	}
	return s.client.Set(ctx, key, text, serverTTL).Err()
}

type memcachedShard struct{ client *memcache.Client }

func (s memcachedShard) get(_ context.Context, key string) (e entry, err error) {
	item, err := s.client.Get(key)
	if errors.Is(err, memcache.ErrCacheMiss) {
		return e, nil
	}
	if err == nil {
		err = json.Unmarshal(item.Value, &e)
	}
	return e, err
}

func (s memcachedShard) put(_ context.Context, key string, e entry) error {
	text, err := json.Marshal(e)
	if err != nil {
		return err
	}
	return s.client.Set(&memcache.Item{Key: key, Value: text, Expiration: int32(serverTTL.Seconds())})
}

// pipelined fits go-redis to the shared filter.
func pipelined(client *redis.Client) redisfilter.ClientFunc {
	return func(ctx context.Context, commands [][]any) ([]any, error) {
		pipe := client.Pipeline()
		for _, command := range commands {
			pipe.Do(ctx, command...)
		}
		results, err := pipe.Exec(ctx)
		replies := make([]any, len(results))
		for i, result := range results {
			replies[i] = result.(*redis.Cmd).Val()
		}
		return replies, err
	}
}
