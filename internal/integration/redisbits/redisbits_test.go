// Package redisbits_test gives the same random commands to redisbits and to a real Redis.
package redisbits_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/bitmap"
	"example.com/ashlar.git/bitmap/redisbits"
	"example.com/ashlar.git/internal/integration/servers"
)

func connect(t *testing.T) *redis.Client {
	client := redis.NewClient(&redis.Options{Addr: servers.Redis(t).Addr, ReadTimeout: -1})
	t.Cleanup(func() { require.NoError(t, client.Close()) })
	return client
}

// A script runs commands on local keys, and queues them for Redis with the replies that they gave.
type script struct {
	t     *testing.T
	rng   *rand.Rand
	pipe  redis.Pipeliner
	keys  map[string]*redisbits.Bitmap
	wants []string
}

// expect queues a command. A nil reply is Redis's nil.
func (s *script) expect(reply any, command ...any) {
	s.pipe.Do(s.t.Context(), command...)
	s.wants = append(s.wants, fmt.Sprint(reply))
}

func (s *script) key() string { return string(rune('a' + s.rng.IntN(len(s.keys)))) }

func (s *script) index() int64 {
	return []int64{s.rng.Int64N(9) - 4, s.rng.Int64N(60) - 30, s.rng.Int64N(500) - 250, 1 << 40, -1 << 40}[s.rng.IntN(5)]
}

func number(bit bool) int {
	if bit {
		return 1
	}
	return 0
}

func (s *script) step() {
	key := s.key()
	b, bit, offset := s.keys[key], s.rng.IntN(2) == 0, s.rng.Uint32N(200)
	start, end, unit, unitName := s.index(), s.index(), redisbits.Bytes, "BYTE"
	if s.rng.IntN(2) == 0 {
		unit, unitName = redisbits.Bits, "BIT"
	}
	switch s.rng.IntN(12) {
	case 0:
		*b = nil
		s.pipe.Del(s.t.Context(), key)
		s.wants = append(s.wants, "")
	case 1:
		*b = make(redisbits.Bitmap, s.rng.IntN(1<<s.rng.IntN(8)))
		for i := range *b {
			(*b)[i] = byte(-number(bit))
		}
		s.expect("OK", "SET", key, string(*b))
	case 2:
		s.expect(number(b.SetBit(offset, bit)), "SETBIT", key, offset, number(bit))
	case 3:
		s.bitOp(key)
	case 4, 5, 6:
		s.bitField(key)
	}
	s.expect(number(b.GetBit(offset)), "GETBIT", key, offset)
	s.expect(b.BitCount(), "BITCOUNT", key)
	s.expect(b.BitCountRange(start, end, unit), "BITCOUNT", key, start, end, unitName)
	s.expect(b.BitPos(bit), "BITPOS", key, number(bit))
	s.expect(b.BitPosFrom(bit, start), "BITPOS", key, number(bit), start)
	s.expect(b.BitPosRange(bit, start, end, unit), "BITPOS", key, number(bit), start, end, unitName)
	if *b == nil {
		s.expect(nil, "GET", key)
	} else {
		s.expect(string(*b), "GET", key)
	}
}

func (s *script) bitOp(key string) {
	op := s.rng.IntN(4)
	command := []any{"BITOP", []string{"AND", "OR", "XOR", "NOT"}[op], key}
	var sources []redisbits.Bitmap
	for range []int{1 + s.rng.IntN(3), 1}[op/3] {
		source := s.key()
		command, sources = append(command, source), append(sources, *s.keys[source])
	}
	not := func(sources ...redisbits.Bitmap) redisbits.Bitmap { return redisbits.Not(sources[0]) }
	*s.keys[key] = []func(...redisbits.Bitmap) redisbits.Bitmap{redisbits.And, redisbits.Or, redisbits.Xor, not}[op](sources...)
	s.expect(len(*s.keys[key]), command...)
}

