package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

// The traffic: readers ask mostly for a few hot keys, and sometimes for keys that do not exist.
const (
	storedKeys   = 10_000
	readers      = 32
	readsEach    = 400
	readInterval = 2 * time.Millisecond
	absentShare  = 0.05
)

type scenario struct {
	name string
	guards
	shardDies bool
}

type outcome struct{ loads, absent, waited, stale int }

// simulate sends the same traffic each time through a new, empty cache.
func simulate(ctx context.Context, sc scenario, at servers) (result outcome, err error) {
	// Keys of its own keep a run apart from all else on real servers.
	prefix := "cacheguard:" + rand.Text() + ":"
	db, keys := &store{rows: map[string]string{}}, make([]string, storedKeys)
	for i := range keys {
		keys[i] = prefix + strconv.Itoa(i)
		db.rows[keys[i]] = "first"
	}
	var f fleet
	defer func() { err = errors.Join(err, f.close()) }()
	if err := f.open(ctx, at, prefix+"filter", keys); err != nil {
		return result, err
	}
	c, err := newCache(sc.guards, db, f)
	if err != nil {
		return result, err
	}

	var waited atomic.Int64
	var wg sync.WaitGroup
	for reader := range uint64(readers) {
		wg.Go(func() { waited.Add(read(ctx, c, keys, reader)) })
	}
	result.stale, err = write(ctx, c, keys, sc.shardDies)
	wg.Wait()
	err = errors.Join(err, c.scheduler.Shutdown(ctx))
	result.loads, result.absent, result.waited = db.loads, db.absent, int(waited.Load())
	return result, err
}

// read returns how many of its reads waited for the store.
func read(ctx context.Context, c *cache, keys []string, seed uint64) (waits int64) {
	rng := mathrand.New(mathrand.NewPCG(seed, 0))
	popularity := mathrand.NewZipf(rng, 2, 2, uint64(len(keys)-1))
	for range readsEach {
		key := keys[popularity.Uint64()]
		if rng.Float64() < absentShare {
			key = fmt.Sprint(key, ":absent:", rng.Uint32())
		}
		if _, waited := c.get(ctx, key); waited {
			waits++
		}
		time.Sleep(readInterval)
	}
	return waits
}

// write changes some hot keys, and counts the times it then reads an old value.
// Halfway through, it may cut off the hottest key's shard.
func write(ctx context.Context, c *cache, keys []string, killShard bool) (stale int, err error) {
	const writes = 10
	for i := range writes {
		time.Sleep(readsEach * readInterval / writes)
		if node, ok := c.shards.GetNode(keys[0]); ok && killShard && i == writes/2 {
			node.Value = deadShard{}
			err = c.shards.Add(node)
		}
		value := "write " + strconv.Itoa(i)
		if err = errors.Join(err, c.put(ctx, keys[i], value)); err != nil {
			return stale, err
		}
		if got, _ := c.get(ctx, keys[i]); got != value {
			stale++
		}
	}
	return stale, nil
}

// deadShard stands in for a shard that stopped answering, so that no real server is harmed.
type deadShard struct{}

var errDead = errors.New("connection refused")

func (deadShard) get(context.Context, string) (entry, error) { return entry{}, errDead }
func (deadShard) put(context.Context, string, entry) error   { return errDead }
