package redisfilter

import (
	"context"
	"fmt"
)

// A Client sends commands to Redis or Valkey.
//
// Each command is a name, a key and further arguments, which are strings, byte
// slices and integers. Do sends them as one pipeline: commands for one key must
// run in order, and in a cluster each must go to its key's primary. It returns
// one reply for each, as Redis clients decode them: an int64, a string or []byte,
// nil, or a []any of these. If any command fails, it returns that error.
type Client interface {
	Do(ctx context.Context, commands [][]any) (replies []any, err error)
}

// ClientFunc makes a function a [Client]. For go-redis, single or cluster:
//
//	redisfilter.ClientFunc(func(ctx context.Context, commands [][]any) ([]any, error) {
//		pipe := rdb.Pipeline()
//		for _, command := range commands {
//			pipe.Do(ctx, command...)
//		}
//		results, err := pipe.Exec(ctx)
//		replies := make([]any, len(results))
//		for i, result := range results {
//			replies[i] = result.(*redis.Cmd).Val()
//		}
//		return replies, err
//	})
type ClientFunc func(ctx context.Context, commands [][]any) ([]any, error)

// Do calls f.
func (f ClientFunc) Do(ctx context.Context, commands [][]any) ([]any, error) { return f(ctx, commands) }

// send is Do, with a reply for each command and none of them an error.
func send(ctx context.Context, client Client, commands ...[]any) ([]any, error) {
	replies, err := client.Do(ctx, commands)
	if err != nil {
		return nil, err
	}
	if len(replies) != len(commands) {
		return nil, fmt.Errorf("the client gave %d replies to %d commands", len(replies), len(commands))
	}
	for _, reply := range replies {
		if err, ok := reply.(error); ok { // some clients return a failed command's error as its reply
			return nil, err
		}
	}
	return replies, nil
}

func asInteger(reply any) (int64, error) {
	n, ok := reply.(int64)
	if !ok {
		return 0, unexpected(reply, "an int64")
	}
	return n, nil
}

func asBytes(reply any) ([]byte, error) {
	switch reply := reply.(type) {
	case string:
		return []byte(reply), nil
	case []byte:
		return reply, nil
	}
	return nil, unexpected(reply, "a string or []byte")
}

func asArray(reply any, length int) ([]any, error) {
	values, ok := reply.([]any)
	if !ok || len(values) != length {
		return nil, unexpected(reply, fmt.Sprintf("a []any of length %d", length))
	}
	return values, nil
}

func unexpected(reply any, want string) error {
	return fmt.Errorf("the client gave a reply of type %T where %s was due", reply, want)
}
