package sqlstore

import (
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"example.com/ashlar.git/zipper/internal/columns"
	"example.com/ashlar.git/zipper/internal/timeline"
)

// A row is one cell for each column of a table or query.
type row = []columns.Cell

// timeLayout has a fixed width, so that as text it sorts by time.
const timeLayout = "2006-01-02 15:04:05.000000"

func timeCell(at timeline.Time) columns.Cell { return columns.TimeCell(at.UTC()) }
func timeOf(cell columns.Cell) timeline.Time { return timeline.Clamp(cell.Time()) }

// errUnstorable marks a key or value that the database would change or reject.
var errUnstorable = errors.New("cannot be stored")

// fit makes cells what the database will give back, or refuses them.
func (d *dialect) fit(cols []column, cells row) error {
	for i := range cols {
		c, cell := &cols[i], &cells[i]
		cell.Nanos -= cell.Nanos % 1000
		if c.key && c.Kind == columns.Float && cell.Float() == 0 {
			*cell = columns.FloatCell(0) // -0 is the same key
		}
		if what := d.misfit(c, cell); what != "" {
			return fmt.Errorf("column %q: %s %w in %s", c.Name, what, errUnstorable, d.name)
		}
	}
	return nil
}

// misfit says what is wrong with a cell, if anything.
func (d *dialect) misfit(c *column, cell *columns.Cell) string {
	switch c.Kind {
	case columns.Text, columns.Bytes:
		isText := c.Kind == columns.Text
		switch {
		case isText && d.name == PostgreSQL && strings.IndexByte(cell.Text, 0) >= 0:
			return "text with a NUL"
		case isText && d.name != SQLite && !utf8.ValidString(cell.Text):
			return "text that is not UTF-8"
		case c.limit > 0 && len(cell.Text) > c.limit && (!isText || utf8.RuneCountInString(cell.Text) > c.limit):
			return fmt.Sprint("a key longer than ", c.limit)
		}
	case columns.Uint:
		if d.name == SQLite && cell.Bits > math.MaxInt64 {
			return c.Format(*cell)
		}
	case columns.Float:
		if x := cell.Float(); math.IsNaN(x) && (c.key || d.name != PostgreSQL) || math.IsInf(x, 0) && d.isMySQL() {
			return c.Format(*cell)
		}
	case columns.Time:
		if year := cell.Time().Year(); year < 1 || year > 9999 {
			return fmt.Sprint("the year ", year)
		}
	}
	return ""
}

// argument returns a cell as a driver takes it. Times go as text, which no setting of a driver shifts.
func (d *dialect) argument(kind columns.Kind, cell columns.Cell) any {
	switch {
	case !cell.Valid:
		return nil
	case kind == columns.Text:
		return cell.Text
	case kind == columns.Bytes:
		return []byte(cell.Text)
	case kind == columns.Bool:
		return cell.Bits != 0
	case kind == columns.Float:
		return cell.Float()
	case kind == columns.Time:
		return cell.Time().Format(timeLayout)
	case kind == columns.Uint && cell.Int() < 0 && d.isMySQL():
		return cell.Bits
	case kind == columns.Uint && cell.Int() < 0:
		return strconv.FormatUint(cell.Bits, 10)
	default:
		return cell.Int()
	}
}

// arrayOf returns column i of rows as the text of a PostgreSQL array, which any driver can bind.
func arrayOf(kind columns.Kind, rows []row, i int) string {
	text := append(make([]byte, 0, 16*len(rows)), '{')
	for _, r := range rows {
		text = append(appendElement(text, kind, r[i]), ',')
	}
	text[len(text)-1] = '}'
	return string(text)
}

func appendElement(text []byte, kind columns.Kind, cell columns.Cell) []byte {
	switch {
	case !cell.Valid:
		return append(text, "NULL"...)
	case kind == columns.Text:
		text = append(text, '"')
		for _, b := range []byte(cell.Text) {
			if b == '"' || b == '\\' {
				text = append(text, '\\')
			}
			text = append(text, b)
		}
		return append(text, '"')
	case kind == columns.Bytes:
		return hex.AppendEncode(append(text, `\\x`...), []byte(cell.Text))
	case kind == columns.Float:
		return strconv.AppendFloat(text, cell.Float(), 'g', -1, 64)
	case kind == columns.Time:
		return cell.Time().AppendFormat(text, time.RFC3339Nano) // a timestamp ignores the Z
	case kind == columns.Int:
		return strconv.AppendInt(text, cell.Int(), 10)
	default:
		return strconv.AppendUint(text, cell.Bits, 10)
	}
}

// A receiver scans one column into a cell.
type receiver struct {
	columns.Column
	cell *columns.Cell
}

// Scan takes the column in any of the forms that drivers give.
func (r *receiver) Scan(source any) (err error) {
	switch source := source.(type) {
	case nil:
		*r.cell = columns.Cell{}
	case string:
		*r.cell, err = r.parse(source)
	case []byte:
		*r.cell, err = r.parse(string(source))
	case int64:
		*r.cell = columns.IntCell(source)
	case bool:
		*r.cell = columns.BoolCell(source)
	case float64:
		*r.cell = columns.FloatCell(source)
	case time.Time:
		*r.cell = columns.TimeCell(source)
	default:
		*r.cell, err = r.parse(fmt.Sprint(source))
	}
	return err
}

func (r *receiver) parse(text string) (columns.Cell, error) {
	switch r.Kind {
	case columns.Text, columns.Bytes:
		return columns.TextCell(text), nil
	case columns.Time:
		t, err := time.Parse(time.DateTime, text)
		return columns.TimeCell(t), err
	default:
		return r.Parse(text)
	}
}
