package redisfilter_test

import (
	"context"
	"fmt"
	"math/bits"
	"strconv"
)

// fakeRedis is the few commands that opening, adding and looking up need, for
// tests without a server. The integration module has the tests against real ones.
type fakeRedis map[string][]byte

func (r fakeRedis) Do(_ context.Context, commands [][]any) (replies []any, err error) {
	for _, command := range commands {
		key := command[1].(string)
		var reply any
		switch command[0] {
		case "GETRANGE":
			reply = r[key]
		case "SETNX":
			r[key] = command[2].([]byte)
		case "BITCOUNT":
			var set int64
			for _, b := range r[key][8:] {
				set += int64(bits.OnesCount8(b))
			}
			reply = set
		case "BITFIELD", "BITFIELD_RO":
			reply = r.bitfield(key, command[2:])
		default:
			return nil, fmt.Errorf("unknown command %v", command[0])
		}
		replies = append(replies, reply)
	}
	return replies, nil
}

func (r fakeRedis) bitfield(key string, args []any) (values []any) {
	number := func(arg any) int64 { return must(strconv.ParseInt(fmt.Sprint(arg), 10, 64)) }
	for len(args) > 0 {
		if args[0] == "OVERFLOW" {
			args = args[2:]
		}
		width, offset := number(args[1].(string)[1:]), number(args[2])
		var old int64
		for i := offset; i < offset+width; i++ {
			if old <<= 1; i/8 < int64(len(r[key])) {
				old |= int64(r[key][i/8] >> (7 - i%8) & 1)
			}
		}
		values = append(values, old)
		if args[0] == "GET" {
			args = args[3:]
			continue
		}
		// As the filter uses them, SET and INCRBY both fill a field that is 0 and leave any other.
		r[key] = append(r[key], make([]byte, max((offset+width+7)/8-int64(len(r[key])), 0))...)
		for i := offset; old == 0 && i < offset+width; i++ {
			r[key][i/8] |= byte(number(args[3])>>(offset+width-1-i)&1) << (7 - i%8)
		}
		args = args[4:]
	}
	return values
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
