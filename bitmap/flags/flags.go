// Package flags names the bits of one integer.
//
// [Names] prints and parses options such as permissions, which [HasAll] and [HasAny]
// test. A [Layout] packs small counters and states into one word, and refuses a value
// that would spill into its neighbour. Both are fixed once made, and safe for
// concurrent use.
package flags

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/exp/constraints"
)

// HasAll reports whether value has every bit of mask.
func HasAll[T constraints.Integer](value, mask T) bool { return value&mask == mask }

// HasAny reports whether value has a bit of mask.
func HasAny[T constraints.Integer](value, mask T) bool { return value&mask != 0 }

// Names prints and parses the options in a T. Make one with [NewNames].
type Names[T constraints.Integer] struct {
	options []option[T]  // in the order printed
	masks   map[string]T // by name, as given and in lower case
	none    string       // what 0 prints as
}

type option[T constraints.Integer] struct {
	name string
	mask T
	// wider are the masks that print in place of this one.
	wider []T
}

// NewNames returns the names of the given masks. A mask may have several bits, as a
// shorthand for other options, or none. A name starts with a letter, has no space, comma
// or bar, and differs from the others by more than case.
func NewNames[T constraints.Integer](masks map[string]T) (*Names[T], error) {
	n := &Names[T]{masks: make(map[string]T), none: "0"}
	for _, name := range slices.Sorted(maps.Keys(masks)) {
		if first, _ := utf8.DecodeRuneInString(name); !unicode.IsLetter(first) || strings.ContainsFunc(name, isSeparator) {
			return nil, fmt.Errorf("flags: the name %q must start with a letter and have no space, comma or bar", name)
		}
		if _, taken := n.masks[strings.ToLower(name)]; taken {
			return nil, fmt.Errorf("flags: the name %q differs from another only by case", name)
		}
		n.masks[name], n.masks[strings.ToLower(name)] = masks[name], masks[name]
		n.options = append(n.options, option[T]{name: name, mask: masks[name]})
	}
	slices.SortStableFunc(n.options, func(a, b option[T]) int { return cmp.Compare(unsigned(a.mask), unsigned(b.mask)) })
	n.options = slices.CompactFunc(n.options, func(a, b option[T]) bool { return a.mask == b.mask })
	if len(n.options) > 0 && n.options[0].mask == 0 {
		n.none, n.options = n.options[0].name, n.options[1:]
	}
	for i := range n.options {
		for _, later := range n.options[i+1:] {
			if HasAll(later.mask, n.options[i].mask) {
				n.options[i].wider = append(n.options[i].wider, later.mask)
			}
		}
	}
	return n, nil
}

// Format returns the names in value, lowest first, as in "read|write". A shorthand
// stands for the options that it covers, and bits with no name come last in hexadecimal.
func (n *Names[T]) Format(value T) string {
	if value == 0 {
		return n.none
	}
	text, unnamed := make([]byte, 0, 64), value
	for i := range n.options {
		o := &n.options[i]
		if HasAll(value, o.mask) && !slices.ContainsFunc(o.wider, func(mask T) bool { return HasAll(value, mask) }) {
			text, unnamed = append(append(text, '|'), o.name...), unnamed&^o.mask
		}
	}
	if unnamed != 0 {
		text = strconv.AppendUint(append(text, "|0x"...), unsigned(unnamed), 16)
	}
	return string(text[1:])
}

// Parse is the inverse of [Names.Format]. It takes names in any case and numbers as Go
// spells them, apart by bars, commas or spaces. An empty text is 0.
func (n *Names[T]) Parse(text string) (T, error) {
	var value T
	for word := range strings.FieldsFuncSeq(text, isSeparator) {
		mask, ok := n.masks[word]
		if !ok {
			mask, ok = n.masks[strings.ToLower(word)]
		}
		if !ok {
			number, err := strconv.ParseUint(word, 0, width[T]())
			if err != nil {
				return 0, fmt.Errorf("flags: %q is neither one of %s nor a number of %d bits", word, n.list(), width[T]())
			}
			mask = T(number)
		}
		value |= mask
	}
	return value, nil
}

func (n *Names[T]) list() []string {
	names := make([]string, len(n.options))
	for i, o := range n.options {
		names[i] = o.name
	}
	return names
}

func isSeparator(r rune) bool { return r == '|' || r == ',' || unicode.IsSpace(r) }

// width returns the number of bits in a T.
func width[T constraints.Integer]() int { return reflect.TypeFor[T]().Bits() }

// unsigned returns the bits of value, with no sign extension.
func unsigned[T constraints.Integer](value T) uint64 { return uint64(value) & (1<<width[T]() - 1) }
