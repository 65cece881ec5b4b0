package main

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestEachQuestionOnKnownUsers(t *testing.T) {
	users := []user{
		{id: 1 << 63, tags: []string{"student"}, spent: 500, permissions: view | issue},
		{id: 7, tags: []string{"student", "parent"}, spent: 900, permissions: issue},
		{id: 1 << 40, tags: []string{"parent", "opted-out"}, spent: 800},
		{id: 9, tags: []string{"parent"}, spent: 499},
	}
	var out strings.Builder
	claim(&out, users, []uint64{7, 1 << 63, 7})
	target(&out, users)
	shareFollowers(&out, []uint64{7, 9, 1 << 63}, []uint64{1 << 63, 1 << 40})
	require.NoError(t, authorize(&out, users))

	// 20:00 UTC is the next day in UTC+8.
	evening := func(day int) time.Time { return time.Date(2027, time.February, day, 20, 0, 0, 0, time.UTC) }
	var checkIns []time.Time
	for _, day := range []int{19, 20, 21, 22, 23, 24, 25, 28, 28, 29} {
		checkIns = append(checkIns, evening(day))
	}
	require.NoError(t, rewardStreak(&out, checkIns, evening(30)))

	_, rest, _ := strings.Cut(out.String(), "\n")
	require.Equal(t, `claims: 2 granted, 1 repeats refused, 2 users yet to claim
tags: 2 users qualify, who spent 1400 in all
  user 7 spent 900
  user 9223372036854775808 spent 500
followers: the shop has 3 and the brand 2; 1 follow both
permissions: 1 users have view|issue, and may issue coupons
check-ins: 10 visits on 9 days, 2 of them in March
  longest streak 7 days from 2027-02-20; current streak 2; 1 coupons for whole weeks
`, rest)
}

func TestRun(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run(&out, 20_000, 1))
	require.Regexp(t, `^users: 20000 IDs, at [89]\.\d bytes each\n(.+\n){9}$`, out.String())
	require.ErrorContains(t, run(&out, 0, 1), "-users is 0")
}
