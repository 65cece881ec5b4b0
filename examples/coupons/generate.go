package main

import (
	"math/rand/v2"
	"time"
)

func generate(rng *rand.Rand, count int) []user {
	users := make([]user, count)
	for i := range users {
		u := user{id: rng.Uint64(), spent: int64(rng.ExpFloat64() * 300), permissions: view | redeem}
		for _, tag := range []string{"student", "parent", "opted-out"} {
			if rng.IntN(5) == 0 {
				u.tags = append(u.tags, tag)
			}
		}
		if rng.IntN(1000) == 0 {
			u.permissions |= issue
		}
		users[i] = u
	}
	return users
}

// sample returns n IDs of users, with repeats.
func sample(rng *rand.Rand, users []user, n int) []uint64 {
	ids := make([]uint64, n)
	for i := range ids {
		ids[i] = users[rng.IntN(len(users))].id
	}
	return ids
}

// visits returns 200 moments in the 90 days before now.
func visits(rng *rand.Rand, now time.Time) []time.Time {
	times := make([]time.Time, 200)
	for i := range times {
		times[i] = now.Add(-time.Duration(rng.Int64N(int64(90 * 24 * time.Hour))))
	}
	return times
}
