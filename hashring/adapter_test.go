package hashring_test

import (
	"errors"
	"net"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/hashring"
)

func TestShardsIgnoreTheOrderOfLiveNames(t *testing.T) {
	eachPlacement(t, every, func(t *testing.T, p hashring.Placement) {
		r, live := newRing(t, p), []string{colliding[3], colliding[1], colliding[2], colliding[0], colliding[1]}
		got, want := r.Shards(live), newRing(t, p, hashring.Names(colliding[2], colliding[3], colliding[0], colliding[1])...)
		require.NoError(t, got.Err())
		for _, key := range append(numbered("c", 500), keys...) { // c40 and c60 are on the shared points
			require.Equal(t, get(want, key), got.Get(key))
		}
		require.Equal(t, colliding[3], live[0], "the argument is not reordered")
		require.Zero(t, r.Len())
	})
}

func TestShardsTreatAbsentMembersAsDown(t *testing.T) {
	eachPlacement(t, every, func(t *testing.T, p hashring.Placement) {
		r := newRing(t, p, weighted("a", 1), weighted("b", 2), weighted("c", 3), weighted("drained", 1))
		r.SetDown("drained", true)
		shards := r.Shards([]string{"drained", "c", "a"})
		require.False(t, r.IsDown("b"))
		r.SetDown("b", true)
		for _, key := range keys {
			require.Equal(t, get(r, key), shards.Get(key))
		}
		require.Empty(t, r.Shards(nil).Get("key"))
	})
	require.Empty(t, new(ring).Shards(nil).Get("key"))
}

func TestShardsReportNamesThatCannotJoin(t *testing.T) {
	shards := new(ring).Shards([]string{"a", ""})
	require.ErrorIs(t, shards.Err(), hashring.ErrInvalidNode)
	require.Empty(t, shards.Get("key"))
}

func TestSelector(t *testing.T) {
	selector := hashring.Selector{Ring: new(hashring.Ring[net.Addr])}
	_, err := selector.PickServer("key")
	require.ErrorIs(t, err, hashring.ErrNoNodes)

	picked := map[net.Addr]string{}
	for range 2 { // equal addresses stay one map key through a Replace
		require.NoError(t, selector.Ring.Replace(hashring.Servers("a:11211", "down:11211", "/run/b.sock")...))
		selector.Ring.SetDown("down:11211", true)
		for _, key := range keys {
			addr, err := selector.PickServer(key)
			require.NoError(t, err)
			picked[addr] = addr.Network() + " " + addr.String()
		}
	}
	require.Len(t, picked, 2)

	var visited []string
	require.NoError(t, selector.Each(func(addr net.Addr) error {
		visited = append(visited, picked[addr])
		return nil
	}))
	require.Equal(t, []string{"unix /run/b.sock", "tcp a:11211"}, visited)
	require.ErrorIs(t, selector.Each(func(net.Addr) error { return errors.ErrUnsupported }), errors.ErrUnsupported)
}
