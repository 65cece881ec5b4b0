package columns

import (
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Format returns a cell that is not NULL as text that [Column.Parse] reads back.
// Bytes are base64, and a time is a date or RFC 3339.
func (c Column) Format(cell Cell) string {
	switch c.Kind {
	case Bytes:
		return base64.StdEncoding.EncodeToString([]byte(cell.Text))
	case Bool:
		return strconv.FormatBool(cell.Bits != 0)
	case Int:
		return strconv.FormatInt(cell.Int(), 10)
	case Uint:
		return strconv.FormatUint(cell.Bits, 10)
	case Float:
		return strconv.FormatFloat(cell.Float(), 'f', -1, 64)
	case Time:
		return FormatTime(cell.Time())
	default:
		return cell.Text
	}
}

// Parse returns the cell that text spells. Text is taken as it is; other kinds
// may have spaces around them, and are NULL if blank.
func (c Column) Parse(text string) (Cell, error) {
	if c.Kind == Text {
		return TextCell(text), nil
	}
	if text = strings.TrimSpace(text); text == "" {
		return Cell{}, nil
	}
	switch c.Kind {
	case Bytes:
		data, err := base64.StdEncoding.DecodeString(text)
		return TextCell(string(data)), isNot(err, text, "base64")
	case Bool:
		return parseBool(text)
	case Int:
		n, err := strconv.ParseInt(text, 10, 64)
		return IntCell(n), isNot(err, text, "a 64-bit whole number without separators")
	case Uint:
		n, err := strconv.ParseUint(text, 10, 64)
		return UintCell(n), isNot(err, text, "an unsigned 64-bit whole number without separators")
	case Float:
		x, err := strconv.ParseFloat(text, 64)
		return FloatCell(x), isNot(err, text, "a number such as 1234.5")
	default:
		t, err := ParseTime(text)
		return TimeCell(t), err
	}
}

func isNot(err error, text, what string) error {
	if err != nil {
		return fmt.Errorf("%q is not %s", text, what)
	}
	return nil
}

func parseBool(text string) (Cell, error) {
	switch strings.ToLower(text) {
	case "true", "t", "yes", "y", "1":
		return BoolCell(true), nil
	case "false", "f", "no", "n", "0":
		return BoolCell(false), nil
	default:
		return Cell{}, fmt.Errorf("%q is not true or false", text)
	}
}

// FormatTime returns t in UTC: a date if it is midnight, and otherwise RFC 3339.
func FormatTime(t time.Time) string {
	if t = t.UTC(); t.Truncate(24 * time.Hour).Equal(t) {
		return t.Format(time.DateOnly)
	}
	return t.Format(time.RFC3339Nano)
}

// timeLayouts are the spellings that cannot be misread. Any of them takes a fraction after the seconds.
var timeLayouts = func() (layouts []string) {
	dates := []string{"2006-1-2", "2006/1/2", "20060102", "2 Jan 2006", "2-Jan-2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006"}
	for _, date := range dates {
		layouts = append(layouts, date)
		for _, clock := range []string{"T15:04:05", " 15:04:05", "T15:04", " 15:04"} {
			for _, zone := range []string{"Z07:00", "", "Z0700", "Z07", " Z07:00", " Z0700", " UTC"} {
				layouts = append(layouts, date+clock+zone)
			}
		}
	}
	return layouts
}()

// ParseTime reads a date that starts with its year or names its month, with or
// without a time of day. It is in UTC unless it gives an offset.
func ParseTime(text string) (time.Time, error) {
	upper := strings.ToUpper(strings.TrimSpace(text))
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, upper); err == nil {
			return t.UTC(), nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a time such as 2024-12-31 or 2024-12-31T23:30:00Z (01/02/2024 is ambiguous)", text)
}
