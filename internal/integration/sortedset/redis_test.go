package sortedset_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/internal/integration/servers"
)

// Commands are drawn from these. <a|b> is one of its parts, and a word in lower case
// is drawn by its name. They stay clear of the differences that the manual states:
// the key lex has one score, and combined keys have finite scores that add exactly.
var (
	writes = []string{
		"ZADD key score member", "ZADD key score member score member score member", "ZADD lex 0 member 0 member",
		"ZADD key cond <CH|> score member", "ZADD key cond <CH|> score member score member", "ZADD key cond INCR score member",
		"ZINCRBY key score member", "ZADD odd cond <INCR|CH> <inf|-inf|0|1e308|-1e308|0.1|nan> <m1|m2|m3>",
	}
	others = []string{
		"ZCARD any", "ZSCORE any member", "ZMSCORE any member member", "<ZRANK|ZREVRANK> any member", "ZREM any member member",
		"<ZPOPMIN|ZPOPMAX> any <|0|3>", "ZRANGE any rank rank <REV|> WITHSCORES", "ZREVRANGE any rank rank",
		"ZRANGE any bound bound BYSCORE <REV|> limit WITHSCORES", "<ZRANGEBYSCORE|ZREVRANGEBYSCORE> any bound bound limit",
		"ZCOUNT any bound bound", "<ZRANGEBYLEX|ZREVRANGEBYLEX> lex name name limit", "ZLEXCOUNT lex name name",
		"ZRANGESTORE out any bound bound BYSCORE <REV|> limit",
		"<ZUNION|ZINTER> 3 key key key weights <|AGGREGATE MIN|AGGREGATE MAX> WITHSCORES", "ZDIFF 2 key key WITHSCORES",
		"<ZUNIONSTORE|ZINTERSTORE|ZDIFFSTORE> out 2 key <k0|k1|absent>", "ZINTERCARD 2 key key LIMIT <0|5>",
	}
	purges = []string{"ZREMRANGEBYRANK any rank rank", "ZREMRANGEBYSCORE any bound bound", "ZREMRANGEBYLEX lex name name"}

	phrases = map[string]string{
		"key": "<k0|k0|k1|k2>", "any": "<k0|k1|k2|lex|odd|out>", "cond": "<NX|XX|GT|LT|XX GT|XX LT|NX GT|>",
		"bound": "<-inf|inf|(inf|score|score|(score|(score>", "name": "<-|+|[member|[member|(member|(member>",
		"limit": "<|LIMIT rank rank|LIMIT 2 5>", "weights": "<|WEIGHTS 1 2 0.5|WEIGHTS -1 0 3>",
	}
	token = regexp.MustCompile(`<[^>]*>|[a-z]+`)
)

func expand(rng *rand.Rand, size int, template string) string {
	return token.ReplaceAllStringFunc(template, func(word string) string {
		switch {
		case word[0] == '<':
			parts := strings.Split(word[1:len(word)-1], "|")
			return expand(rng, size, parts[rng.IntN(len(parts))])
		case phrases[word] != "":
			return expand(rng, size, phrases[word])
		case word == "member":
			return "m" + strconv.Itoa(rng.IntN(size))
		case word == "score":
			return text(float64(rng.IntN(13)-6) / 2)
		case word == "rank":
			return strconv.Itoa(rng.IntN(size+5) - size/2 - 2)
		}
		return word
	})
}

func flatten(reply any) (words []string) {
	switch reply := reply.(type) {
	case nil:
		return []string{null}
	case []any:
		for _, part := range reply {
			words = append(words, flatten(part)...)
		}
		return words
	}
	return []string{fmt.Sprint(reply)}
}

// withoutSignOfZero is needed as Redis keeps it in some of its encodings and not in others.
func withoutSignOfZero(words []string) []string {
	for i := range words {
		if words[i] == "-0" {
			words[i] = "0"
		}
	}
	return words
}

func TestRandomCommandsMatchRedis(t *testing.T) {
	client := redis.NewClient(&redis.Options{Addr: servers.Redis(t).Addr, Protocol: 2})
	t.Cleanup(func() { require.NoError(t, client.Close()) })
	for _, size := range []int{5, 30, 1500} {
		require.NoError(t, client.FlushAll(t.Context()).Err())
		db, rng, pipeline := database{}, rand.New(rand.NewPCG(uint64(size), 1)), client.Pipeline()
		var commands [][]string
		var replies []*redis.Cmd
		for range 12_000 {
			templates := writes
			if choice := rng.IntN(500); choice == 0 {
				templates = purges
			} else if choice < 200 {
				templates = others
			}
			command := strings.Fields(expand(rng, size, templates[rng.IntN(len(templates))]))
			var args []any
			for _, word := range command {
				args = append(args, word)
			}
			commands, replies = append(commands, command), append(replies, pipeline.Do(t.Context(), args...))
		}
		_, _ = pipeline.Exec(t.Context()) // each reply has its own error

		for i, command := range commands {
			reply, err := replies[i].Result()
			if errors.Is(err, redis.Nil) {
				err = nil
			}
			want, got := canonical(flatten(reply), err), canonical(db.run(command))
			require.Equal(t, withoutSignOfZero(want), withoutSignOfZero(got), "size %d, command %d: %v: %v", size, i, command, err)
		}
	}
}
