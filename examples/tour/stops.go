package main

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"example.com/ashlar.git/bitmap"
	"example.com/ashlar.git/bloom"
	"example.com/ashlar.git/hashring"
	"example.com/ashlar.git/skiplist"
	"example.com/ashlar.git/timewheel"
	"example.com/ashlar.git/zipper"
)

// A ranking orders words by their uses, the most used first.
type ranking = skiplist.SortedSet[string, int]

func newRanking() *ranking { return skiplist.New[string, int](skiplist.Config{Descending: true}) }

func count(words *ranking, files []file) error {
	for _, f := range files {
		for word, uses := range f {
			if _, err := words.Increment(word, uses); err != nil {
				return err
			}
		}
	}
	return nil
}

// rank finds the most used words with a sorted set.
func rank(out io.Writer, files []file) (*ranking, error) {
	words := newRanking()
	if err := count(words, files); err != nil {
		return nil, err
	}
	fmt.Fprintf(out, "\nskiplist: ranked %d distinct words; %d have 100 uses or more\n", words.Len(), words.Range().AtLeast(100).Len())
	for entry := range words.ByRank(0, 4).Entries() {
		fmt.Fprintf(out, "  %d. %-12s %8d\n", entry.Rank+1, entry.Member, entry.Score)
	}
	return words, nil
}

// intersect answers "which files have all of these words" from a bitmap index.
func intersect(out io.Writer, files []file, words *ranking) {
	fmt.Fprintln(out, "\nbitmap: indexed the files by the top words")
	var index []*bitmap.Dense
	for word := range words.ByRank(0, 2).All() {
		having := new(bitmap.Dense)
		for i, f := range files {
			if f[word] > 0 {
				having.Add(uint32(i))
			}
		}
		index = append(index, having)
		fmt.Fprintf(out, "  %d files have %q\n", having.Count(), word)
	}
	fmt.Fprintf(out, "  %d have all of them, and %d have any\n", index[0].AndCount(index[1:]...), index[0].OrCount(index[1:]...))
}

// dedupe counts distinct words with a Bloom filter, which stores none of them.
func dedupe(out io.Writer, files []file, exact int) error {
	const rate = 0.001
	seen, err := bloom.New[string](bloom.Config{Capacity: exact, FalsePositiveRate: rate})
	if err != nil {
		return err
	}
	total, distinct := 0, 0
	for _, f := range files {
		for word := range f {
			total++
			if seen.Add(word) {
				distinct++
			}
		}
	}
	fmt.Fprintf(out, "\nbloom: deduplicated %d words from the files' vocabularies to %d, in %d bytes\n", total, distinct, seen.SizeBytes())
	fmt.Fprintf(out, "  it took %d new words for repeats (%.3f%%; the promise is %g%%)\n",
		exact-distinct, 100*float64(exact-distinct)/float64(exact), 100*rate)
	return nil
}

// shard spreads the words over five nodes, fails one, and sees which words move.
func shard(out io.Writer, words *ranking) error {
	names := []string{"node-a", "node-b", "node-c", "node-d", "node-e"}
	nodes, err := hashring.New(hashring.Config{}, hashring.Names(names...)...)
	if err != nil {
		return err
	}
	place := func() (homes []string, loads string) {
		load := map[string]int{}
		for word := range words.All() {
			home, _ := nodes.Get(word)
			homes = append(homes, home)
			load[home]++
		}
		for _, name := range names {
			loads += fmt.Sprintf("  %s %-6d", name, load[name])
		}
		return homes, strings.TrimRight(loads, " ")
	}
	before, loadsBefore := place()
	failed := before[0]
	nodes.SetDown(failed, true)
	after, loadsAfter := place()

	moved := map[bool]int{} // by whether the word's node failed
	for i := range before {
		if before[i] != after[i] {
			moved[before[i] == failed]++
		}
	}
	fmt.Fprintf(out, "\nhashring: sharded the words, then failed %s\n%s\n%s\n", failed, loadsBefore, loadsAfter)
	fmt.Fprintf(out, "  %d words moved from the failed node, and %d from the others\n", moved[true], moved[false])
	return nil
}

// expire gives every word a timeout, then lets those of the rare words fire.
func expire(out io.Writer, words *ranking) error {
	scheduler, err := timewheel.New(timewheel.Config{})
	if err != nil {
		return err
	}
	defer scheduler.Close()

	var due sync.WaitGroup
	var fired atomic.Int64
	onTimeout := func() {
		fired.Add(1)
		due.Done()
	}
	timers := make([]*timewheel.Timer, words.Len())
	for i := range timers {
		timers[i] = scheduler.AfterFunc(time.Hour, onTimeout)
	}
	pending, stopped := scheduler.Len(), 0
	for entry := range words.Range().Entries() {
		if timer := timers[entry.Rank]; entry.Score == 1 {
			due.Add(1)
			timer.Reset(10 * time.Millisecond)
		} else if timer.Stop() {
			stopped++
		}
	}
	due.Wait()
	fmt.Fprintf(out, "\ntimewheel: set %d timeouts, one for each word\n", pending)
	fmt.Fprintf(out, "  %d fired for words used once, %d were stopped, and %d are left\n", fired.Load(), stopped, scheduler.Len())
	return nil
}

// remember reads the files over up to ten days, merges each day's top words into
// a history table, and then looks back.
func remember(out io.Writer, files []file) error {
	history, err := zipper.New[string](zipper.Config[int]{})
	if err != nil {
		return err
	}
	day := func(n int) time.Time { return time.Date(2000, time.January, n, 0, 0, 0, 0, time.UTC) }
	words, days, versions := newRanking(), min(10, len(files)), 0
	for n := range days {
		if err := count(words, files[n*len(files)/days:(n+1)*len(files)/days]); err != nil {
			return err
		}
		var top []zipper.Row[string, int]
		for entry := range words.ByRank(0, 4).Entries() {
			top = append(top, zipper.Row[string, int]{Key: entry.Member, Value: entry.Rank + 1})
		}
		changes, err := history.Merge(day(n+1), zipper.Rows(top), zipper.MergeOptions{})
		if err != nil {
			return err
		}
		versions += changes.Inserted + changes.Updated
	}

	fmt.Fprintf(out, "\nzipper: read the files over %d days, and kept the top words' daily ranks as %d versions\n", days, versions)
	for n := 1; n <= days; n += 3 {
		top := make([]string, 5)
		for word, rank := range history.AsOf(day(n)) {
			top[rank-1] = word
		}
		fmt.Fprintf(out, "  as of day %2d: %s\n", n, strings.TrimSpace(strings.Join(top, " ")))
	}
	leader, _, _ := words.At(0)
	var ranks []string
	for version := range history.History(leader) {
		ranks = append(ranks, fmt.Sprintf("#%d from day %d", version.Value, version.From.Day()))
	}
	fmt.Fprintf(out, "  history of %q: %s\n", leader, strings.Join(ranks, ", "))
	return nil
}
