// Package columns maps keys and values to named, typed columns, for CSV files and SQL tables.
//
// A struct has a column for each exported field, those of embedded structs
// included. The column's name is the field's in snake case, or that of the tag
// `zipper:"name"`; `zipper:"-"` leaves the field out. A [zipper.Tuple] or
// [zipper.Record] has the text columns that it is given. Anything else is one column.
package columns

import (
	"math"
	"strings"
	"time"
	"unicode"
)

// Kind is the type of a column.
type Kind uint8

// The kinds of column. Text also holds what has a text form of its own, and
// the JSON of maps, slices and nested structs.
const (
	Text Kind = iota
	Bytes
	Bool
	Int
	Uint // an unsigned integer that may not fit in an Int
	Float
	Time
)

// A Column is a name and a type.
type Column struct {
	Name     string
	Kind     Kind
	Nullable bool // whether the Go type tells NULL from its zero value
}

// A Cell is the content of one column in one row. The zero Cell is NULL.
type Cell struct {
	Text  string // Text and Bytes
	Bits  uint64 // Bool, Int, Uint, Float, and the Unix seconds of Time
	Nanos int32  // Time
	Valid bool
}

// TextCell returns a cell of kind Text or Bytes.
func TextCell(text string) Cell { return Cell{Text: text, Valid: true} }

// IntCell returns a cell of kind Int.
func IntCell(n int64) Cell { return UintCell(uint64(n)) }

// UintCell returns a cell of kind Uint.
func UintCell(n uint64) Cell { return Cell{Bits: n, Valid: true} }

// FloatCell returns a cell of kind Float.
func FloatCell(x float64) Cell { return UintCell(math.Float64bits(x)) }

// BoolCell returns a cell of kind Bool.
func BoolCell(b bool) Cell {
	if b {
		return UintCell(1)
	}
	return UintCell(0)
}

// TimeCell returns a cell of kind Time.
func TimeCell(t time.Time) Cell {
	return Cell{Bits: uint64(t.Unix()), Nanos: int32(t.Nanosecond()), Valid: true}
}

// Int returns the content of a cell of kind Int.
func (c Cell) Int() int64 { return int64(c.Bits) }

// Float returns the content of a cell of kind Float.
func (c Cell) Float() float64 { return math.Float64frombits(c.Bits) }

// Time returns the content of a cell of kind Time, in UTC.
func (c Cell) Time() time.Time { return time.Unix(c.Int(), int64(c.Nanos)).UTC() }

// Fold returns the form in which a header matches a field: "Hire Date",
// "hire_date" and "HireDate" are all "hiredate".
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, name)
}

// snakeCase turns "HomeURLPath" into "home_url_path".
func snakeCase(name string) string {
	var snake []rune
	runes := []rune(name)
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && runes[i-1] != '_' {
			startsWord := i+1 < len(runes) && unicode.IsLower(runes[i+1]) && string(runes[i+1:]) != "s" // "IDs" is one word
			if !unicode.IsUpper(runes[i-1]) || startsWord {
				snake = append(snake, '_')
			}
		}
		snake = append(snake, unicode.ToLower(r))
	}
	return string(snake)
}