func (s *script) bitField(key string) {
	encoding := []string{fmt.Sprint("i", 1+s.rng.IntN(64)), fmt.Sprint("u", 1+s.rng.IntN(63)), "i64", "u63"}[s.rng.IntN(4)]
	offset := []string{fmt.Sprint(s.rng.IntN(200)), fmt.Sprint("#", s.rng.IntN(4))}[s.rng.IntN(2)]
	field, err := redisbits.ParseField(encoding, offset)
	require.NoError(s.t, err)
	b, mode, value := s.keys[key], redisbits.Overflow(s.rng.IntN(3)), int64(s.rng.Uint64())>>s.rng.IntN(64)
	command := []any{"BITFIELD", key, "OVERFLOW", []string{"WRAP", "SAT", "FAIL"}[mode]}

	var reply int64
	switch s.rng.IntN(3) {
	case 0:
		reply, err = b.GetField(field)
		command = append(command, "GET", encoding, offset)
	case 1:
		if field.Signed && field.Bits < 64 {
			// Redis's own range check overflows below this, and saturates to the wrong end.
			value = max(value, math.MinInt64+1<<(field.Bits-1))
		}
		reply, err = b.SetField(field, value, mode)
		command = append(command, "SET", encoding, offset, value)
	default:
		reply, err = b.IncrField(field, value, mode)
		command = append(command, "INCRBY", encoding, offset, value)
	}
	if errors.Is(err, redisbits.ErrOverflow) {
		s.expect([]any{nil}, command...)
		return
	}
	require.NoError(s.t, err)
	s.expect([]any{reply}, command...)
}

func TestCommandsMatchRedis(t *testing.T) {
	s := script{t: t, rng: rand.New(rand.NewPCG(1, 1)), pipe: connect(t).Pipeline()}
	s.keys = map[string]*redisbits.Bitmap{"a": new(redisbits.Bitmap), "b": new(redisbits.Bitmap), "c": new(redisbits.Bitmap)}
	for range 20000 {
		s.step()
	}
	commands, err := s.pipe.Exec(t.Context())
	if !errors.Is(err, redis.Nil) {
		require.NoError(t, err)
	}
	require.Len(t, commands, len(s.wants))
	for i, command := range commands {
		if c, checked := command.(*redis.Cmd); checked && fmt.Sprint(c.Val()) != s.wants[i] {
			t.Fatalf("Redis replied %q, and redisbits %q", c, s.wants[i])
		}
	}
}

func TestWholeBitmapsMoveInOneCommand(t *testing.T) {
	client, ctx, rng := connect(t), t.Context(), rand.New(rand.NewPCG(1, 1))
	segments, err := redisbits.NewSegments(redisbits.Config{Prefix: "ids:"})
	require.NoError(t, err)
	offsets, ids, pipe := new(bitmap.Dense), new(bitmap.Sparse[uint64]), client.Pipeline()
	for range 1000 {
		x, id := rng.Uint32N(100_000), rng.Uint64()>>rng.IntN(64)
		offsets.Add(x)
		ids.Add(id)
		key, offset := segments.Locate(id)
		pipe.SetBit(ctx, "dense", int64(x), 1)
		pipe.SetBit(ctx, key, int64(offset), 1)
	}
	_, err = pipe.Exec(ctx)
	require.NoError(t, err)
	get := func(key string) redisbits.Bitmap {
		value, err := client.Get(ctx, key).Bytes()
		require.NoError(t, err)
		return value
	}

	require.Equal(t, get("dense"), redisbits.FromDense(offsets))
	fetched, err := get("dense").ToDense()
	require.NoError(t, err)
	require.True(t, offsets.Equal(fetched))

	merged := new(bitmap.Sparse[uint64])
	for key, value := range segments.Split(ids) {
		require.Equal(t, get(key), value)
		require.NoError(t, segments.Merge(merged, key, value))
	}
	require.True(t, ids.Equal(merged))
}
