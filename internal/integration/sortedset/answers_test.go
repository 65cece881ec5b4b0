package sortedset_test

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// ourAnswers are the recorded commands to which the library answers otherwise, by design.
var ourAnswers = map[string]string{
	// Redis's answer depends on the order of the operands.
	"ZINTER 2 one p WEIGHTS 1 0 WITHSCORES":               `"a","5"`,
	"ZINTER 2 one p WEIGHTS 1 0 AGGREGATE MIN WITHSCORES": `"a","0"`,
	"ZUNION 3 p q one WITHSCORES":                         `"a","0"`,
	// Among different scores Redis's answer is unspecified; ours is the members within the bounds.
	"ZRANGEBYLEX lm [a [b": `"a","b"`,
	"ZRANGEBYLEX lm [b [d": `"c","d","b"`,
	// Redis refuses these.
	"ZRANGE r 0 -1 LIMIT 0 1": `"a"`,
	"ZRANGEBYSCORE r nan 1":   ``,
	// Redis ignores a LIMIT whose count is -1 on a range of ranks.
	"ZRANGE r 0 -1 LIMIT 1 -1": `"b","c","d"`,
}

// notComparable are about Redis's syntax, or are random.
var notComparable = map[string]bool{
	"ZADD r INCR 1 a 1 b": true, "ZRANGEBYLEX l a b": true, "ZADD big 1e400 x": true, "ZPOPMIN t -1": true,
	"ZRANDMEMBER t 0": true, "ZRANDMEMBER t -6": true, "ZRANDMEMBER t 6": true,
}

// canonical spells the numbers of a reply one way. No member in these tests changes by it.
func canonical(reply []string, err error) (words []string) {
	if err != nil {
		return []string{"ERROR"}
	}
	for _, word := range reply {
		if x, err := strconv.ParseFloat(word, 64); err == nil {
			word = text(x)
		}
		words = append(words, word)
	}
	return words
}

func unquoted(words []string) []string {
	for i := range words {
		words[i] = strings.Trim(words[i], `"`)
	}
	return words
}

func TestRecordedAnswers(t *testing.T) {
	data, err := os.ReadFile("testdata/redis-answers.txt")
	require.NoError(t, err)
	db, lines := database{}, strings.Split(strings.TrimSpace(string(data)), "\n")[1:]
	require.Greater(t, len(lines), 100)
	for _, line := range lines {
		command, answer, _ := strings.Cut(line, "|")
		if notComparable[command] {
			continue
		}
		if ours, ok := ourAnswers[command]; ok {
			answer = ours
		} else if command == "ZUNION 3 one p q WITHSCORES" { // asked twice; the second answer depends on the order
			answer = strings.Replace(answer, `"pad","1","a","5"`, `"a","0","pad","1"`, 1)
		}
		want := canonical(unquoted(strings.FieldsFunc(answer, func(r rune) bool { return r == ',' })), nil)
		if strings.HasPrefix(answer, "ERROR") {
			want = want[:1]
		}
		require.Equal(t, want, canonical(db.run(unquoted(strings.Fields(command)))), command)
	}
}
