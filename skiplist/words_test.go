package skiplist

import (
	"slices"
	"strings"
	"testing"
)

func TestTextWordsNeverFall(t *testing.T) {
	var texts []string
	for _, n := range []int{0, 1, 6, 7, 8, 9, 15, 16, 17, maxReference - 1, maxReference, maxReference + 1} {
		for _, fill := range []string{"\x00", "m", "\xff"} {
			for _, end := range []string{"", "\x00", "\x00\x01", "a", "mz", "z", "\xff"} {
				texts = append(texts, strings.Repeat(fill, n)+end)
			}
		}
	}
	slices.Sort(texts)
	for _, reference := range texts {
		var previous [2]uint64
		for _, text := range texts {
			first, second := textWords(text, reference[:min(len(reference), maxReference)])
			words := [2]uint64{first, second}
			if slices.Compare(words[:], previous[:]) < 0 {
				t.Fatalf("the words fall at %q, with the reference %q", text, reference)
			}
			previous = words
		}
	}
}

func TestWordsSeePastASharedPrefix(t *testing.T) {
	var m Map[string, int]
	for letter := range 26 {
		m.Set("https://example.com/players/"+string(rune('a'+letter))+"/profile", 0)
	}
	for position := 1; position < m.Len(); position++ {
		if m.list.head.probeAt(position-1).key == m.list.head.probeAt(position).key {
			t.Fatalf("the key at %d has the first word of the one before", position)
		}
	}
}
