package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	programs "example.com/ashlar.git/internal/integration/servers"
)

func TestEachGuardEarnsItsPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		require.NoError(t, report(t.Context(), &out, servers{}))
		rows := map[string]outcome{}
		for _, line := range strings.Split(strings.TrimSpace(out.String()), "\n")[3:] {
			var o outcome
			_, err := fmt.Sscan(line[26:], &o.loads, &o.absent, &o.waited, &o.stale)
			require.NoError(t, err)
			require.Zero(t, o.stale, line)
			rows[strings.TrimSpace(line[:26])] = o
		}
		all := rows["all guards"]
		assert.Less(t, 2*all.loads, rows["no guards"].loads)
		assert.Less(t, 10*all.absent, rows["without the filter"].absent)
		assert.Less(t, all.loads, rows["without one load a key"].loads)
		assert.Less(t, all.waited, rows["without refresh ahead"].waited)
		assert.Less(t, 2*rows["all guards, a shard dies"].loads, 3*all.loads)
	})
}

// withCache runs test in simulated time, on a cache whose store holds "key".
func withCache(t *testing.T, test func(ctx context.Context, t *testing.T, c *cache)) {
	synctest.Test(t, func(t *testing.T) {
		var f fleet
		require.NoError(t, f.open(t.Context(), servers{}, "", []string{"key"}))
		c, err := newCache(allGuards, &store{rows: map[string]string{"key": "old"}}, f)
		require.NoError(t, err)
		test(t.Context(), t, c)
		require.NoError(t, c.scheduler.Shutdown(t.Context()))
	})
}

func TestInvalidationBeatsTheOneLoadInFlight(t *testing.T) {
	withCache(t, func(ctx context.Context, t *testing.T, c *cache) {
		var wg sync.WaitGroup
		for range 20 {
			wg.Go(func() {
				value, _ := c.get(ctx, "key")
				assert.Equal(t, "new", value)
			})
		}
		synctest.Wait()
		require.NoError(t, c.put(ctx, "key", "new"))
		wg.Wait()
		value, waited := c.get(ctx, "key")
		assert.Equal(t, "new", value)
		assert.False(t, waited)
		assert.Equal(t, 2, c.store.loads)
	})
}

func TestAHotKeyNeverWaitsAgainAndAColdOneIsForgotten(t *testing.T) {
	withCache(t, func(ctx context.Context, t *testing.T, c *cache) {
		for i := range 2000 {
			_, waited := c.get(ctx, "key")
			require.Equal(t, i == 0, waited)
			time.Sleep(time.Millisecond)
		}
		time.Sleep(2 * entryTTL)
		assert.Zero(t, c.scheduler.Len())
	})
}

func TestMemoryIsBounded(t *testing.T) {
	withCache(t, func(ctx context.Context, t *testing.T, c *cache) {
		for i := range 3 * stripes * hotPerStripe {
			key := strconv.Itoa(i)
			require.NoError(t, c.put(ctx, key, "value"))
			c.noteHit(ctx, key, time.Now().Add(entryTTL))
		}
		assert.Equal(t, stripes*hotPerStripe, c.scheduler.Len())
		for node := range c.shards.All() {
			assert.Len(t, node.Value.(*localShard).entries, 500)
		}
	})
}

func TestTheStoreAnswersWhenEveryShardIsDead(t *testing.T) {
	withCache(t, func(ctx context.Context, t *testing.T, c *cache) {
		for node := range c.shards.All() {
			node.Value = deadShard{}
			require.NoError(t, c.shards.Add(node))
		}
		value, _ := c.get(ctx, "key")
		assert.Equal(t, "old", value)
	})
}

func TestRealServers(t *testing.T) {
	first, memcached := programs.Redis(t), programs.Memcached(t)
	at := servers{redis: []string{first.Addr, programs.Redis(t).Addr}, memcached: []string{memcached.Addr}}
	result, err := simulate(t.Context(), scenario{guards: allGuards, shardDies: true}, at)
	require.NoError(t, err)
	assert.Zero(t, result.stale)
	assert.Less(t, result.absent, 50)
	assert.Less(t, result.waited, readers*readsEach/2)

	client := redis.NewClient(&redis.Options{Addr: first.Addr})
	assert.NotZero(t, client.DBSize(t.Context()).Val())
	assert.Empty(t, client.Keys(t.Context(), "*filter*").Val(), "the shared filter is removed")
	require.NoError(t, client.Close())

	memcached.Stop()
	_, err = simulate(t.Context(), scenario{}, at)
	require.ErrorContains(t, err, "cannot reach "+memcached.Addr)
}
