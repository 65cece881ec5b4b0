package csvio

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/ashlar.git/zipper/internal/columns"
)

// Config describes a file. Zero fields mean the default.
type Config struct {
	// Key names the key columns, one for each part of the key. The default is a
	// struct's fields, or else "key". A [zipper.Tuple] has no default.
	Key []string

	// Ignore names columns that are neither read nor written, such as a load time.
	// A struct's field that it names stays zero.
	Ignore []string

	// Separator is by default a comma when writing. When reading, it is whichever of
	// comma, semicolon, tab and | gives a header with the key columns.
	Separator rune

	// Null is the cell that means NULL. The default is the empty one.
	Null string

	// PadShortRows reads the cells that a row lacks as NULL, in place of [ErrShortRow].
	PadShortRows bool

	// SkipLines is a number of lines at the top to pass over unread. Only a title that
	// looks like a row, with text in most columns, needs it.
	SkipLines int

	// Columns is the order in which to write columns. Key columns that it leaves out
	// come first, and a struct's other fields last. Without it, records are held in
	// memory until all their columns are known; with it, they may have no others.
	Columns []string

	// FromColumn, ToColumn and NumberColumn name a history's own columns: by default
	// valid_from, valid_to and version. A file that is read may lack the last.
	FromColumn, ToColumn, NumberColumn string

	// EmptyOpenEnd writes the end of an open version as an empty cell, not 9999-12-31.
	// Both are always read.
	EmptyOpenEnd bool

	// InclusiveEnd makes the end of a version its last day, as is usual in Hive, and
	// not the instant after. Versions must then end at midnight UTC.
	InclusiveEnd bool
}

func (c *Config) validate() error {
	switch s := c.Separator; {
	case s == '"' || s == '\r' || s == '\n' || s == utf8.RuneError || !utf8.ValidRune(s):
		return fmt.Errorf("csvio: Separator is %q, which cannot separate cells", s)
	case strings.ContainsAny(c.Null, "\"\r\n"+string(cmp.Or(s, ','))) || !utf8.ValidString(c.Null):
		return fmt.Errorf("csvio: Null is %q, which cannot be a cell without quotes", c.Null)
	case c.SkipLines < 0:
		return fmt.Errorf("csvio: SkipLines is %d, want at least 0", c.SkipLines)
	}
	return nil
}

// keyLayout checks the configuration, and returns the columns of the key.
func keyLayout[K comparable](c *Config) (*columns.Layout[K], error) {
	if err := c.validate(); err != nil {
		return nil, err
	}
	layout, err := columns.ForKey[K](c.Key...)
	if err != nil {
		return nil, fmt.Errorf("csvio: Key: %w", err)
	}
	if i := slices.IndexFunc(layout.Names(), c.ignores); i >= 0 {
		return nil, fmt.Errorf("csvio: Ignore has the key column %q", layout.Columns[i].Name)
	}
	return layout, nil
}

func (c *Config) ignores(name string) bool { return find(c.Ignore, name) >= 0 }

// periodColumns returns the names of a history's own columns.
func (c *Config) periodColumns() []string {
	return []string{cmp.Or(c.FromColumn, "valid_from"), cmp.Or(c.ToColumn, "valid_to"), cmp.Or(c.NumberColumn, "version")}
}

// find returns the position of name in names, or -1. A name in any letter case
// is preferred to one that differs in spaces, hyphens or underscores.
func find(names []string, name string) int {
	if i := slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) }); i >= 0 {
		return i
	}
	folded := columns.Fold(name)
	return slices.IndexFunc(names, func(other string) bool { return other != "" && columns.Fold(other) == folded })
}

// Some causes of an [Error], for [errors.Is].
var (
	ErrShortRow  = errors.New("the row is shorter than the header")
	ErrLongRow   = errors.New("the row is longer than the header")
	ErrEncoding  = errors.New("the text is not UTF-8")
	ErrSeparator = errors.New("the separator is ambiguous")
)

// An Error is a fault at a place in a file.
type Error struct {
	Line   int    // from 1
	Column int    // the cell's number in its row, from 1; 0 if no one cell is at fault
	Name   string // the column's name, if it is known
	Err    error
}

// Error returns the place and the cause.
func (e *Error) Error() string {
	place := fmt.Sprintf("line %d", e.Line)
	if e.Column > 0 {
		place += fmt.Sprintf(", column %d", e.Column)
	}
	if e.Name != "" {
		place += fmt.Sprintf(" (%s)", e.Name)
	}
	return fmt.Sprintf("csvio: %s: %v", place, e.Err)
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }
