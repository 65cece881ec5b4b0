package servers

import (
	"net"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
)

// RedisCluster starts an empty Redis Cluster of three primaries, which hold a third of the slots each.
func RedisCluster(t testing.TB) []*Server {
	t.Helper()
	const size, slots = 3, 16384
	program, ctx := Find(t, "redis-server"), t.Context()
	nodes, clients := make([]*Server, size), make([]*redis.Client, size)
	for i := range nodes {
		var busPort string
		nodes[i] = start(t, func(port string) *exec.Cmd {
			busPort = freePort(t)
			return exec.Command(program, "--bind", loopback, "--port", port, "--dir", t.TempDir(), "--save", "",
				"--cluster-enabled", "yes", "--cluster-port", busPort, "--cluster-announce-ip", loopback)
		}, listening)
		clients[i] = redis.NewClient(&redis.Options{Addr: nodes[i].Addr, ReadTimeout: startTimeout})
		t.Cleanup(func() { require.NoError(t, clients[i].Close()) })
		require.NoError(t, clients[i].ClusterAddSlotsRange(ctx, i*slots/size, (i+1)*slots/size-1).Err())

		_, port, err := net.SplitHostPort(nodes[i].Addr)
		require.NoError(t, err)
		for _, earlier := range clients[:i] {
			require.NoError(t, earlier.Do(ctx, "CLUSTER", "MEET", loopback, port, busPort).Err())
		}
	}
	for _, client := range clients {
		ready := func() bool { return strings.Contains(client.ClusterInfo(ctx).Val(), "cluster_state:ok") }
		require.Eventually(t, ready, startTimeout, 50*time.Millisecond, "the cluster did not form")
	}
	return nodes
}
