package redisfilter_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/bloom"
	"example.com/ashlar.git/bloom/redisfilter"
)

func anyLostKeyIsAnError(t *testing.T, d *deployment) {
	ctx, keys := t.Context(), sequence(200)
	backup := local(config, keys)
	must(redisfilter.Restore(ctx, d.client, "seen", backup))
	require.Len(t, d.keys(t, "*"), 11)
	for _, lost := range d.keys(t, "*") {
		f := must(redisfilter.Restore(ctx, d.client, "seen", backup))
		require.NoError(t, d.rdb.Del(ctx, lost).Err())
		for range 2 { // the writes of the first round must not hide the loss
			_, err := d.open(t)
			require.ErrorIs(t, err, redisfilter.ErrLost)
			found := make([]bool, len(keys))
			containsErr := f.ContainsMany(ctx, keys, found)
			require.NotContains(t, found, false)
			_, downloadErr := f.Download(ctx)
			_, addErr := f.AddMany(ctx, keys, nil)
			for _, err := range []error{containsErr, downloadErr, addErr, f.Upload(ctx, backup)} {
				if lost == "seen" {
					require.NoError(t, err, "an open handle needs no record")
				} else {
					require.ErrorIs(t, err, redisfilter.ErrLost)
					require.ErrorContains(t, err, lost)
				}
			}
		}
	}
}

func flushAndRestore(t *testing.T, d *deployment) {
	ctx, old := t.Context(), must(d.open(t))
	must(old.Add(ctx, 1))
	d.flush(t)
	fresh := must(d.open(t))
	_, err := old.Contains(ctx, 1)
	require.ErrorIs(t, err, redisfilter.ErrLost, "a new filter of the same name is not the old one")

	smaller := bloom.Config{Capacity: 100, Fixed: true}
	require.True(t, must(must(redisfilter.Restore(ctx, d.client, "seen", local(smaller, []int{1}))).Contains(ctx, 1)))
	require.True(t, must(must(redisfilter.Open[int](ctx, d.client, "seen", smaller)).Contains(ctx, 1)))
	require.Len(t, d.keys(t, "*"), 2)
	for key := range 30 {
		_, err = fresh.Contains(ctx, key)
		require.ErrorIs(t, err, redisfilter.ErrLost)
	}
}

// before returns a client that calls hook ahead of each command, and stops at its error.
func before(d *deployment, hook func(command []any) error) redisfilter.Client {
	return redisfilter.ClientFunc(func(ctx context.Context, commands [][]any) (replies []any, err error) {
		for _, command := range commands {
			if err := hook(command); err != nil {
				return nil, err
			}
			reply, err := d.client.Do(ctx, [][]any{command})
			if err != nil {
				return nil, err
			}
			replies = append(replies, reply[0])
		}
		return replies, nil
	})
}

// crashing returns a client that gets n commands through.
func crashing(d *deployment, n int) redisfilter.Client {
	return before(d, func([]any) error {
		if n--; n < 0 {
			return context.Canceled
		}
		return nil
	})
}

func interruptedCalls(t *testing.T, d *deployment) {
	ctx, backup := t.Context(), local(config, sequence(100))
	for _, n := range []int{2, 9, 21, 22} {
		d.flush(t)
		_, err := redisfilter.Open[int](ctx, crashing(d, n), "seen", config)
		require.ErrorIs(t, err, context.Canceled)
		require.True(t, must(must(d.open(t)).Add(ctx, 1)), "the next Open finishes the work")
	}
	for _, n := range []int{1, 5, 1025, 1030} {
		must(redisfilter.Restore(ctx, d.client, "seen", backup))
		_, err := redisfilter.Restore(ctx, crashing(d, n), "seen", backup)
		require.ErrorIs(t, err, context.Canceled)
		_, err = d.open(t)
		require.ErrorIs(t, err, redisfilter.ErrLost)
	}
	require.ErrorIs(t, redisfilter.Delete(ctx, crashing(d, 1024), "seen"), context.Canceled)
	_, err := d.open(t)
	require.ErrorIs(t, err, redisfilter.ErrLost)
}

func evictedUpload(t *testing.T, d *deployment) {
	evicting := before(d, func(command []any) error {
		if command[0] == "BITOP" {
			return d.rdb.Del(t.Context(), command[4].(string)).Err()
		}
		return nil
	})
	f := must(redisfilter.Open[int](t.Context(), evicting, "seen", config))
	require.ErrorContains(t, f.Upload(t.Context(), local(config, []int{1})), "evicted before it was merged")
}

// A creator finds no record and stalls, while another makes the filter and adds to it.
func slowCreator(t *testing.T, d *deployment) {
	for _, evict := range []bool{false, true} {
		d.flush(t)
		stalled := false
		slow := before(d, func(command []any) error {
			if command[0] != "BITFIELD" || stalled {
				return nil
			}
			stalled = true
			must(must(d.open(t)).AddMany(t.Context(), sequence(100), nil))
			if evict {
				return d.rdb.Del(t.Context(), d.keys(t, "*:3}")...).Err()
			}
			return nil
		})
		f, err := redisfilter.Open[int](t.Context(), slow, "seen", config)
		if evict {
			require.ErrorIs(t, err, redisfilter.ErrLost, "it must not pass off the segment that it remade")
		} else {
			require.NoError(t, err)
			require.True(t, must(f.Contains(t.Context(), 1)))
		}
	}
}

func readsAtMaxmemory(t *testing.T, d *deployment) {
	must(must(d.open(t)).Add(t.Context(), 1))
	d.configure(t, "maxmemory", "1")
	defer d.configure(t, "maxmemory", "0")
	f := must(d.open(t))
	require.True(t, must(f.Contains(t.Context(), 1)))
	require.False(t, must(f.Contains(t.Context(), 2)))
	require.Equal(t, 1, must(f.Download(t.Context())).Len())
	_, err := f.Add(t.Context(), 2)
	require.ErrorContains(t, err, "OOM")
}

func aServerGoesAway(t *testing.T, d *deployment) {
	ctx, keys, f := t.Context(), sequence(200), must(d.open(t))
	must(f.AddMany(ctx, keys, nil))
	d.servers[0].Stop()

	found := make([]bool, len(keys))
	containsErr := f.ContainsMany(ctx, keys, found)
	require.NotContains(t, found, false)
	_, addErr := f.AddMany(ctx, keys, nil)
	_, downloadErr := f.Download(ctx)
	_, openErr := d.open(t)
	for _, err := range []error{containsErr, addErr, downloadErr, openErr} {
		require.Error(t, err)
		require.NotErrorIs(t, err, redisfilter.ErrLost, "an unreachable server may come back with its data")
		require.True(t, strings.HasPrefix(err.Error(), `redisfilter: "seen": `), err)
	}
}
