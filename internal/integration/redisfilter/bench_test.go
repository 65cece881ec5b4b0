package redisfilter_test

import (
	"fmt"
	"testing"

	"example.com/ashlar.git/bloom/redisfilter"
	"example.com/ashlar.git/hashing"
	"example.com/ashlar.git/internal/integration/servers"
)

// BenchmarkAddMany compares with the usual filter in plain Redis: seven pipelined SETBITs for each key.
func BenchmarkAddMany(b *testing.B) {
	ctx, d := b.Context(), deploy(b, servers.Redis(b))
	f := must(redisfilter.Open[int](ctx, d.client, "seen", config))
	for _, n := range []int{1, 1000} {
		keys := sequence(n)
		b.Run(fmt.Sprintf("keys=%d/impl=ashlar", n), func(b *testing.B) {
			for b.Loop() {
				must(f.AddMany(ctx, keys, nil))
			}
		})
		b.Run(fmt.Sprintf("keys=%d/impl=setbit", n), func(b *testing.B) {
			for b.Loop() {
				pipe := d.rdb.Pipeline()
				for _, key := range keys {
					for i := range 7 {
						pipe.SetBit(ctx, "plain", int64(hashing.Uint64(uint64(7*key+i))%9_600_000), 1)
					}
				}
				must(pipe.Exec(ctx))
			}
		})
	}
}
