package sharding

import (
	"testing"
	"time"

	"github.com/bradfitz/gomemcache/memcache"
	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/hashring"
	"example.com/ashlar.git/internal/integration/servers"
)

func TestGomemcacheMissesOnlyTheKeysOfAStoppedServer(t *testing.T) {
	for _, placement := range placements {
		t.Run(placement.String(), func(t *testing.T) {
			victim := servers.Memcached(t)
			nodes := hashring.Servers(servers.Memcached(t).Addr, victim.Addr, servers.Memcached(t).Addr)
			ring, err := hashring.New(hashring.Config{Placement: placement}, nodes...)
			require.NoError(t, err)
			client := memcache.NewFromSelector(hashring.Selector{Ring: ring})
			client.Timeout = time.Minute
			t.Cleanup(func() { require.NoError(t, client.Close()) })

			keys, lost := someKeys(), map[string]bool{}
			for _, key := range keys {
				require.NoError(t, client.Set(&memcache.Item{Key: key, Value: []byte(key)}))
				if addr, _ := ring.Get(key); addr == nodes[1].Value {
					lost[key] = true
				}
			}
			require.InDelta(t, 100, len(lost), 70)
			items, err := client.GetMulti(keys)
			require.NoError(t, err)
			require.Len(t, items, len(keys))

			victim.Stop()
			require.True(t, ring.SetDown(victim.Addr, true))
			items, err = client.GetMulti(keys)
			require.NoError(t, err)
			for _, key := range keys {
				require.Equal(t, lost[key], items[key] == nil, key)
			}

			require.NoError(t, client.Ping())
			require.NoError(t, client.FlushAll())
			items, err = client.GetMulti(keys)
			require.NoError(t, err)
			require.Empty(t, items)

			ring.Clear()
			_, err = client.Get("key")
			require.ErrorIs(t, err, hashring.ErrNoNodes)
		})
	}
}
