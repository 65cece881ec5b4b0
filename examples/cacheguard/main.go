// Cacheguard is a cache in front of a slow store. A Bloom filter turns away
// absent keys, a hash ring shards the entries, and a timing wheel refreshes hot
// keys before they expire. It sends the same traffic through the cache with and
// without each guard, and reports the load that reaches the store.
//
//	go run ./examples/cacheguard [-redis ADDR,...] [-memcached ADDR,...]
//
// The cache itself is in cache.go. It orders loads and invalidations within one
// process; with several writers, an entry can be stale until it expires.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
)

var allGuards = guards{filter: true, oneLoad: true, refresh: true}

var scenarios = []scenario{
	{name: "no guards"},
	{name: "all guards", guards: allGuards},
	{name: "without the filter", guards: guards{oneLoad: true, refresh: true}},
	{name: "without one load a key", guards: guards{filter: true, refresh: true}},
	{name: "without refresh ahead", guards: guards{filter: true, oneLoad: true}},
	{name: "all guards, a shard dies", guards: allGuards, shardDies: true},
}

func main() {
	var at servers
	list := func(addrs *[]string) func(string) error {
		return func(text string) error {
			*addrs = append(*addrs, strings.Split(text, ",")...)
			return nil
		}
	}
	flag.Func("redis", "shard over these Redis `servers` (host:port,...), and share the filter through the first", list(&at.redis))
	flag.Func("memcached", "shard over these memcached `servers` (host:port,...); add -redis to share the filter", list(&at.memcached))
	flag.Parse()
	if err := report(context.Background(), os.Stdout, at); err != nil {
		fmt.Fprintln(os.Stderr, "cacheguard:", err)
		os.Exit(1)
	}
}

func report(ctx context.Context, out io.Writer, at servers) error {
	const row = "%-26v%12v%14v%20v%13v\n"
	fmt.Fprintf(out, "%d reads of %d keys, %g%% for absent ones; entries last %v, and the store takes %v\n\n",
		readers*readsEach, storedKeys, 100*absentShare, entryTTL, storeLatency)
	fmt.Fprintf(out, row, "", "store loads", "absent keys", "reads that waited", "stale reads")
	for _, sc := range scenarios {
		result, err := simulate(ctx, sc, at)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, row, sc.name, result.loads, result.absent, result.waited, result.stale)
	}
	return nil
}
