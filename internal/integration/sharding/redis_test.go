package sharding

import (
	"strconv"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/hashring"
	"example.com/ashlar.git/internal/integration/servers"
)

// Ketama is here because removing a server, where the adapters mark it down, would move other keys too.
var placements = []hashring.Placement{{}, hashring.Libmemcached()}

func someKeys() []string {
	keys := make([]string, 300)
	for i := range keys {
		keys[i] = "key:" + strconv.Itoa(i)
	}
	return keys
}

func TestGoRedisMissesOnlyTheKeysOfAStoppedServer(t *testing.T) {
	for _, placement := range placements {
		t.Run(placement.String(), func(t *testing.T) {
			ring, err := hashring.New[*servers.Server](hashring.Config{Placement: placement})
			require.NoError(t, err)
			addrs, direct := map[string]string{}, map[string]*redis.Client{}
			for i, name := range []string{"a", "b", "c"} {
				server := servers.Redis(t)
				addrs[name], direct[name] = server.Addr, redis.NewClient(&redis.Options{Addr: server.Addr})
				t.Cleanup(func() { require.NoError(t, direct[name].Close()) })
				require.NoError(t, ring.Add(hashring.Node[*servers.Server]{Name: name, Value: server, Weight: 1 + i}))
			}
			client := redis.NewRing(&redis.RingOptions{
				Addrs:              addrs,
				NewConsistentHash:  func(live []string) redis.ConsistentHash { return ring.Shards(live) },
				HeartbeatFrequency: 20 * time.Millisecond,
				MaxRetries:         -1,
				DialerRetries:      1,
			})
			t.Cleanup(func() { require.NoError(t, client.Close()) })
			stop := func(name string, left int) {
				node, _ := ring.Node(name)
				node.Value.Stop()
				require.Eventually(t, func() bool { return client.Len() == left }, time.Minute, 10*time.Millisecond)
			}

			ctx := t.Context()
			for _, key := range someKeys() {
				require.NoError(t, client.Set(ctx, key, key, 0).Err())
				owner, _ := ring.GetNode(key)
				require.Equal(t, key, direct[owner.Name].Get(ctx, key).Val(), "the key is where the ring says")
			}

			stop("b", 2)
			misses := 0
			for _, key := range someKeys() {
				value, err := client.Get(ctx, key).Result()
				if owner, _ := ring.GetNode(key); owner.Name == "b" {
					require.ErrorIs(t, err, redis.Nil, "a live server answers, with a miss")
					misses++
				} else {
					require.NoError(t, err)
					require.Equal(t, key, value)
				}
			}
			require.InDelta(t, 100, misses, 40)

			stop("a", 1)
			stop("c", 0)
			require.ErrorContains(t, client.Get(ctx, "key").Err(), "all ring shards are down")
		})
	}
}
