// Coupons runs a promotion over a million users with scattered 64-bit IDs: who
// has claimed a coupon, who qualifies by tags and spending, whom two accounts
// share as followers, who may issue coupons, and who has earned one by checking in.
// The users are generated from a seed.
//
//	go run ./examples/coupons [-users N] [-seed N]
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"time"

	"example.com/ashlar.git/bitmap"
	"example.com/ashlar.git/bitmap/bitindex"
	"example.com/ashlar.git/bitmap/calendar"
	"example.com/ashlar.git/bitmap/flags"
)

type permission uint8

const (
	view permission = 1 << iota
	redeem
	issue
)

type user struct {
	id          uint64
	tags        []string
	spent       int64
	permissions permission
}

func main() {
	count := flag.Int("users", 1_000_000, "how many users to generate")
	seed := flag.Uint64("seed", 1, "the seed that generates them")
	flag.Parse()
	if err := run(os.Stdout, *count, *seed); err != nil {
		fmt.Fprintln(os.Stderr, "coupons:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, count int, seed uint64) error {
	if count < 1 || count > 50_000_000 {
		return fmt.Errorf("-users is %d; it must be from 1 to 50000000", count)
	}
	rng := rand.New(rand.NewPCG(seed, 0))
	users := generate(rng, count)
	claim(out, users, sample(rng, users, 2*count))
	target(out, users)
	shareFollowers(out, sample(rng, users, count/5), sample(rng, users, count/10))
	now := time.Date(2027, time.March, 31, 12, 0, 0, 0, time.UTC)
	return errors.Join(authorize(out, users), rewardStreak(out, visits(rng, now), now))
}

// claim hands out one coupon to each user who asks, however often they ask.
func claim(out io.Writer, users []user, requests []uint64) {
	var registered, claimed bitmap.Sparse[uint64]
	for _, u := range users {
		registered.Add(u.id)
	}
	repeats := 0
	for _, id := range requests {
		if !claimed.Add(id) {
			repeats++
		}
	}
	fmt.Fprintf(out, "users: %d IDs, at %.1f bytes each\n", registered.Count(), float64(registered.SizeBytes())/float64(len(users)))
	fmt.Fprintf(out, "claims: %d granted, %d repeats refused, %d users yet to claim\n",
		claimed.Count(), repeats, registered.AndNotCount(&claimed))
}

// target picks the audience: students or parents who have not opted out and spent 500 or more.
func target(out io.Writer, users []user) {
	var rows bitindex.Dictionary[uint64]
	var tags bitindex.Equality[string]
	var spent bitindex.Sliced
	for _, u := range users {
		row, _ := rows.Add(u.id)
		spent.Set(row, u.spent)
		for _, tag := range u.tags {
			tags.Add(row, tag)
		}
	}
	audience := spent.AtLeast(500, tags.Rows("student", "parent"))
	audience.AndNot(tags.Rows("opted-out"))
	fmt.Fprintf(out, "tags: %d users qualify, who spent %v in all\n", audience.Count(), spent.Sum(audience))
	for _, top := range spent.TopK(3, audience) {
		id, _ := rows.Key(top.Row)
		fmt.Fprintf(out, "  user %d spent %d\n", id, top.Value)
	}
}

func shareFollowers(out io.Writer, shopIDs, brandIDs []uint64) {
	shop, brand := bitmap.SparseOf(shopIDs...), bitmap.SparseOf(brandIDs...)
	fmt.Fprintf(out, "followers: the shop has %d and the brand %d; %d follow both\n", shop.Count(), brand.Count(), shop.AndCount(brand))
}

func authorize(out io.Writer, users []user) error {
	names, err := flags.NewNames(map[string]permission{"view": view, "redeem": redeem, "issue": issue})
	if err != nil {
		return err
	}
	needed, err := names.Parse("issue, view")
	if err != nil {
		return err
	}
	allowed := 0
	for _, u := range users {
		if flags.HasAll(u.permissions, needed) {
			allowed++
		}
	}
	fmt.Fprintf(out, "permissions: %d users have %s, and may issue coupons\n", allowed, names.Format(needed))
	return nil
}

// rewardStreak follows one user's check-ins, by the date where the user lives.
func rewardStreak(out io.Writer, visits []time.Time, now time.Time) error {
	days := calendar.New(time.FixedZone("UTC+8", 8*60*60))
	for _, at := range visits {
		if _, err := days.CheckIn(at); err != nil {
			return err
		}
	}
	coupons := 0
	for streak := range days.Streaks() {
		coupons += streak.Days / 7
	}
	longest := days.LongestStreak()
	fmt.Fprintf(out, "check-ins: %d visits on %d days, %d of them in %v\n",
		len(visits), days.Count(), days.CountMonth(now.Year(), now.Month()), now.Month())
	fmt.Fprintf(out, "  longest streak %d days from %v; current streak %d; %d coupons for whole weeks\n",
		longest.Days, longest.First, days.CurrentStreak(now).Days, coupons)
	return nil
}
