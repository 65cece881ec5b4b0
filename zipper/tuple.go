package zipper

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// A Tuple is a key of text parts, for key columns that are known only at run
// time. Tuples are == if they have the same parts. A Tuple never changes, so it is
// safe for concurrent use.
type Tuple struct{ parts packed }

// NewTuple returns the tuple of these parts.
func NewTuple(parts ...string) Tuple {
	cells := make([]Cell, 0, 8)
	for _, part := range parts {
		cells = append(cells, Cell{Text: part})
	}
	return Tuple{pack(cells)}
}

// Parts returns the parts, in order.
func (t Tuple) Parts() []string {
	var parts []string
	for t.parts != "" {
		parts = append(parts, t.parts.next().Text)
	}
	return parts
}

// String returns the parts as in ("doc-7", "12").
func (t Tuple) String() string {
	parts := t.Parts()
	for i, part := range parts {
		parts[i] = strconv.Quote(part)
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

// MarshalJSON returns the parts as an array.
func (t Tuple) MarshalJSON() ([]byte, error) { return json.Marshal(t.Parts()) }

// UnmarshalJSON replaces t with the parts in an array of strings.
func (t *Tuple) UnmarshalJSON(data []byte) error {
	var parts []string
	if err := json.Unmarshal(data, &parts); err != nil {
		return fmt.Errorf("zipper: tuple: %w", err)
	}
	*t = NewTuple(parts...)
	return nil
}
