package redisfilter_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/bloom"
	"example.com/ashlar.git/bloom/redisfilter"
	"example.com/ashlar.git/internal/integration/servers"
)

// config needs ten segments.
var config = bloom.Config{Capacity: 1_000_000, Fixed: true}

// adapt is the adapter that the documentation gives.
func adapt(rdb redis.UniversalClient) redisfilter.Client {
	return redisfilter.ClientFunc(func(ctx context.Context, commands [][]any) ([]any, error) {
		pipe := rdb.Pipeline()
		for _, command := range commands {
			pipe.Do(ctx, command...)
		}
		results, err := pipe.Exec(ctx)
		replies := make([]any, len(results))
		for i, result := range results {
			replies[i] = result.(*redis.Cmd).Val()
		}
		return replies, err
	})
}

// A deployment is one Redis or a cluster.
type deployment struct {
	servers []*servers.Server
	nodes   []*redis.Client // one for each server
	rdb     redis.UniversalClient
	client  redisfilter.Client
}

func deploy(t testing.TB, nodes ...*servers.Server) *deployment {
	d := &deployment{servers: nodes}
	for _, node := range nodes {
		d.nodes = append(d.nodes, closing(t, redis.NewClient(&redis.Options{Addr: node.Addr, ReadTimeout: time.Minute})))
	}
	d.rdb = d.connect(t, 3)
	d.client = adapt(d.rdb)
	return d
}

// connect returns a new client, as another process would have, that speaks RESP2 or RESP3.
func (d *deployment) connect(t testing.TB, protocol int) redis.UniversalClient {
	options := &redis.UniversalOptions{Protocol: protocol, ReadTimeout: time.Minute, MaxRedirects: 1, MaxRetries: -1, DialerRetries: 1}
	for _, server := range d.servers {
		options.Addrs = append(options.Addrs, server.Addr)
	}
	return closing(t, redis.NewUniversalClient(options))
}

func closing[C redis.UniversalClient](t testing.TB, rdb C) C {
	t.Cleanup(func() { require.NoError(t, rdb.Close()) })
	return rdb
}

// keys returns the keys on all nodes that match pattern.
func (d *deployment) keys(t *testing.T, pattern string) (keys []string) {
	for _, node := range d.nodes {
		keys = append(keys, must(node.Keys(t.Context(), pattern).Result())...)
	}
	return keys
}

func (d *deployment) flush(t *testing.T) {
	for _, node := range d.nodes {
		require.NoError(t, node.FlushAll(t.Context()).Err())
	}
}

func (d *deployment) configure(t *testing.T, option, value string) {
	for _, node := range d.nodes {
		require.NoError(t, node.ConfigSet(t.Context(), option, value).Err())
	}
}

func (d *deployment) open(t *testing.T) (*redisfilter.Filter[int], error) {
	return redisfilter.Open[int](t.Context(), d.client, "seen", config)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sequence(n int) []int {
	keys := make([]int, n)
	for i := range keys {
		keys[i] = i
	}
	return keys
}

func local(cfg bloom.Config, keys []int) *bloom.Filter[int] {
	f := must(bloom.New[int](cfg))
	f.AddMany(keys, nil)
	return f
}

func inParallel(n int, work func(worker int)) {
	var wg sync.WaitGroup
	for worker := range n {
		wg.Go(func() { work(worker) })
	}
	wg.Wait()
}
