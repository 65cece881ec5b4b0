// Package sortedset_test holds skiplist.SortedSet to the answers of Redis.
package sortedset_test

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"example.com/ashlar.git/skiplist"
)

type (
	set       = skiplist.SortedSet[string, float64]
	selection = skiplist.Range[string, float64]
)

// A database runs well-formed Z commands through the calls that the manual gives
// for them. A reply is a list of words, with null for none.
type database map[string]*set

const null = "NULL"

var errSyntax = errors.New("no call for this syntax")

func (db database) key(name string) *set {
	if db[name] == nil {
		db[name] = new(set)
	}
	return db[name]
}

func number(word string) float64 {
	x, _ := strconv.ParseFloat(word, 64)
	return x
}

func integer(word string) int64 {
	x, _ := strconv.ParseInt(word, 10, 64)
	return x
}

// rank clamps to an int of 32 bits.
func rank(word string) int { return int(min(max(integer(word), -1<<31), 1<<31-1)) }

func count(n int) []string { return []string{strconv.Itoa(n)} }

func text(score float64) string { return strconv.FormatFloat(score, 'g', -1, 64) }

func orNull(word string, ok bool) []string {
	if !ok {
		word = null
	}
	return []string{word}
}

func list(r selection, withScores bool) (reply []string) {
	for member, score := range r.All() {
		if reply = append(reply, member); withScores {
			reply = append(reply, text(score))
		}
	}
	return reply
}

func (db database) run(command []string) ([]string, error) {
	name, args := command[0], command[2:]
	switch name {
	case "ZUNION", "ZINTER", "ZDIFF", "ZINTERCARD":
		return db.combine(name, "", command[1:])
	case "ZUNIONSTORE", "ZINTERSTORE", "ZDIFFSTORE":
		return db.combine(strings.TrimSuffix(name, "STORE"), command[1], args)
	case "ZRANGESTORE":
		db[command[1]] = zrange(db.key(args[0]), args[1:]).Collect()
		return count(db[command[1]].Len()), nil
	}
	z := db.key(command[1])
	switch name {
	case "ZADD":
		return zadd(z, args)
	case "ZINCRBY":
		score, err := z.Increment(args[1], number(args[0]))
		return []string{text(score)}, err
	case "ZCARD":
		return count(z.Len()), nil
	case "ZREM":
		return count(z.RemoveMany(args)), nil
	case "ZSCORE":
		score, ok := z.Score(args[0])
		return orNull(text(score), ok), nil
	case "ZMSCORE":
		scores, found, reply := make([]float64, len(args)), make([]bool, len(args)), []string(nil)
		z.ScoreMany(args, scores, found)
		for i := range args {
			reply = append(reply, orNull(text(scores[i]), found[i])...)
		}
		return reply, nil
	case "ZRANK", "ZREVRANK":
		rank, ok := z.Rank(args[0])
		if name == "ZREVRANK" {
			rank = z.Len() - 1 - rank
		}
		return orNull(strconv.Itoa(rank), ok), nil
	case "ZPOPMIN", "ZPOPMAX":
		return zpop(z, name == "ZPOPMAX", args), nil
	}
	return rangeCommand(z, name, args)
}

// rangeCommand runs the commands that are ZRANGE with some options, and a verb.
func rangeCommand(z *set, name string, args []string) ([]string, error) {
	args = slices.Clone(args)
	for part, option := range map[string]string{"REV": "REV", "SCORE": "BYSCORE", "ZCOUNT": "BYSCORE", "LEX": "BYLEX"} {
		if strings.Contains(name, part) {
			args = append(args, option)
		}
	}
	switch r := zrange(z, args); {
	case strings.HasPrefix(name, "ZREMRANGE"):
		return count(r.Remove()), nil
	case strings.HasSuffix(name, "COUNT"):
		return count(r.Len()), nil
	case strings.Contains(name, "RANGE"):
		return list(r, slices.Contains(args, "WITHSCORES")), nil
	}
	return nil, errSyntax
}

