package bitmap

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/exp/constraints"

	"example.com/ashlar.git/internal/ordered"
)

// stringMembers is the most members that String shows.
const stringMembers = 1000

// String returns the members as in "{1,2,200}". It shows the first 1,000 and then "...".
func (d *Dense) String() string { return listMembers(d.All()) }

// String returns the members as in "{-1,2,200}". It shows the first 1,000 and then "...".
func (s *Sparse[T]) String() string { return listMembers(s.All()) }

// MarshalJSON returns the members as an ascending array of numbers. Its receiver is a
// value, so that a set held by value in a struct is encoded too.
func (d Dense) MarshalJSON() ([]byte, error) { return numberList('[', d.AppendTo(nil), "]"), nil }

// MarshalJSON is as [Dense.MarshalJSON].
func (s Sparse[T]) MarshalJSON() ([]byte, error) { return numberList('[', s.AppendTo(nil), "]"), nil }

// UnmarshalJSON replaces the members with an array of integers in any order. An
// error changes nothing, and by convention neither does null. The set takes the
// memory that its largest member needs, so use [Sparse] for untrusted input.
func (d *Dense) UnmarshalJSON(data []byte) error {
	values, err := parseJSON[uint32](data)
	if values != nil {
		*d = *DenseOf(values...)
	}
	return prefixed(err)
}

// UnmarshalJSON replaces the members with an array of integers in any order. An
// error changes nothing, and by convention neither does null.
func (s *Sparse[T]) UnmarshalJSON(data []byte) error {
	values, err := parseJSON[T](data)
	if values != nil {
		s.Clear()
		s.AddMany(values)
	}
	return prefixed(err)
}

func listMembers[T constraints.Integer](members iter.Seq[T]) string {
	var shown []T
	for x := range members {
		if len(shown) == stringMembers {
			return string(numberList('{', shown, ",...}"))
		}
		shown = append(shown, x)
	}
	return string(numberList('{', shown, "}"))
}

// numberList returns sorted values with commas between them.
func numberList[T constraints.Integer](open byte, values []T, end string) []byte {
	text := []byte{open}
	if n := len(values); n > 0 {
		widest := max(len(appendNumber(nil, values[0])), len(appendNumber(nil, values[n-1])))
		text = slices.Grow(text, n*(widest+1)+len(end))
	}
	for _, x := range values {
		text = append(appendNumber(text, x), ',')
	}
	return append(bytes.TrimSuffix(text, []byte{','}), end...)
}

func appendNumber[T constraints.Integer](text []byte, x T) []byte {
	if x < 0 {
		return strconv.AppendInt(text, int64(x), 10)
	}
	return strconv.AppendUint(text, uint64(x), 10)
}

// parseJSON returns nil values for null and with an error.
func parseJSON[T constraints.Integer](data []byte) ([]T, error) {
	// Decoding into []T would use T's own methods, and take base64 for bytes.
	if ordered.IsSigned[T]() || bytes.IndexByte(data, '-') >= 0 {
		return parseJSONAs[T, int64](data)
	}
	return parseJSONAs[T, uint64](data)
}

func parseJSONAs[T constraints.Integer, Wide int64 | uint64](data []byte) ([]T, error) {
	var wide []Wide
	err := json.Unmarshal(data, &wide)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		// An integer fails only by lying outside Wide.
		if number, ok := strings.CutPrefix(mismatch.Value, "number "); ok && !strings.ContainsAny(number, ".eE") {
			return nil, fmt.Errorf("%w: %w", ErrOutOfRange, err)
		}
	}
	if err != nil || wide == nil {
		return nil, err
	}
	if bytes.Contains(data, []byte("null")) { // which would count as 0
		return nil, errors.New("the JSON array has null in place of a number")
	}
	if err := checkValues[T](wide...); err != nil {
		return nil, err
	}
	values := make([]T, len(wide))
	for i, v := range wide {
		values[i] = T(v)
	}
	return values, nil
}
