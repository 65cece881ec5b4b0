package zipper

import (
	"fmt"
	"slices"
	"strings"
)

// A Header is a list of column names, which many [Record] values share. Names
// match in any letter case, as in SQL. A Header never changes, so it is safe for
// concurrent use. The nil Header has no columns.
type Header struct {
	names     []string
	positions map[string]int // by each name as given, and folded
}

// NewHeader returns the header with these names, none of which may be empty or repeated.
func NewHeader(names ...string) (*Header, error) {
	h := &Header{names: slices.Clone(names), positions: make(map[string]int, 2*len(names))}
	for i, name := range names {
		if name == "" {
			return nil, fmt.Errorf("zipper: column %d has no name", i+1)
		}
		if first := h.Index(name); first >= 0 {
			return nil, fmt.Errorf("zipper: columns %d and %d are both named %q", first+1, i+1, name)
		}
		h.positions[name], h.positions[foldCase(name)] = i, i
	}
	return h, nil
}

// Names returns a copy of the names, in order.
func (h *Header) Names() []string { return slices.Clone(h.list()) }

// Index returns the position of the named column, or -1 if there is none.
func (h *Header) Index(name string) int {
	if h == nil {
		return -1
	}
	if i, ok := h.positions[name]; ok {
		return i
	}
	if i, ok := h.positions[foldCase(name)]; ok {
		return i
	}
	return -1
}

// Record returns the record with one cell for each column, in order. Columns past
// the last cell are NULL. It panics if there are more cells than columns.
func (h *Header) Record(cells ...Cell) Record {
	if len(cells) > len(h.list()) {
		panic(fmt.Sprintf("zipper: %d cells for %d columns", len(cells), len(h.list())))
	}
	return Record{header: h, cells: pack(cells)}
}

func (h *Header) list() []string {
	if h == nil {
		return nil
	}
	return h.names
}

// foldCase goes through upper case, since some capitals have two small forms.
func foldCase(name string) string { return strings.ToLower(strings.ToUpper(name)) }