func zrange(z *set, args []string) selection {
	r, low, high, options := z.Range(), args[0], args[1], args[2:]
	reverse := slices.Contains(options, "REV")
	if reverse {
		low, high = high, low
	}
	switch {
	case slices.Contains(options, "BYSCORE"):
		r = scoreBound(low, r.AtLeast, r.Above)
		r = scoreBound(high, r.AtMost, r.Below)
	case slices.Contains(options, "BYLEX"):
		r = memberBound(r, low, "-", r.MemberAtLeast, r.MemberAbove)
		r = memberBound(r, high, "+", r.MemberAtMost, r.MemberBelow)
	case reverse:
		r = z.ByRank(-1-rank(low), -1-rank(high))
	default:
		r = z.ByRank(rank(low), rank(high))
	}
	if reverse {
		r = r.Reverse()
	}
	if i := slices.Index(options, "LIMIT"); i >= 0 {
		r = r.Limit(rank(options[i+1]), rank(options[i+2]))
	}
	return r
}

func scoreBound(word string, closed, open func(float64) selection) selection {
	if score, ok := strings.CutPrefix(word, "("); ok {
		return open(number(score))
	}
	return closed(number(word))
}

func memberBound(r selection, word, unbounded string, closed, open func(string) selection) selection {
	switch {
	case word == unbounded:
		return r
	case word[0] == '[':
		return closed(word[1:])
	case word[0] == '(':
		return open(word[1:])
	}
	return r.MemberBelow("") // the wrong one of - and +
}

func zadd(z *set, args []string) ([]string, error) {
	conditions := map[string]skiplist.Condition{
		"NX": skiplist.IfAbsent, "XX": skiplist.IfPresent, "GT": skiplist.IfGreater, "LT": skiplist.IfLess, "CH": 0, "INCR": 0,
	}
	var cond skiplist.Condition
	var members []string
	var scores []float64
	for i := 0; i < len(args); i++ {
		if flag, ok := conditions[args[i]]; ok {
			cond |= flag
		} else {
			scores, members, i = append(scores, number(args[i])), append(members, args[i+1]), i+1
		}
	}
	if slices.Contains(args, "INCR") {
		score, outcome, err := z.IncrementIf(members[0], scores[0], cond)
		return orNull(text(score), outcome != skiplist.Skipped), err
	}
	if slices.Contains(args, "CH") && len(members) == 1 {
		outcome, err := z.AddIf(members[0], scores[0], cond)
		return count(map[bool]int{true: 1}[outcome.Changed()]), err
	}
	added, updated, err := z.AddManyIf(members, scores, cond)
	if slices.Contains(args, "CH") {
		added += updated
	}
	return count(added), err
}

func zpop(z *set, last bool, args []string) []string {
	r, pop := z.Range(), z.PopFirst
	if last {
		r, pop = r.Reverse(), z.PopLast
	}
	if len(args) > 0 {
		r = r.Limit(0, rank(args[0]))
		defer r.Remove()
		return list(r, true)
	}
	if member, score, ok := pop(); ok {
		return []string{member, text(score)}
	}
	return nil
}

func (db database) combine(name, destination string, args []string) (reply []string, err error) {
	var sets []*set
	for _, key := range args[1 : 1+rank(args[0])] {
		sets = append(sets, db[key])
	}
	var how skiplist.Combine[float64]
	if i := slices.Index(args, "WEIGHTS"); i >= 0 {
		for _, weight := range args[i+1:][:len(sets)] {
			how.Weights = append(how.Weights, number(weight))
		}
	}
	if i := slices.Index(args, "AGGREGATE"); i >= 0 {
		how.Aggregate = map[string]skiplist.Aggregate{"SUM": skiplist.Sum, "MIN": skiplist.Min, "MAX": skiplist.Max}[args[i+1]]
	}
	var result *set
	switch name {
	case "ZINTERCARD":
		return count(skiplist.IntersectionLen(rank(args[len(args)-1]), sets...)), nil
	case "ZUNION":
		result, err = skiplist.Union(how, sets...)
	case "ZINTER":
		result, err = skiplist.Intersection(how, sets...)
	default:
		result = skiplist.Difference(sets[0], sets[1:]...)
	}
	switch {
	case err != nil:
		return nil, err
	case destination == "":
		return list(result.Range(), slices.Contains(args, "WITHSCORES")), nil
	}
	db[destination] = result
	return count(result.Len()), nil
}
